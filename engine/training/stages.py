"""Building an adapter in stages, so that a stopped build resumes with the stage that it was in."""

from collections.abc import Callable, Sequence
from pathlib import Path

# Given the adapter so far, if there is one, it writes the next.
Stage = Callable[[Path | None, Path], None]


def build_in_stages(stages: Sequence[Stage], output: Path) -> None:
    results = [output.with_name(f"{output.stem}-{number}.stage") for number in range(len(stages))]
    for stage, start, result in zip(stages, [None, *results], results, strict=False):
        if not result.exists():
            unfinished = result.with_suffix(".unfinished")
            stage(start, unfinished)
            unfinished.replace(result)
    results[-1].replace(output)
    for earlier in results[:-1]:
        earlier.unlink()
