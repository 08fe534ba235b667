"""The training loop, with checkpoints, for any model that can turn a batch into a loss."""

import random
import time
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any

import torch
from peft import LoraConfig, get_peft_model, get_peft_model_state_dict, set_peft_model_state_dict
from safetensors.torch import load_file, save_file

from engine.errors import LikemeError
from engine.progress import note
from engine.training.recipes import Recipe, Run, Step

CHECKPOINT_STEPS = 50
BATCHES_SORTED_TOGETHER = 40
LORA_SCALE = 2
PLAIN_RUN = Run()


def has_bf16(device: str) -> bool:
    if device == "cuda":
        return bool(torch.cuda.is_bf16_supported(including_emulation=False))
    return bool(torch.cpu.get_capabilities().get("avx512_bf16", False))


def fast_precision(device: str) -> Any:
    """bf16 where the hardware has it, which doubles the speed. T5 overflows in fp16."""
    return torch.autocast(device, torch.bfloat16, enabled=has_bf16(device))


def similar_length_batches[Example](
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


def train_lora[Example](
    model: Any,
    recipe: Recipe,
    batches: Sequence[list[Example]],
    loss_of: Callable[[list[Example]], Any],
    output: Path,
    run: Run = PLAIN_RUN,
    fitting: Callable[[list[Example]], int] = len,
) -> list[float]:
    """Adapt `model` in place and write the result. A rerun resumes. Returns each step's loss.

    `fitting` says how many of a batch may be in memory at once.
    """
    torch.manual_seed(0)
    model = adapted(model, recipe, run.start) if recipe.rank else model.train()
    weights = {name: weight for name, weight in model.named_parameters() if weight.requires_grad}
    optimizer = torch.optim.AdamW(
        weights.values(), recipe.learning_rate, weight_decay=recipe.weight_decay, fused=True
    )

    checkpoint, losses, seconds = output.with_suffix(".checkpoint"), [], 0.0
    if checkpoint.exists():
        saved = torch.load(checkpoint, map_location="cpu")
        model.load_state_dict(saved["weights"], strict=False)
        optimizer.load_state_dict(saved["optimizer"])
        losses, seconds = saved["losses"], saved["seconds"]

    def done() -> float:
        """The learning rate follows this, so that it has wound down when the time is up."""
        return min(1, max(len(losses) / len(batches), seconds / run.seconds))

    started, examples = time.monotonic() - seconds, sum(map(len, batches[: len(losses)]))
    gradients = Gradients(loss_of, optimizer, max(1, recipe.batch_size >> run.halvings))
    # A whole model's checkpoint is twenty times an adapter's.
    interval = CHECKPOINT_STEPS * (1 if recipe.rank else 10)
    while done() < 1:
        batch = batches[len(losses)]
        share = min(done() / recipe.warm_up, (1 - done()) / (1 - recipe.warm_up))
        optimizer.param_groups[0]["lr"] = recipe.learning_rate * share
        losses.append(gradients.of(batch, fitting(batch)))
        torch.nn.utils.clip_grad_norm_(weights.values(), 1.0)
        optimizer.step()
        examples, seconds = examples + len(batch), time.monotonic() - started
        if run.checkpoints and len(losses) % interval == 0:
            state = {"weights": weights, "optimizer": optimizer.state_dict()}
            with run.writing():
                partial = output.with_suffix(".partial")
                torch.save(state | {"losses": losses, "seconds": seconds}, partial)
                partial.replace(checkpoint)
        recent = losses[-CHECKPOINT_STEPS:]
        (run.watch or _show)(
            Step(len(losses), done(), sum(recent) / len(recent), examples, seconds)
        )

    with run.writing():
        if recipe.rank:
            save_adapter(model, output)
        else:
            save_file(weights, output)
        checkpoint.unlink(missing_ok=True)
    return losses


def adapted(model: Any, recipe: Recipe, start: Path | None) -> Any:
    config = LoraConfig(
        r=recipe.rank, lora_alpha=LORA_SCALE * recipe.rank, target_modules=[*recipe.modules]
    )
    wrapped = get_peft_model(model, config).eval()  # dropout costs a third of the time on a CPU
    if start:
        set_peft_model_state_dict(wrapped, load_file(start))
    return wrapped


def save_adapter(model: Any, output: Path) -> None:
    halved = {name: part.half() for name, part in get_peft_model_state_dict(model).items()}
    save_file(halved, output, metadata={"scale": str(float(LORA_SCALE))})


def _show(step: Step) -> None:
    if step.number % CHECKPOINT_STEPS == 0:
        rate = step.examples / step.seconds
        note(f"Step {step.number}, {step.done:.0%}: loss {step.loss:.3f}, {rate:.0f} a second")


class Gradients:
    """Takes a batch in smaller parts whenever memory runs out."""

    def __init__(self, loss_of: Callable[[list[Any]], Any], optimizer: Any, at_once: int) -> None:
        self._loss_of, self._optimizer, self._at_once = loss_of, optimizer, at_once

    def of(self, batch: list[Any], fitting: int) -> float:
        while self._at_once:
            try:
                return self._accumulate(batch, min(fitting, self._at_once))
            except torch.OutOfMemoryError, MemoryError:
                self._at_once //= 2
            except RuntimeError as error:
                if "DefaultCPUAllocator" not in str(error):
                    raise
                self._at_once //= 2
        raise LikemeError("One example does not fit in memory. Free some, or pick a smaller model.")

    def _accumulate(self, batch: list[Any], at_once: int) -> float:
        self._optimizer.zero_grad()
        total = 0.0
        for first in range(0, len(batch), at_once):
            part = batch[first : first + at_once]
            loss = self._loss_of(part) * len(part) / len(batch)
            loss.backward()
            total += loss.item()
        return total
