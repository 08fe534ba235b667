"""The method, its baselines and its ablations, as settings of one search."""

from dataclasses import dataclass
from typing import Literal

# A run may make this many for each member. A whole build takes up to 81.
CALLS = 100


@dataclass(frozen=True)
class Recipe:
    passes: int = 4  # over the examples
    checkpoint_every: int | None = 7  # trials; with None the last prompt is kept
    initial_examples: bool = True  # or else each joins the prompt after its first trial
    explanations: bool = True
    guidance: Literal["none", "style guide", "optimised"] = "none"
    rounds: int = 8  # of optimising


RECIPES = {
    "ticl": Recipe(),
    "few-shot": Recipe(passes=0, checkpoint_every=None),
    "chain-of-thought": Recipe(passes=0, checkpoint_every=None, guidance="style guide"),
    "opro": Recipe(passes=0, guidance="optimised"),
    "no-initial-examples": Recipe(initial_examples=False),
    "no-explanations": Recipe(explanations=False),
    "no-checkpoints": Recipe(checkpoint_every=None),
}
