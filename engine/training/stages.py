"""Building an adapter in stages, so that a stopped build resumes with the stage that it was in."""

from collections.abc import Callable, Sequence
from pathlib import Path

from safetensors.torch import load_file, save_file

from engine.training.lora import LORA_SCALE

# Given the adapter so far, if there is one, it writes the next.
Stage = Callable[[Path | None, Path], None]


def keep_share(share: float, start: Path, result: Path) -> None:
    """Take `result` only that far from `start`. A blend often errs less than either."""
    before, after = load_file(start), load_file(result)
    blend = {name: before[name].lerp(after[name], share) for name in after}
    save_file(blend, result, metadata={"scale": str(float(LORA_SCALE))})


def build_in_stages(stages: Sequence[Stage], output: Path, first: Path | None = None) -> None:
    """`first` is an adapter to go on from."""
    results = [output.with_name(f"{output.stem}-{number}.stage") for number in range(len(stages))]
    for stage, start, result in zip(stages, [first, *results], results, strict=False):
        if not result.exists():
            unfinished = result.with_suffix(".unfinished")
            stage(start, unfinished)
            unfinished.replace(result)
    results[-1].replace(output)
    for earlier in results[:-1]:
        earlier.unlink()
