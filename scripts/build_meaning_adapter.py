"""Rebuild the shipped meaning check's adapter. Stopped half-way, the same command resumes."""

import random
from pathlib import Path

import click

from engine.models import MEANING
from engine.training.corpus import read_rewordings
from engine.training.meaning import judged_pairs, train_meaning


@click.command()
@click.option("--output", default=MEANING.adapter, type=click.Path(path_type=Path))
def main(output: Path) -> None:
    train_meaning(MEANING.base, judged_pairs(read_rewordings(), random.Random(0)), output)


if __name__ == "__main__":
    main()
