"""Ordering wordings and their typed forms: like the member, and natural."""

import random
from collections.abc import Sequence

import numpy as np

from engine.rewrite.proposal import Job, Wording
from engine.style.encoder import Encoder
from engine.style.formality import formal_phrases
from engine.style.habits.tally import Dice, avoided
from engine.text.english import lacks_subject
from engine.text.occasion import Occasion, occasion_of
from engine.text.sentences import Sentence, split_sentences

BOLDNESS = {"light": 0.3, "normal": 1.0, "strong": 2.0}
SPELLING_DRAWS = {"light": 1, "normal": 12, "strong": 16}
# Fewer: the best of many would end every message with their favourite smiley.
FLOURISH_DRAWS = {"light": 2, "normal": 8, "strong": 16}
SHARPNESS = 40  # of the soft maximum over the crowd's cosines

# In the units of the model's log-probability, which is what speaks for naturalness.
STYLE_WEIGHT = 6.0
FORMAL_PHRASE_COST = 1.5
LOST_SUBJECT_COST = 3.0
AVOIDED_WORD_COST = 100.0


class Ranker:
    def __init__(self, job: Job, encoder: Encoder) -> None:
        self._job, self._encoder = job, encoder

    def wordings(self, wordings: Sequence[Wording]) -> list[Wording]:
        """Best first. All get the same draw of habits, so that only their words differ."""
        if len(wordings) < 2:
            return list(wordings)
        occasion = occasion_of(self._job.draft.text, self._job.draft.text)
        likeness = self._likeness(
            [self._typed(split_sentences(wording.text), occasion, "", "") for wording in wordings]
        )
        habits = self._job.profile.habits
        formal_cost = 0 if habits.is_formal else FORMAL_PHRASE_COST
        clipping_cost = 0 if habits.drops_subjects else LOST_SUBJECT_COST
        merit = {
            wording: wording.confidence
            + STYLE_WEIGHT * like
            - formal_cost * len(formal_phrases(wording.text))
            - clipping_cost * lacks_subject(wording.text)
            - AVOIDED_WORD_COST * len(avoided(wording.text, self._job.request.avoid))
            for wording, like in zip(wordings, likeness, strict=True)
        }
        return sorted(wordings, key=lambda wording: -merit[wording])

    def typed_forms(self, text: str) -> list[str]:
        """Ways that the member might type this protected text, most like them first."""
        sentences, strength = split_sentences(text), self._job.request.strength
        occasion = occasion_of(text, self._job.draft.text)

        def best_first(forms: dict[str, str]) -> list[str]:
            likeness = dict(zip(forms, self._likeness(list(forms)), strict=True))
            return sorted(forms, key=lambda form: -likeness[form])

        seeds = [f"{draw} {text}" for draw in range(SPELLING_DRAWS[strength])]
        spelled = {self._typed(sentences, occasion, seed, seeds[0]): seed for seed in seeds}
        spelling = spelled[best_first(spelled)[0]]
        seeds = [f"{draw} {text}" for draw in range(FLOURISH_DRAWS[strength])]
        return best_first(
            {self._typed(sentences, occasion, spelling, seed): seed for seed in seeds}
        )

    def _typed(
        self, sentences: list[Sentence], occasion: Occasion, spelling_seed: str, flourish_seed: str
    ) -> str:
        request = self._job.request
        within, around = (
            Dice(
                random.Random(f"{request.member} {request.attempt} {seed}"),
                occasion,
                BOLDNESS[request.strength],
                request.avoid,
            )
            for seed in (spelling_seed, f"around {flourish_seed}")
        )
        return self._job.profile.habits.apply(sentences, within, around)

    def _likeness(self, texts: list[str]) -> list[float]:
        vectors = self._encoder.encode([self._job.draft.restore(text) for text in texts])
        likeness = vectors @ self._job.profile.mean
        if (crowd := self._encoder.crowd) is not None:
            # What anyone might have typed is near every mean, and says little about theirs.
            likeness -= np.logaddexp.reduce(SHARPNESS * vectors @ crowd.T, axis=1) / SHARPNESS
        return list(likeness.tolist())
