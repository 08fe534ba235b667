"""How stiff a sentence is, which decides how freely it is reworded.

Flan-T5 and the table know formal words in their formal sense. In someone's own chat such a word
often has another ("engage the enemy", "a major purchase"), and there is little to gain.
"""

from functools import cache
from statistics import fmean
from typing import Literal

import regex

from engine.rewrite.edits import edits_between, tokens
from engine.text.cues import CueModel, cues_of
from engine.weights import WEIGHTS

Stiffness = Literal["casual", "relaxed", "stiff"]

STIFFNESS_WEIGHTS = WEIGHTS / "stiffness.safetensors"
# In log-odds of being stiff.
CASUAL_BELOW, STIFF_FROM = -0.85, 0.4
CARELESS_TYPING = 4.0
CARELESS = regex.compile(r"^[a-z]|\bi\b(?!\.)|[!?]{2}")
HARMLESS_EDITS = frozenset(
    """certainly>definitely completely>totally essentially>basically simply>just
    extremely>really genuinely>really truly>really generally>usually""".split()
)


@cache
def _model() -> CueModel:
    return CueModel(STIFFNESS_WEIGHTS)


def stiffness_of(sentences: list[str], draft: str = "") -> list[Stiffness]:
    """For the sentences of one draft, each of which says something of the others."""
    alone = [float(_model().log_odds(cues_of(sentence))[0]) for sentence in sentences]
    whole = fmean(alone or [0]) - CARELESS_TYPING * bool(CARELESS.search(draft))
    return [
        "casual" if odds < CASUAL_BELOW else "relaxed" if odds < STIFF_FROM else "stiff"
        for odds in ((own + whole) / 2 for own in alone)
    ]


def is_harmless(source: str, text: str) -> bool:
    """Whether it only makes adverbs plainer, which no sense of a word can spoil."""
    return {edit.key for edit in edits_between(tokens(source), tokens(text))} <= HARMLESS_EDITS
