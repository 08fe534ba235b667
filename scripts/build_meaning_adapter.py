"""Rebuild the shipped meaning check's adapter. Stopped half-way, the same command resumes."""

import random
from pathlib import Path

import click
from safetensors.torch import load_file, save_file

from engine.models import MEANING
from engine.rewrite.meaning import as_read
from engine.training.corpus import (
    Judged,
    Rewording,
    read_free_rewordings,
    read_judged_rewordings,
    read_rewordings,
)
from engine.training.lora import LORA_SCALE
from engine.training.meaning import judged_pairs, train_meaning
from engine.training.recipes import Run

# One in so many is kept for choosing the check's thresholds.
HELD_BACK = 6
FIRST_EPOCHS = 2
SECOND_SHARE = 0.6
ROWS_REHEARSED = 700


def taught[Row](rows: list[Row]) -> list[Row]:
    return [row for place, row in enumerate(rows) if place % HELD_BACK]


def own_slips(written: list[Rewording], rng: random.Random) -> list[Judged]:
    pairs = judged_pairs(rng.sample(written, ROWS_REHEARSED), rng) + [
        Judged(as_read(draft), as_read(candidate), same)
        for rivals in taught(read_judged_rewordings())
        for draft, candidate, same in rivals
    ]
    return rng.sample(pairs, len(pairs))


@click.command()
@click.option("--output", default=MEANING.adapter, type=click.Path(path_type=Path))
def main(output: Path) -> None:
    written = read_rewordings() + 2 * taught(read_free_rewordings())
    first, rng = output.with_suffix(".first"), random.Random(0)
    if not first.exists():
        pairs = [pair for _ in range(FIRST_EPOCHS) for pair in judged_pairs(written, rng)]
        train_meaning(MEANING.base, pairs, first)

    # Flan-T5's own slips are unlike those that were written for the purpose.
    train_meaning(MEANING.base, own_slips(written, random.Random(1)), output, Run(start=first))
    # Part of the way back, since the second stage alone refuses too many free rewordings.
    before, after = load_file(first), load_file(output)
    blend = {name: before[name].lerp(after[name], SECOND_SHARE) for name in after}
    save_file(blend, output, metadata={"scale": str(float(LORA_SCALE))})
    first.unlink()


if __name__ == "__main__":
    main()
