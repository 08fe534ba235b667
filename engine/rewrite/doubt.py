"""How sure the meaning check must be of one of Flan-T5's wordings.

Three signs of a slip are each weak alone: the check's own figure, the writer's confidence, and
edits that no training pair has. A logistic regression on model-labelled wordings weighs them.
"""

import math

# Log-odds that a wording is natural and says the same.
BASE = 1.17
PER_SAMENESS_LOGIT = 0.52
PER_CONFIDENCE = 0.27
PER_UNFAMILIAR_EDIT = -0.62
MOST_EDITS_COUNTED = 2
# The chance that it needs. The more there is to gain, the more risk a wording is worth.
CHANCE_IF_RELAXED, CHANCE_IF_STIFF = 0.92, 0.8
LESS_FOR_A_FORMAL_WORD = 0.1
LEAST_CHANCE = 0.6


def least_sameness(confidence: float, unfamiliar_edits: int, stiff: bool, shed: float) -> float:
    """`shed` is the formality that the wording takes out of the sentence."""
    eased = max(CHANCE_IF_STIFF - LESS_FOR_A_FORMAL_WORD * max(shed, 0), LEAST_CHANCE)
    chance = eased if stiff else CHANCE_IF_RELAXED
    edits = min(unfamiliar_edits, MOST_EDITS_COUNTED)
    known = BASE + PER_CONFIDENCE * confidence + PER_UNFAMILIAR_EDIT * edits
    lacking = math.log(chance / (1 - chance)) - known
    return 1 / (1 + math.exp(-lacking / PER_SAMENESS_LOGIT))
