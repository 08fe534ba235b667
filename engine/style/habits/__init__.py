"""A member's surface habits: counted in their texts, and applied at the same rates."""

from collections.abc import Iterable, Iterator
from dataclasses import replace
from statistics import median

import regex

from engine.style.formality import formal_phrases
from engine.style.habits import flourishes, punctuation, spelling
from engine.style.habits.description import describe
from engine.style.habits.tally import Dice, Observation, Tally
from engine.text.english import looks_english, words
from engine.text.mood import FACES
from engine.text.protect import EMOJI_MARKS, protect, straighten
from engine.text.sentences import Sentence, split_sentences

DECORATED = regex.compile(rf"[{EMOJI_MARKS}]|\b(?:{FACES['laugh'].pattern})\b")
SPLICED_WORDS = 9


def observe(texts: Iterable[str]) -> Iterator[Observation]:
    """All the choices that these messages made."""
    for text in texts:
        protected = protect(straighten(text.strip()))
        if sentences := split_sentences(protected.text):
            yield from spelling.observe(protected.text, curly="’" in text)
            yield from punctuation.observe(protected.text)
            yield from flourishes.observe(protected, sentences)
            yield from (("sentence length", len(words(sentence.body))) for sentence in sentences)
            yield "formal phrasing", bool(formal_phrases(protected.text))


class Habits:
    def __init__(self, tally: Tally) -> None:
        self.tally = tally
        self._spelling = spelling.Spelling(tally)
        self._punctuation = punctuation.Punctuation(tally)
        self._flourishes = flourishes.Flourishes(tally)
        self.sentence_length = median([*tally["sentence length"].elements()] or [0])
        # Few contractions alone is also how people type in a hurry, so it takes long sentences too.
        self.is_formal = (
            tally.share("first letter", "lower") < 0.15
            and self.sentence_length >= 7
            and sum(closing.ending == "." for closing in tally["closing"].elements())
            > 0.7 * tally["closing"].total()
            and (
                tally.share("contraction", "long") > 0.6
                or tally.share("formal phrasing", True) > 0.4
            )
        )

    def describe(self) -> list[str]:
        return describe(self, self._spelling, self._flourishes)

    def apply(self, sentences: list[Sentence], dice: Dice) -> str:
        """One way that the member might have typed these sentences of protected text."""
        text = "".join(self._pieces(sentences, dice))
        if self._punctuation.shouts(dice):
            text = regex.sub(r"(?<![\w:])[A-Za-z']+(?![\w:])", lambda word: word[0].upper(), text)
        return self._spelling.curl(text, dice)

    def _pieces(self, sentences: list[Sentence], dice: Dice) -> Iterator[str]:
        whole = "".join(map(str, sentences))
        has_numbers, decorated = spelling.holds_numbers(whole), bool(DECORATED.search(whole))
        after: str | None = None
        for sentence, following in zip(sentences, [*sentences[1:], None], strict=True):
            english, body = looks_english(sentence.body), sentence.body
            if english:
                body = self._spelling.apply(body, dice, has_numbers)
                body = self._punctuation.inside(body, dice)
                if sentence is sentences[0] and (
                    opening := self._flourishes.opening(sentence, dice)
                ):
                    yield (after := opening)
                    decorated = True  # one flourish to a message
                if punctuation.starts_plainly(sentence.body):
                    body = self._punctuation.start(body, dice, after)
            yield sentence.lead + body

            ends_line = following is None or "\n" in sentence.gap
            # Marks glued to a link or a number could change it.
            free = body[-1:].isalpha() and not sentence.listed
            close = sentence.ending + sentence.tail + sentence.gap
            if ends_line and not sentence.listed and body[-1:].isalnum():
                marks_only = decorated or following is not None or not english
                if sentence.ending or following is None:
                    ending = self._flourishes.closing(sentence, dice, marks_only)
                    close = ending + sentence.tail + sentence.gap
            elif ends_line and sentence.ending == "." and not body[-1:].isdigit():
                # Of a list item or a link: the stop stays or goes, and nothing else.
                ending = self._flourishes.closing(replace(sentence, body=""), dice, True)
                close = close if ending else sentence.tail + sentence.gap
            elif following and free and english and sentence.ending and not sentence.tail:
                if following.body[:1].isalpha():
                    short = max(len(s.body.split()) for s in (sentence, following)) <= SPLICED_WORDS
                    may_splice = short and "," not in body + following.body and after != ", "
                    close = self._punctuation.join(sentence.ending, dice, may_splice)
            yield close
            after = None if ends_line else close if close.strip() == "," else f"{close}."
