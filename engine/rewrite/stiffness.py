"""How stiff a sentence is, which decides how freely it is reworded.

Flan-T5 and the table know formal words in their formal sense. In someone's own chat such a word
often has another ("engage the enemy", "a major purchase"), and there is little to gain.
"""

from functools import cache
from statistics import fmean
from typing import Literal

import regex

from engine.text.cues import CueModel, cues_of
from engine.weights import WEIGHTS

Stiffness = Literal["casual", "relaxed", "stiff"]

STIFFNESS_WEIGHTS = WEIGHTS / "stiffness.safetensors"
# In log-odds of being stiff.
CASUAL_BELOW, STIFF_FROM = -0.85, 0.4
CARELESS_TYPING = 4.0
CARELESS = regex.compile(r"^[a-z]|\bi\b(?!\.)|[!?]{2}")


@cache
def _model() -> CueModel:
    return CueModel(STIFFNESS_WEIGHTS)


def stiff_odds(sentence: str) -> float:
    return float(_model().log_odds(cues_of(sentence))[0])


def stiffness_of(sentences: list[str], draft: str = "") -> list[Stiffness]:
    """For the sentences of one draft, each of which says something of the others."""
    alone = list(map(stiff_odds, sentences))
    whole = fmean(alone or [0]) - CARELESS_TYPING * bool(CARELESS.search(draft))
    return [
        "casual" if odds < CASUAL_BELOW else "relaxed" if odds < STIFF_FROM else "stiff"
        for odds in ((own + whole) / 2 for own in alone)
    ]
