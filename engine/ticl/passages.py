"""Cutting a draft into pieces that the checks can vouch for, and fitting replies back in."""

from collections.abc import Iterator
from dataclasses import dataclass, replace

from engine.llm.question import inert
from engine.redact import redact
from engine.text.english import looks_english
from engine.text.protect import FIRST_EMOJI_MARK, MARK, Protected
from engine.text.sentences import Sentence, split_sentences

MOST_SENTENCES = 3
MOST_WORDS = 60
# A single sentence that is longer still cannot be checked, so it is not sent.
MOST_WORDS_CHECKED = 200
LONGEST_SPAN_SHOWN = 40
BLOCKS = ("> ", ">>> ", "```")


def is_emoji(mark: str) -> bool:
    return ord(mark) >= FIRST_EMOJI_MARK


@dataclass(frozen=True)
class Piece:
    """Up to a few sentences of one line of protected text."""

    lead: str
    body: str
    gap: str
    shown_spans: dict[int, str]

    def __str__(self) -> str:
        return self.lead + self.body + self.gap

    @property
    def can_be_reworded(self) -> bool:
        return looks_english(self.body) and len(self.body.split()) <= MOST_WORDS_CHECKED

    @property
    def shown(self) -> str:
        """What the model reads."""
        return self.body.translate(self.shown_spans)

    def reworded(self, reply: str) -> str | None:
        """The reply as protected text in this piece's place, or None if it lost or made a span."""
        # What follows an empty line is the model's comment on its work.
        line = " ".join(reply.strip().split("\n\n")[0].split())
        text = Protected(self.body, self.shown_spans).protect_rewording(line)
        own = MARK.findall(self.body)
        # New emoji are left to the habits, which know the member's own and when they use them.
        text = MARK.sub(lambda m: "" if is_emoji(m[0]) and m[0] not in own else m[0], text)
        lost = [mark for mark in own if is_emoji(mark) and mark not in text]
        text = " ".join([*text.split(), *lost])
        if sorted(MARK.findall(text)) != sorted(own) or not MARK.sub("", text).strip():
            return None
        return self.lead + text + self.gap


def cut(draft: Protected) -> list[Piece]:
    """Joined, the pieces are the draft."""
    return [_piece(group, draft) for group in _groups(split_sentences(draft.text))]


def _groups(sentences: list[Sentence]) -> Iterator[list[Sentence]]:
    group: list[Sentence] = []
    for sentence in sentences:
        length = sum(len(one.body.split()) for one in (*group, sentence))
        ends_line = bool(group and {"\n", "\r"} & set(group[-1].gap))
        if group and (ends_line or len(group) == MOST_SENTENCES or length > MOST_WORDS):
            yield group
            group = []
        group.append(sentence)
    if group:
        yield group


def _piece(group: list[Sentence], draft: Protected) -> Piece:
    lead, gap = group[0].lead, group[-1].gap
    body = "".join(map(str, [*group[:-1], replace(group[-1], gap="")])).removeprefix(lead)
    spans = {
        ord(mark): _as_shown(draft.spans[ord(mark)], number)
        for number, mark in enumerate(MARK.findall(body), 1)
    }
    return Piece(lead, body, gap, spans)


def _as_shown(span: str, number: int) -> str:
    """A model would garble a long span, and has no use for a private one or someone's words."""
    is_plain = span == " ".join(span.split()) == inert(span) == redact(span)
    if is_plain and len(span) <= LONGEST_SPAN_SHOWN and not span.startswith(BLOCKS):
        return span
    return f"`item{number}`"
