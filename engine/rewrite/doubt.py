"""How sure the meaning check must be of one of Flan-T5's wordings.

Three signs of a slip are each weak alone: the check's own figure, the writer's confidence, and
edits that no training pair has. A logistic regression on model-labelled wordings weighs them.
"""

import math

# Log-odds that a wording is natural and says the same.
BASE = 1.5
PER_SAMENESS_LOGIT = 0.52
PER_CONFIDENCE = 0.33
PER_UNFAMILIAR_EDIT = -0.67
MOST_EDITS_COUNTED = 2
# A relaxed sentence has less to gain from rewording, so it takes less risk.
LEAST_CHANCE_IF_STIFF, LEAST_CHANCE_IF_RELAXED = 0.7, 0.9


def least_sameness(confidence: float, unfamiliar_edits: int, stiff: bool) -> float:
    chance = LEAST_CHANCE_IF_STIFF if stiff else LEAST_CHANCE_IF_RELAXED
    edits = min(unfamiliar_edits, MOST_EDITS_COUNTED)
    known = BASE + PER_CONFIDENCE * confidence + PER_UNFAMILIAR_EDIT * edits
    lacking = math.log(chance / (1 - chance)) - known
    return 1 / (1 + math.exp(-lacking / PER_SAMENESS_LOGIT))
