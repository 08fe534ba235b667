"""Settings of a training run. No torch here, so that planning a job costs little."""

import math
from collections.abc import Callable, Sequence
from contextlib import AbstractContextManager, nullcontext
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Literal, NamedTuple

Preset = Literal["lora", "paper"]
Stages = Literal["both", "supervised", "ppo"]
MOST_ROUGE_LOST = 0.01
DETECTOR = "openai-community/roberta-base-openai-detector"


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


class History(NamedTuple):
    losses: Sequence[float]  # of each supervised step
    checkpoints: Sequence[dict[str, float]] = ()  # figures on validation, with the PPO "round"

    def counts(self) -> dict[str, int]:
        rounds = {"rounds": int(self.checkpoints[-1]["round"])} if self.checkpoints else {}
        return {"steps": len(self.losses)} | rounds

    def best(self) -> dict[str, float]:
        """Of the checkpoint that was kept."""
        kept = best_checkpoint(self.checkpoints) if self.checkpoints else {}
        return {f"kept_{name}": value for name, value in kept.items()}


def best_checkpoint(checkpoints: Sequence[dict[str, float]]) -> dict[str, float]:
    """A reward can be gamed, so no amount of it makes up for drifting from the real titles."""
    least = checkpoints[0]["rouge_1"] - MOST_ROUGE_LOST
    return max(
        (one for one in checkpoints if one["rouge_1"] >= least), key=lambda one: one["merit"]
    )


@dataclass(frozen=True)
class PpoRecipe:
    prompts: int = 16  # in a round
    samples: int = 4  # titles for each prompt
    temperature: float = 0.7  # near the likeliest titles, which are the ones that get served
    epochs: int = 2  # over a round's titles
    batch_size: int = 32
    learning_rate: float = 3e-4
    clip: float = 0.2
    kl_penalty: float = 0.02
    value_weight: float = 0.5
    gamma: float = 1.0
    lam: float = 0.95
    passes: int = 3  # over the posts, if the time allows
    checkpoints: int = 5


@dataclass(frozen=True)
class Reward:
    """The detector's probability of "human", and the weights of what is added to it."""

    detector: str = DETECTOR
    faithfulness: float = 0.25
    style: float = 0.25


@dataclass(frozen=True)
class TitleRecipe:
    stages: Stages
    supervised: Recipe
    ppo: PpoRecipe
    reward: Reward
    style_model: str | None = None


def title_recipe(preset: Preset, stages: Stages, detector: str = DETECTOR) -> TitleRecipe:
    reward = Reward(detector, 0, 0) if preset == "paper" else Reward(detector)
    return TitleRecipe(stages, replace(HEADLINE_RECIPE, learning_rate=7e-4), PpoRecipe(), reward)
