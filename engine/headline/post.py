"""A post as a title may draw on it: plain sentences, without markup, secrets or greetings."""

from dataclasses import dataclass
from functools import cached_property

import regex

from engine.redact import REDACTED, redact
from engine.rewrite.request import MAX_DRAFT_CHARACTERS
from engine.text.protect import EMOJI_MARKS, MARK, protect
from engine.text.sentences import split_sentences

# Posts say what they are about early, or else in the question that they end on.
OPENING_WORDS = 90
QUESTION_WORDS = 30
EMOJI_MARK = regex.compile(f"[{EMOJI_MARKS}]")
# A title must not give a spoiler away, and a thread's name shows no link or mention.
LEFT_OUT = regex.compile(r"```|\|\||~~|<|@(?:everyone|here)\Z|\w+://|www\.|[\w.+-]+@")
WRAPPED = regex.compile(r"(?s)(?|\[(.+)\]\(.*\)|[*_]+(.+?)[*_]+|>+ (.*))")
EVERYONE = r"(?:all|every(?:one|body)|guys|folks|there|team|y'?all|friends|people|gang|chat|again)"
GREETING = regex.compile(
    rf"(?i)^(?:(?:hi+|hey+a?|hello|hiya|yo|howdy|greetings|good (?:morning|afternoon|evening))"
    rf"(?:,? {EVERYONE})?|(?:attention|dear|morning) {EVERYONE}|quick question(?= ?[,:.!-])"
    rf"|heads up(?: {EVERYONE})?(?= ?[,:.!-]))(?:[ ,:!.–—-]+|\Z)"
)
COURTESY = regex.compile(
    r"(?i)(?:(?:many )?(?:thanks?(?: you)?|thx|ty|tia|cheers)(?: (?:in advance|a lot|so much|all))?"
    r"|any (?:help|advice) (?:is |would be )?(?:much |greatly )?appreciated|please help)\W*"
)


@dataclass(frozen=True)
class Post:
    sentences: tuple[str, ...]

    @cached_property
    def text(self) -> str:
        return " ".join(self.sentences)

    @cached_property
    def opening(self) -> str:
        """What Flan-T5 reads: the first words, and the last question after them."""
        found, count = self.text.split(), 0
        later = []
        for sentence in self.sentences:
            if count >= OPENING_WORDS and sentence.endswith("?"):
                later = sentence.split()[:QUESTION_WORDS]
            count += len(sentence.split())
        return " ".join(found[:OPENING_WORDS] + later)


def read_post(text: str) -> Post:
    plain = _without_markup(text.strip()[:MAX_DRAFT_CHARACTERS].replace("’", "'"))
    sentences: list[str] = []
    for sentence in split_sentences(redact(plain).replace(REDACTED, " ")):
        body = regex.sub(r" (?=[,.;:](?: |\Z))", "", " ".join(sentence.body.split()))
        if not sentences:
            body = GREETING.sub("", GREETING.sub("", body))
        if any(map(str.isalnum, body)) and not COURTESY.fullmatch(body):
            closed = body.endswith((":", ".", '."', '?"', '!"', ".”"))
            ending = "?" if sentence.is_question else "" if closed else "."
            sentences.append(body.strip(" ,;") + ending)
    # A bare greeting is still all that there is to go on.
    return Post(tuple(sentences) or tuple(regex.findall(r"\w.*", redact(plain))[:1]))


def _without_markup(text: str) -> str:
    protected = protect(text)

    def plain(mark: regex.Match[str]) -> str:
        span = protected.restore(mark[0])
        if EMOJI_MARK.match(mark[0]) or span == mark[0] or LEFT_OUT.match(span):
            return " "
        if wrapped := WRAPPED.fullmatch(span):
            return _without_markup(wrapped[1])
        if span[0] in "\"'“":
            return span[0] + _without_markup(span[1:-1]) + span[-1]
        return span.strip("`").removeprefix("@")

    return MARK.sub(plain, protected.text)
