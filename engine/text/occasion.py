"""Which flourishes suit a message, from its words and its mood."""

from functools import cache
from typing import NamedTuple

import numpy as np

from engine.text.cues import WEIGHTS, CueModel, cues_of
from engine.text.mood import Mood, mood_of
from engine.text.spellings import expand_contractions

FLOURISH_WEIGHTS = WEIGHTS / "flourishes.safetensors"
# The chance of suiting that each needs, in the order of the weights' columns.
LEAST_CHANCE = {
    "laugh": 0.45,
    "smile": 0.5,
    "wink": 0.3,
    "frown": 0.4,
    "!": 0.35,
    "sign-off": 0.5,
    "oh": 0.35,
}
# Here a mistake would hurt, so the model is not asked.
RULED_OUT = {
    "solemn": set(LEAST_CHANCE),
    "unhappy": {"laugh", "smile", "wink", "!"},
    "warm": {"laugh"},
}
# A member's rate is over all their messages, so it is higher among those that suit.
MOST_FIT = 2.5
WORDS_READ = 40  # the last ones, which a flourish follows


class Occasion(NamedTuple):
    mood: Mood
    fit: dict[str, float]  # for each flourish, a factor on the member's own rate
    contracted: bool  # whether the draft's writer used a contraction


def flourish_cues(text: str, mood: Mood) -> set[int]:
    return cues_of(" ".join(text.split()[-WORDS_READ:]), f"mood:{mood}")


@cache
def _model() -> CueModel:
    return CueModel(FLOURISH_WEIGHTS)


def occasion_of(text: str, draft: str) -> Occasion:
    """`text` is a wording of `draft`. Either may show a complaint that the other hides."""
    mood = mood_of(f"{draft} {text}")
    chances = 1 / (1 + np.exp(-_model().log_odds(flourish_cues(text, mood))))
    fit = np.minimum(chances / _model().shares, MOST_FIT) * (chances >= [*LEAST_CHANCE.values()])
    fits = dict(zip(LEAST_CHANCE, fit.tolist(), strict=True))
    fits |= dict.fromkeys(RULED_OUT.get(mood, ()), 0.0)
    return Occasion(mood, fits, contracted=expand_contractions(draft) != draft)
