"""Stand-ins (X1, X2…) for whatever a model would lose or garble."""

from dataclasses import dataclass

import regex

from engine.text.protect import MARK

# What Flan-T5's tokenizer gives back unchanged and the model copies reliably.
PLAIN = regex.compile(
    r"""[A-Za-z]+(?:['-][A-Za-z]+)*'? | [-–—&]
      | \$?[0-9]{1,4}(?::[0-9]{2})?(?:%|st|nd|rd|th|am|pm|s|k)?""",
    regex.VERBOSE,
)
# A word without the punctuation around it.
CORE = regex.compile(r"[^ (.,!?;:)](?:[^ ]*[^ (.,!?;:)])?(?:(?<=[a-zA-Z]\.[a-zA-Z])\.|\(\))?")
STAND_IN = regex.compile(r"X\d+")


@dataclass(frozen=True)
class Masked:
    text: str
    originals: tuple[str, ...]

    def unmask(self, text: str) -> str | None:
        """None unless every stand-in came back once, in order."""
        if STAND_IN.findall(text) != STAND_IN.findall(self.text):
            return None
        originals = iter(self.originals)
        return STAND_IN.sub(lambda _: next(originals), text)


def mask(sentence: str) -> Masked:
    spans: list[tuple[int, int]] = []
    for word in CORE.finditer(sentence):
        start, end = word.span()
        if PLAIN.fullmatch(word[0]):
            continue
        if spans and sentence[spans[-1][1] : start] == " ":
            start = spans.pop()[0]
        spans.append((start, end))
    text = sentence
    for number, (start, end) in reversed(list(enumerate(spans, 1))):
        text = f"{text[:start]}X{number}{text[end:]}"
    return Masked(text, tuple(sentence[start:end] for start, end in spans))


def without_marks(protected: str) -> str:
    return " ".join(MARK.sub(" ", protected).split())
