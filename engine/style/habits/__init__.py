"""A member's surface habits: counted in their texts, and applied at the same rates."""

from collections.abc import Iterable, Iterator
from statistics import median

import regex

from engine.style.formality import formal_phrases
from engine.style.habits import clipping, flourishes, punctuation, spelling
from engine.style.habits.description import describe
from engine.style.habits.tally import Dice, Observation, Tally
from engine.text.english import lacks_subject, looks_english, words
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
            yield from clipping.observe(sentences)
            yield from flourishes.observe(protected, sentences)
            yield from (("sentence length", len(words(sentence.body))) for sentence in sentences)
            if (lost := lacks_subject(protected.text)) or punctuation.PRONOUN_I.match(
                protected.text
            ):
                yield "subject", "dropped" if lost else "kept"
            yield "formal phrasing", bool(formal_phrases(protected.text))


class Habits:
    def __init__(self, tally: Tally) -> None:
        self.tally = tally
        self._spelling = spelling.Spelling(tally)
        self._clipping = clipping.Clipping(tally)
        self._punctuation = punctuation.Punctuation(tally)
        self._flourishes = flourishes.Flourishes(tally)
        self.sentence_length = median([*tally["sentence length"].elements()] or [0])
        self.drops_subjects = tally.share("subject", "dropped") >= 0.25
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
        return describe(self, self._spelling, self._clipping, self._flourishes)

    def apply(self, sentences: list[Sentence], within: Dice, dice: Dice) -> str:
        """One way that the member might have typed these sentences of protected text.

        `within` decides words and pauses, and `dice` how sentences open, join and close.
        """
        if dice.occasion.mood != "solemn":
            sentences = [self._clipping.apply(sentence, within) for sentence in sentences]
        text = "".join(self._pieces(sentences, within, dice))
        if self._punctuation.shouts(dice):
            text = regex.sub(r"(?<![\w:])[A-Za-z']+(?![\w:])", lambda word: word[0].upper(), text)
        return self._spelling.curl(text, within)

    def _pieces(self, sentences: list[Sentence], within: Dice, dice: Dice) -> Iterator[str]:
        whole = "".join(map(str, sentences))
        has_numbers = spelling.holds_numbers(whole)
        opening = self._flourishes.opening(sentences[0], dice) if looks_english(whole) else ""
        yield opening
        after = opening or None  # what precedes the sentence on its line
        goes_on = False  # after the draft's own dots, where a capital would cut a sentence in two
        for sentence, following in zip(sentences, [*sentences[1:], None], strict=True):
            body = sentence.body
            if english := looks_english(body):
                body = self._spelling.apply(body, within, has_numbers)
                if not self.is_formal:
                    body = self._punctuation.without_bookish_marks(body)
                body = self._punctuation.inside(body, within)
                if punctuation.starts_plainly(sentence.body) and not goes_on:
                    body = self._punctuation.start(body, dice, after)
            if following is None or "\n" in sentence.gap:
                # One flourish to a message, at its very end.
                bare = bool(following or opening or DECORATED.search(whole) or not english)
                close, after = self._line_end(sentence, dice, bare) + sentence.gap, None
            else:
                close = self._join(sentence, following, dice, spliced=after == ", ")
                after = close if close == ", " else f"{close}."
            goes_on = sentence.trails_off and bool(following and following.body[:1].islower())
            yield sentence.lead + body + close

    def _line_end(self, sentence: Sentence, dice: Dice, bare: bool) -> str:
        ending = sentence.ending
        if sentence.body[-1:].isalnum() and not sentence.listed and (ending or not sentence.gap):
            ending = self._flourishes.closing(sentence, dice, marks_only=bare)
        # After a list item or a link the stop stays or goes. Other marks could join the link.
        elif ending == "." and not self._flourishes.closing(sentence, dice, marks_only=True):
            ending = ""
        return ending + sentence.tail

    def _join(self, sentence: Sentence, following: Sentence, dice: Dice, spliced: bool) -> str:
        between_words = sentence.body[-1:].isalpha() and following.body[:1].isalpha()
        stays = sentence.tail or sentence.listed or sentence.trails_off
        if stays or not (sentence.ending and between_words):
            return sentence.ending + sentence.tail + sentence.gap
        both = sentence.body, following.body
        short = all("," not in body and len(body.split()) <= SPLICED_WORDS for body in both)
        may_splice = short and not spliced and punctuation.starts_plainly(following.body)
        return self._punctuation.join(sentence.ending, dice, may_splice)
