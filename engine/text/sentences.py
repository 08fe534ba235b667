"""Cut protected text into sentences, so that joining them gives the same text back."""

from dataclasses import dataclass

import regex

from engine.text.protect import EMOJI_MARKS

# Its full stop belongs to the word, wherever it stands.
ABBREVIATION = (
    r"(?:\b(?:Mrs?|Ms|Dr|Prof|St|Jr|Sr|vs|etc|approx|Jan|Feb|Aug|Sept?|Oct|Nov|Dec|(?!I)[A-Z])"
    r"|(?<![a-zA-Z])[a-zA-Z]\.[a-zA-Z])\."
)
LINE = regex.compile(
    r"(?P<indent>\s*)(?P<bullet>(?:[-*+•]|\d{1,3}[.)]|\#{1,3}|-\#)[ \t]+)?"
    r"(?P<content>[^\r\n]*[^\s])(?P<end>\s*)"
)
BOUNDARY = regex.compile(
    rf"""(?<=[.!?…][ {EMOJI_MARKS}]{{0,12}})(?<!{ABBREVIATION})(?<![ \t])
        ([ \t]+)(?![\s{EMOJI_MARKS}.!?])
      | (?<=[ap]\.m\.|etc\.|[{EMOJI_MARKS}])([ ]+)(?=[A-Z](?![a-z]+day\b|[A-Z]))""",
    regex.VERBOSE,
)
# Searched from the right, so that a long run of marks is read once.
CLOSE = regex.compile(
    rf"(?r)(?P<ending>[ ]?[.!?…]+(?<!{ABBREVIATION}))?(?P<tail>(?:[ ]*[{EMOJI_MARKS}][.!?]*)*)\Z"
)
ASKS = regex.compile(
    r"(?i)(?:(?:hey|hi|so|but|and|also|ok|okay|oh|btw|sorry),? )?"
    r"(?:(?:who|what|when|where|why|how|which)(?:'?s| (?:\w+ )?"
    r"(?:is|are|r|was|were|do|does|did|can|could|should|would|will|about))"
    r"|(?:is|are|r|am|was|were|does|did|can|could|should|shall|would|will|has)(?:n'?t)? "
    r"(?:i|you|u|we|he|she|they|it|there|that|this|any\w+|some\w+|every\w+)"
    r"|(?:do|have) (?:i|you|u|we|they)|anyone|anybody|any chance)\b"
)


@dataclass(frozen=True)
class Sentence:
    body: str
    ending: str = ""  # closing punctuation
    tail: str = ""  # emoji after it
    lead: str = ""  # indent and list marker
    gap: str = ""  # white space up to the next sentence
    listed: bool = False  # in a list item or a heading

    def __str__(self) -> str:
        return f"{self.lead}{self.body}{self.ending}{self.tail}{self.gap}"

    @property
    def words(self) -> str:
        return self.body + self.ending

    @property
    def trails_off(self) -> bool:
        return ".." in self.ending or "…" in self.ending

    @property
    def is_question(self) -> bool:
        return "?" in self.ending + self.tail or (not self.ending and bool(ASKS.match(self.body)))


def split_ending(text: str) -> tuple[str, str, str]:
    """The words, the closing punctuation and the emoji after it."""
    close = CLOSE.search(text)
    assert close is not None  # both parts are optional
    return text[: close.start()], close["ending"] or "", close["tail"]


def split_sentences(text: str) -> list[Sentence]:
    sentences = []
    for line in LINE.finditer(text if text.strip() else ""):
        content, lead, start = line["content"], line["indent"] + (line["bullet"] or ""), 0
        cuts = [(*cut.span(), cut[0]) for cut in BOUNDARY.finditer(content)]
        for end, following, gap in (*cuts, (len(content), 0, line["end"])):
            parts = split_ending(content[start:end])
            sentences.append(Sentence(*parts, lead, gap, listed=bool(line["bullet"])))
            lead, start = "", following
    return sentences
