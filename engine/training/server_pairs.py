"""A server's training pairs, and the held-out sentences that judge the result."""

import random
import zlib
from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass
from itertools import chain, islice
from typing import Any

import numpy as np

from engine.rewrite.check import meaning_faults
from engine.rewrite.facts import changed_fact
from engine.rewrite.flan import tone_for
from engine.rewrite.meaning import MeaningModel
from engine.rewrite.prompt import build_prompt
from engine.settings import Settings
from engine.style.encoder import Encoder
from engine.style.habits import Habits, observe
from engine.style.habits.tally import Tally
from engine.style.profiles import MIN_TEXTS, Profile, wording_of
from engine.style.retrievers import Retriever, nearest_to_mean
from engine.text.english import looks_english, words
from engine.text.protect import protect, straighten
from engine.text.spellings import contract
from engine.training.corpus import read_close_rewordings, read_rewordings
from engine.training.origins import Material
from engine.training.private_words import Change, shareable, with_stand_ins
from engine.training.stiffen import Stiffener, plain_sentences
from engine.training.wording_pairs import Pair, PairMaker

HELD_OUT_ONE_IN = 4
FEWEST_TO_TRAIN, MOST_TO_TRAIN = 50, 10_000
FEWEST_HELD_OUT, MOST_HELD_OUT = 15, 200
MESSAGES_OF_EACH_MEMBER = 600
# More would teach the model to echo.
UNCHANGED_SHARE = 0.2


@dataclass(frozen=True)
class Lessons:
    pairs: list[Pair]  # all epochs, in order
    rewordings: list[tuple[str, str]]  # for the model's table of edits
    held_out: list[Change]
    profiles: dict[str, Profile]  # of what may be trained on, less what is held out


def is_held_out(message: str) -> bool:
    """By its words, so that no model of any night has trained on it."""
    return zlib.crc32(wording_of(message).encode()) % HELD_OUT_ONE_IN == 0


def profile_of(texts: list[str], encoder: Encoder) -> Profile:
    vectors = encoder.encode(texts)
    mean, habits = vectors.mean(axis=0), Habits(Tally().changed(observe(texts), observe([])))
    return Profile(texts, mean / np.linalg.norm(mean), nearest_to_mean(vectors), habits)


class LessonMaker:
    def __init__(
        self, material: Material, settings: Settings, encoder: Encoder, meaning: MeaningModel
    ) -> None:
        self._material, self._meaning, self._rng = material, meaning, random.Random(0)
        self._stiffener = Stiffener(self._rng)
        self._shown = settings.examples
        # One to spare, for when the target's own message is among them.
        self._retriever = Retriever(settings.model_copy(update={"examples": self._shown + 1}))
        self._profiles = {
            member: profile_of(kept, encoder)
            for member, texts in material.texts.items()
            if len(kept := [one.text for one in texts if not is_held_out(one.text)]) >= MIN_TEXTS
        }

    def lessons(self, epochs: int, from_scratch: bool) -> Lessons:
        """Raises Declined if there is too little to learn from or to judge by."""
        # A sentence counts once, however often it was written and on whichever side it falls.
        changes = [*self._own_sentences(), *self._preferences()]
        changes = list({wording_of(change.target): change for change in changes}.values())
        self._rng.shuffle(changes)
        training = [change for change in changes if not is_held_out(change.message)]
        judging = (change for change in changes if is_held_out(change.message))
        held_out = list(islice(self._drafted(judging, 0), MOST_HELD_OUT))
        rounds = [
            shareable(list(self._drafted(training[:MOST_TO_TRAIN], UNCHANGED_SHARE)))
            for _ in range(epochs)
        ]
        if len(rounds[0]) < FEWEST_TO_TRAIN or len(held_out) < FEWEST_HELD_OUT:
            raise self._material.too_little(
                f"Training needs {FEWEST_TO_TRAIN} English sentences to learn from and "
                f"{FEWEST_HELD_OUT} to judge by, and has {len(rounds[0])} and {len(held_out)}."
            )
        pairs, rehearsal = [], self._rehearsal(None if from_scratch else sum(map(len, rounds)))
        shipped = chain.from_iterable(iter(rehearsal.epoch, None))
        for taught in rounds:
            rehearsed = rehearsal.epoch() if from_scratch else islice(shipped, len(taught))
            epoch = [*map(self._pair, taught), *rehearsed]
            pairs += self._rng.sample(epoch, len(epoch))
        rewordings = [(one.source, one.target) for one in rounds[0] if one.source != one.target]
        return Lessons(pairs, rewordings, held_out, self._profiles)

    def _own_sentences(self) -> Iterator[Change]:
        for member in self._profiles:
            for stored in self._material.texts[member][:MESSAGES_OF_EACH_MEMBER]:
                for sentence in filter(_is_usable, _sentences(stored.text)):
                    yield Change(member, stored.text, sentence, sentence)

    def _preferences(self) -> list[Change]:
        changes = []
        for member in self._profiles:
            for one in self._material.feedback[member]:
                with suppress(ValueError):  # sentences were joined or split, and do not line up
                    both = [*zip(_sentences(one.draft), _sentences(one.preferred), strict=True)]
                    changes += [Change(member, one.preferred, *p) for p in both if _is_usable(p[0])]
        faults = meaning_faults(self._meaning, [(one.source, one.target) for one in changes])
        return [change for change, fault in zip(changes, faults, strict=True) if fault is None]

    def _drafted(self, changes: Iterable[Change], unchanged_share: float) -> Iterator[Change]:
        """A sentence that has no draft gets a stiff one, drawn afresh."""
        for change in changes:
            if change.source == change.target:
                draws = (contract(self._stiffener.stiffen(change.target)) for _ in range(3))
                stiff = next((one for one in draws if words(one) != words(change.target)), None)
                if stiff is None and self._rng.random() >= unchanged_share:
                    continue
                change = change._replace(source=stiff or change.target)
            hidden = with_stand_ins(change)
            if hidden and changed_fact(hidden.source, hidden.target) is None:
                yield hidden

    def _pair(self, change: Change) -> Pair:
        profile = self._profiles[change.member]
        found = self._retriever.examples(profile, change.source)
        others = [text for text in found if wording_of(text) != wording_of(change.message)]
        prompt = build_prompt(change.source, tone_for(profile, "normal"), others[: self._shown])
        return Pair(prompt, change.target)

    def _rehearsal(self, count: int | None) -> PairMaker:
        """Real drafts are stiff in more ways than a table of phrases, so these are rehearsed."""
        rows = read_rewordings()
        examples = [text for row in rows[::20] for text in (row.plain, row.brief)]
        examples += [text for profile in self._profiles.values() for text in profile.typical(10)]

        def some(every: list[Any]) -> list[Any]:
            return self._rng.sample(every, min(len(every), count or len(every)))

        return PairMaker(some(rows), [], examples, self._rng, some(read_close_rewordings()))


def _sentences(message: str) -> list[str]:
    return plain_sentences(straighten(protect(message).text))


def _is_usable(sentence: str) -> bool:
    return 4 <= len(words(sentence)) <= 30 and len(sentence) <= 200 and looks_english(sentence)
