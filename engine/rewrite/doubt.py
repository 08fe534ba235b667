"""How sure the meaning check must be of one of Flan-T5's wordings.

Four signs of a slip are each weak alone: the check's own figure, the writer's confidence, edits
that no training pair has, and odd pairs of words. A logistic regression on model-labelled wordings
weighs them.
"""

import math

# Log-odds that a wording is natural and says the same, as scripts/fit_doubt.py prints them.
BASE = 1.42
PER_SAMENESS_LOGIT = 0.64
PER_CONFIDENCE = 0.39
PER_UNFAMILIAR_EDIT = -0.45
PER_FLUENCY = 0.24
MOST_EDITS_COUNTED = 2
# The chance that it needs. The more there is to gain, the more risk a wording is worth.
CHANCE_IF_RELAXED, CHANCE_IF_STIFF = 0.9, 0.85
LESS_FOR_A_FORMAL_WORD = 0.3
LEAST_CHANCE = 0.55


def least_sameness(
    confidence: float, unfamiliar_edits: int, fluency: float, stiff: bool, gain: float
) -> float:
    """`gain` is the formality that the wording takes out, and that nothing safer would."""
    eased = max(CHANCE_IF_STIFF - LESS_FOR_A_FORMAL_WORD * max(gain, 0), LEAST_CHANCE)
    chance = eased if stiff else CHANCE_IF_RELAXED
    edits = min(unfamiliar_edits, MOST_EDITS_COUNTED)
    known = BASE + PER_CONFIDENCE * confidence + PER_UNFAMILIAR_EDIT * edits
    known += PER_FLUENCY * fluency
    lacking = math.log(chance / (1 - chance)) - known
    return 1 / (1 + math.exp(-lacking / PER_SAMENESS_LOGIT))
