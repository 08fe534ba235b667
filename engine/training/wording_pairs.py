"""Prompts and targets that teach Flan-T5 everyday wording."""

import random
import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from engine.rewrite.facts import changed_fact, negations_differ
from engine.rewrite.placeholders import STAND_IN, mask
from engine.rewrite.prompt import Tone, build_prompt, shorten_example
from engine.style.formality import phrase_table
from engine.style.plain_phrases import put_plainly
from engine.text.canonical import NOISE, canonical, standardise
from engine.text.english import is_common, rank, words
from engine.text.protect import MARK, protect, straighten
from engine.text.sentences import split_sentences
from engine.text.spellings import contract, expand_contractions
from engine.training.corpus import Rewording
from engine.training.stiffen import Stiffener

USES_OF_EACH_PHRASE = 3
UNCHANGED_MESSAGES = 900
# A small model overdoes questions that lose their verb ("Get paid yet?").
CLEAR_QUESTION = re.compile(
    r"(?:\w+, )?(?:any|wh|how|want|you|mind|need|still|got|is|are|am|was|were|do|did|can|could"
    r"|should|would|will|has|have|ok|up for|free)",
    re.IGNORECASE,
)


class Pair(NamedTuple):
    prompt: str
    target: str


def clean_sentences(messages: Iterable[str]) -> list[str]:
    """Real sentences in standard spelling, free of names, mentions, markup and rare words."""
    cleaned = set()
    for message in messages:
        text = straighten(protect(message).text)
        if MARK.search(text) or NOISE.search(text.replace(",", "")):
            continue
        # Those typed with care are far more often whole sentences.
        whole = [s for s in split_sentences(text) if s.body[:1].isupper() and s.ending]
        for sentence in map(standardise, whole):
            found = words(sentence)
            if (
                4 <= len(found) <= 24
                and all(rank(word) < 4500 and (len(word) > 1 or word in "ai") for word in found)
                and re.fullmatch(r"[A-Z][a-z']*(?:,? I?[a-z0-9']+| I)+[.!?]", sentence)
                and not mask(sentence).originals
            ):
                cleaned.add(sentence)
    return sorted(cleaned)


def is_clipped(example: str) -> bool:
    """The cue for brief wording: short, or typed with neither capital nor closing mark."""
    shown = shorten_example(example)
    return len(shown.split()) <= 8 or (shown[0].islower() and shown[-1].isalnum())


class PairMaker:
    def __init__(
        self,
        rewordings: Sequence[Rewording],
        sentences: Sequence[str],
        examples: Sequence[str],
        rng: random.Random,
        close: Sequence[tuple[str, str]] = (),
        leftovers: Sequence[tuple[str, str]] = (),
    ) -> None:
        self.close, self.leftovers = close, leftovers
        self.rewordings, self.sentences, self.rng = rewordings, sentences, rng
        examples = [example for example in examples if shorten_example(example)]
        self.examples: dict[Tone, list[str]] = {
            "formal": examples,
            "brief": [example for example in examples if is_clipped(example)],
            "plain": [example for example in examples if not is_clipped(example)],
        }
        self.stiffener = Stiffener(rng)
        self.holding = defaultdict(list)
        for sentence in [*sentences, *(row.plain for row in rewordings)]:
            for everyday, place in self.stiffener.places(sentence):
                self.holding[everyday].append((sentence, place))

    def epoch(self) -> list[Pair]:
        """Examples, stand-ins and stiffened sentences are drawn afresh each time."""
        pairs = [
            self.pair(source, target, tone)
            for source, target, tone in [*self.written(), *self.stiffened(), *self.unchanged()]
            if not (
                changed_fact(source, target) or negations_differ(*map(canonical, (source, target)))
            )
        ]
        self.rng.shuffle(pairs)
        return pairs

    def written(self) -> Iterator[tuple[str, str, Tone]]:
        for row in self.rewordings:
            if row.brief.endswith("?") and not CLEAR_QUESTION.match(row.brief):
                row = row._replace(brief=row.plain)
            yield row.stiff, row.plain, "plain"
            yield row.stiff, row.brief, "brief"
            other: list[tuple[str, str, Tone]] = [
                (row.plain, row.brief, "brief"),
                (expand_contractions(row.plain), row.brief, "brief"),
                (row.stiff, row.stiff, "formal"),
                (row.brief, row.plain, "formal"),
            ]
            if self.rng.random() < 0.35:
                yield self.rng.choice(other)
        for stiff, plain in self.close:
            # Serving shows the model a sentence both before and after the table of plain phrases.
            halfway = put_plainly(contract(stiff), lambda _: False)
            yield self.rng.choice([stiff, halfway]), plain, self.rng.choice(["plain", "brief"])
        for left, plain in self.leftovers:
            yield left, plain, self.rng.choice(["plain", "brief"])

    def stiffened(self) -> Iterator[tuple[str, str, Tone]]:
        for formal, everyday in phrase_table():
            places = self.holding[everyday.lower()]
            for sentence, place in self.rng.sample(places, min(len(places), USES_OF_EACH_PHRASE)):
                yield self.stiffener.stiffen(sentence, {place: formal}), sentence, "plain"

    def unchanged(self) -> Iterator[tuple[str, str, Tone]]:
        """Chat that is relaxed already needs no rewording."""
        count = min(len(self.sentences), UNCHANGED_MESSAGES)
        for sentence in self.rng.sample(self.sentences, count):
            yield sentence, sentence, self.rng.choice(["plain", "brief"])

    def pair(self, source: str, target: str, tone: Tone) -> Pair:
        source, target = self.hide_a_word(contract(source), contract(target))
        if tone != "formal" and self.rng.random() < 0.5:
            return Pair(build_prompt(source, "similar", [self.example(tone)]), target)
        # A named tone overrides the example, so here the example is any, or none.
        shown = [self.example("formal")] if self.rng.random() < 0.4 else []
        return Pair(build_prompt(source, tone, shown), target)

    def example(self, tone: Tone) -> str:
        return self.rng.choice(self.examples[tone])

    def hide_a_word(self, source: str, target: str) -> tuple[str, str]:
        """Teach that stand-ins are carried over, by turning shared rare words into them."""
        if STAND_IN.search(source) or self.rng.random() > 0.12:
            return source, target
        shared = [
            word
            for word in re.findall(r"(?<![\w'-])[A-Za-z]{4,}(?![\w'-])", source)
            if (rank(word.lower()) > 500 or not is_common(word.lower()))
            and source.count(word) == target.count(word) == 1
        ][:3]
        if shared != sorted(shared, key=target.index):
            return source, target
        for number, word in enumerate(shared, 1):
            source, target = source.replace(word, f"X{number}"), target.replace(word, f"X{number}")
        return source, target
