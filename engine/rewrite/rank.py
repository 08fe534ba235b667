"""Ordering wordings and their typed forms: like the member, and natural."""

import random
from collections.abc import Sequence

from engine.rewrite.proposal import Job, Wording
from engine.style.encoder import Encoder
from engine.style.formality import formal_phrases
from engine.style.habits.tally import Dice, avoided
from engine.text.mood import mood_of
from engine.text.sentences import split_sentences

BOLDNESS = {"light": 0.3, "normal": 1.0, "strong": 2.0}
# The best of many draws is a caricature of the member; the best of a few is a likeness.
DRAWS = {"light": 2, "normal": 8, "strong": 16}

# In the units of the model's log-probability, which is what speaks for naturalness.
STYLE_WEIGHT = 6.0
FORMAL_PHRASE_COST = 1.5
AVOIDED_WORD_COST = 100.0


class Ranker:
    def __init__(self, job: Job, encoder: Encoder) -> None:
        self._job, self._encoder = job, encoder
        self._mood = mood_of(job.draft.text)

    def wordings(self, wordings: Sequence[Wording]) -> list[Wording]:
        """Best first. All get the same draw of habits, so that only their words differ."""
        if len(wordings) < 2:
            return list(wordings)
        likeness = self._likeness([self._typed(wording.text, "") for wording in wordings])
        formal_cost = 0 if self._job.profile.habits.is_formal else FORMAL_PHRASE_COST
        merit = {
            wording: wording.confidence
            + STYLE_WEIGHT * like
            - formal_cost * len(formal_phrases(wording.text))
            - AVOIDED_WORD_COST * len(avoided(wording.text, self._job.request.avoid))
            for wording, like in zip(wordings, likeness, strict=True)
        }
        return sorted(wordings, key=lambda wording: -merit[wording])

    def typed_forms(self, text: str) -> list[str]:
        """Ways that the member might type this protected text, most like them first."""
        draws = range(DRAWS[self._job.request.strength])
        forms = list(dict.fromkeys(self._typed(text, f"{draw} {text}") for draw in draws))
        likeness = dict(zip(forms, self._likeness(forms), strict=True))
        return sorted(forms, key=lambda form: -likeness[form])

    def _typed(self, text: str, seed: str) -> str:
        request = self._job.request
        rng = random.Random(f"{request.member} {request.attempt} {seed}")
        dice = Dice(rng, self._mood, BOLDNESS[request.strength], request.avoid)
        return self._job.profile.habits.apply(split_sentences(text), dice)

    def _likeness(self, texts: list[str]) -> list[float]:
        vectors = self._encoder.encode([self._job.draft.restore(text) for text in texts])
        return list((vectors @ self._job.profile.mean).tolist())
