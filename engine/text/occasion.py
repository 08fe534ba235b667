"""Which flourishes suit a message, from its words and its mood."""

from functools import cache
from typing import NamedTuple

import numpy as np

from engine.text.cues import CueModel, cues_of
from engine.text.mood import THANKS, Mood, mood_of
from engine.text.spellings import expand_contractions
from engine.weights import WEIGHTS

FLOURISH_WEIGHTS = WEIGHTS / "flourishes.safetensors"
# The chance of suiting that each needs, in the order of the weights' columns.
LEAST_CHANCE = {
    "laugh": 0.6,
    "smile": 0.55,
    "wink": 0.45,
    "frown": 0.4,
    "!": 0.35,
    "sign-off": 0.5,
    "oh": 0.35,
}
# Here a mistake would hurt, so the model is not asked.
RULED_OUT = {
    "solemn": set(LEAST_CHANCE),
    "unhappy": {"laugh", "smile", "wink", "!"},
    "warm": {"laugh", "wink"},
}
# A member's rate is over all their messages, so it is higher among those that suit.
FIT_IF_CERTAIN = 3.0
FILLER_FIT = 0.8  # of an opener that shows no feeling, such as "so" or "btw"
# From these chances of a laugh suiting, a message is light enough for "lah", or to open with one.
LIGHT, FUNNY = 0.25, 0.75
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
    log_odds = _model().log_odds(flourish_cues(text, mood))
    chances = dict(zip(LEAST_CHANCE, (1 / (1 + np.exp(-log_odds))).tolist(), strict=True))
    chances |= dict.fromkeys(RULED_OUT.get(mood, ()), 0.0)
    if THANKS.search(text):
        chances["laugh"] = 0.0
    fit = {one: FIT_IF_CERTAIN * it * (it >= LEAST_CHANCE[one]) for one, it in chances.items()}
    fit["particle"] = fit["sign-off"] * (chances["laugh"] >= LIGHT)
    fit["loud laugh"] = fit["laugh"] * (chances["laugh"] >= FUNNY)
    fit["!!"] = fit["!"] * (mood in ("cheerful", "warm"))
    fit["filler"] = FILLER_FIT * (mood not in RULED_OUT)
    return Occasion(mood, fit, contracted=expand_contractions(draft) != draft)
