"""Rebuild the shipped headline adapter. Stopped half-way, the same command resumes."""

import random
from pathlib import Path

import click

from engine.models import HEADLINE
from engine.training.recipes import HEADLINE_RECIPE
from engine.training.title_pairs import shipped_epoch
from engine.training.wording import train_wording


@click.command()
@click.option("--epochs", default=4, show_default=True)
@click.option("--output", default=HEADLINE.adapter, type=click.Path(path_type=Path))
def main(epochs: int, output: Path) -> None:
    rng = random.Random(0)
    pairs = [pair for _ in range(epochs) for pair in shipped_epoch(rng)]
    train_wording(HEADLINE.base, pairs, output, HEADLINE_RECIPE)


if __name__ == "__main__":
    main()
