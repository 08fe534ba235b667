"""The LoRA training loop, with checkpoints, for any model that can turn a batch into a loss."""

import random
import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any, TypeVar

import torch
from peft import LoraConfig, get_peft_model, get_peft_model_state_dict, set_peft_model_state_dict
from safetensors.torch import save_file
from transformers import get_linear_schedule_with_warmup

from engine.progress import note

Example = TypeVar("Example")
CHECKPOINT_STEPS = 50
BATCHES_SORTED_TOGETHER = 40


@dataclass(frozen=True)
class Recipe:
    rank: int
    modules: tuple[str, ...]
    learning_rate: float
    batch_size: int


def similar_length_batches(
    examples: Sequence[Example], length: Callable[[Example], float], size: int
) -> list[list[Example]]:
    """Padding is most of the work in a batch of mixed lengths. Epochs stay in their order."""
    batches, pool = [], size * BATCHES_SORTED_TOGETHER
    for start in range(0, len(examples), pool):
        ordered = sorted(examples[start : start + pool], key=length)
        cut = [ordered[first : first + size] for first in range(0, len(ordered), size)]
        random.Random(start).shuffle(cut)
        batches += cut
    return batches


def train_lora(
    model: Any,
    recipe: Recipe,
    batches: Sequence[list[Example]],
    loss_of: Callable[[list[Example]], Any],
    output: Path,
) -> list[float]:
    """Adapt `model` in place and write the adapter. A rerun resumes. Returns each step's loss."""
    torch.manual_seed(0)
    config = LoraConfig(r=recipe.rank, lora_alpha=2 * recipe.rank, target_modules=[*recipe.modules])
    adapted = get_peft_model(model, config).eval()  # dropout costs a third of the time on a CPU
    weights = [weight for weight in adapted.parameters() if weight.requires_grad]
    optimizer = torch.optim.AdamW(weights, recipe.learning_rate, weight_decay=0.01, fused=True)
    schedule = get_linear_schedule_with_warmup(optimizer, len(batches) // 25, len(batches))

    checkpoint, losses = output.with_suffix(".checkpoint"), []
    if checkpoint.exists():
        saved = torch.load(checkpoint)
        set_peft_model_state_dict(adapted, saved["adapter"])
        optimizer.load_state_dict(saved["optimizer"])
        schedule.load_state_dict(saved["schedule"])
        losses = saved["losses"]

    started, seen = time.monotonic(), 0
    for batch in batches[len(losses) :]:
        loss = loss_of(batch)
        loss.backward()
        torch.nn.utils.clip_grad_norm_(weights, 1.0)
        optimizer.step()
        schedule.step()
        optimizer.zero_grad()
        losses.append(loss.item())
        seen += len(batch)
        if len(losses) % CHECKPOINT_STEPS == 0:
            state = {
                "adapter": get_peft_model_state_dict(adapted),
                "optimizer": optimizer.state_dict(),
                "schedule": schedule.state_dict(),
                "losses": losses,
            }
            torch.save(state, partial := output.with_suffix(".partial"))
            partial.replace(checkpoint)
            recent = sum(losses[-CHECKPOINT_STEPS:]) / CHECKPOINT_STEPS
            rate = seen / (time.monotonic() - started)
            note(f"Step {len(losses)} of {len(batches)}: loss {recent:.3f}, {rate:.0f} a second")

    halved = {name: weight.half() for name, weight in get_peft_model_state_dict(adapted).items()}
    save_file(halved, output, metadata={"scale": str(config.lora_alpha / config.r)})
    checkpoint.unlink(missing_ok=True)
    return losses
