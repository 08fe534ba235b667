"""Rebuild the shipped meaning check's adapter. Stopped half-way, the same command resumes."""

import random
from pathlib import Path

import click

from engine.models import MEANING
from engine.training.corpus import read_free_rewordings, read_rewordings
from engine.training.meaning import judged_pairs, train_meaning

# One in so many is kept for choosing the check's threshold.
HELD_BACK = 6
EPOCHS = 2


@click.command()
@click.option("--output", default=MEANING.adapter, type=click.Path(path_type=Path))
def main(output: Path) -> None:
    free = [row for place, row in enumerate(read_free_rewordings()) if place % HELD_BACK]
    rows, rng = [*read_rewordings(), *free, *free], random.Random(0)
    pairs = [pair for _ in range(EPOCHS) for pair in judged_pairs(rows, rng)]
    train_meaning(MEANING.base, pairs, output)


if __name__ == "__main__":
    main()
