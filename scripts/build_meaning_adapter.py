"""Rebuild the shipped meaning check's adapter. Stopped half-way, the same command resumes."""

import random
from functools import partial
from pathlib import Path

import click

from engine.models import MEANING
from engine.rewrite.meaning import as_read
from engine.training.corpus import (
    Judged,
    Rewording,
    read_close_rewordings,
    read_free_rewordings,
    read_judged_rewordings,
    read_rewordings,
)
from engine.training.meaning import judged_pairs, train_meaning
from engine.training.recipes import Run
from engine.training.stages import build_in_stages, keep_share

# One in so many is kept for choosing the check's thresholds.
HELD_BACK = 6
FIRST_EPOCHS = 2
# Of each stage's change. All of the second refuses too many free rewordings, and all of the
# last tells Flan-T5's slips less well.
SHARES = (1, 0.6, 1, 0.5)
ROWS_REHEARSED = 700


def taught[Row](rows: list[Row]) -> list[Row]:
    return [row for place, row in enumerate(rows) if place % HELD_BACK]


def shuffled(judged: list[list[Judged]], rehearsed: list[Rewording], seed: int) -> list[Judged]:
    rng = random.Random(seed)
    pairs = judged_pairs(rehearsed, rng) + [
        Judged(as_read(draft), as_read(candidate), same)
        for rivals in judged
        for draft, candidate, same in rivals
    ]
    return rng.sample(pairs, len(pairs))


def with_right_ones(judged: list[list[Judged]]) -> list[list[Judged]]:
    """A right wording beside the wrong ones shows that the change itself is not the fault."""
    plain = dict(read_close_rewordings())
    return judged + [
        [Judged(draft, plain[draft], True)]
        for rivals in judged
        if (draft := rivals[0].draft) in plain and not all(one.same for one in rivals)
    ]


def stages() -> list[list[Judged]]:
    """Slips written for the purpose, and then Flan-T5's own, which are unlike them."""
    rows, free, rng = read_rewordings(), taught(read_free_rewordings()), random.Random(0)
    written = rows + 2 * free
    first, second, third = map(read_judged_rewordings, ("first", "second", "third"))
    return [
        [pair for _ in range(FIRST_EPOCHS) for pair in judged_pairs(written, rng)],
        shuffled(taught(first), rng.sample(written, ROWS_REHEARSED), 1),
        shuffled(with_right_ones(first + second), free + rng.sample(rows, ROWS_REHEARSED), 2),
        shuffled(with_right_ones(third), free + rng.sample(rows, ROWS_REHEARSED), 3),
    ]


def train(pairs: list[Judged], share: float, start: Path | None, result: Path) -> None:
    train_meaning(MEANING.base, pairs, result, Run(start=start))
    keep_share(share, start or result, result)


@click.command()
@click.option("--output", default=MEANING.adapter, type=click.Path(path_type=Path))
def main(output: Path) -> None:
    build_in_stages([partial(train, *one) for one in zip(stages(), SHARES, strict=True)], output)


if __name__ == "__main__":
    main()
