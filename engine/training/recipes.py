"""Settings of a training run. No torch here, so that planning a job costs little."""

import math
from collections.abc import Callable
from contextlib import AbstractContextManager, nullcontext
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Literal, NamedTuple

Preset = Literal["lora", "paper"]


@dataclass(frozen=True)
class Recipe:
    rank: int  # 0 trains every weight, with no adapter
    modules: tuple[str, ...]
    learning_rate: float
    batch_size: int
    weight_decay: float = 0.01
    warm_up: float = 0.04
    epochs: int = 3


WORDING_RECIPE = Recipe(
    rank=24,
    modules=("q", "k", "v", "o", "wi_0", "wi_1", "wo"),
    learning_rate=1e-3,
    batch_size=24,
)
HEADLINE_RECIPE = replace(WORDING_RECIPE, rank=12, batch_size=16)
# Neelakanteswara, Chaudhari and Zamani, "RAGs to Style".
PAPER_RECIPE = Recipe(0, (), 5e-5, batch_size=8, weight_decay=1e-4, warm_up=0.05, epochs=20)


def recipe_for(preset: Preset, start: Path | None) -> Recipe:
    if preset == "paper":
        return PAPER_RECIPE
    # Smaller steps keep what the adapter has learned already.
    return replace(WORDING_RECIPE, learning_rate=3e-4) if start else WORDING_RECIPE


class Step(NamedTuple):
    number: int
    done: float  # of the batches or of the time, whichever is further on
    loss: float
    examples: int  # so far
    seconds: float  # so far


@dataclass(frozen=True)
class Run:
    start: Path | None = None  # an adapter to go on from
    seconds: float = math.inf
    device: str = "auto"
    halvings: int = 0  # of how much of a batch is in memory at once
    checkpoints: bool = True
    watch: Callable[[Step], None] | None = None
    # Entered around each write of weights. It may raise to forbid the write.
    writing: Callable[[], AbstractContextManager[object]] = nullcontext
