"""Rebuild the shipped Flan-T5 adapter. Stopped half-way, the same command resumes."""

import random
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import NamedTuple

import click

from engine.models import WORDING
from engine.style.encoder import load_encoder
from engine.style.retrievers import nearest_to_mean
from engine.training.corpus import (
    read_authors,
    read_close_rewordings,
    read_marked_rewordings,
    read_rewordings,
)
from engine.training.leftovers import leftovers
from engine.training.recipes import WORDING_RECIPE, Run
from engine.training.stages import build_in_stages, keep_share
from engine.training.wording import train_wording
from engine.training.wording_pairs import Pair, PairMaker, clean_sentences

EXAMPLES_OF_EACH_AUTHOR = 3
LEFTOVERS_SHARE = 0.65  # of the change that the last stages make


class Lesson(NamedTuple):
    parts: str | None  # of the close rewordings. With none, it takes all of the free ones.
    epochs: int
    learning_rate: float
    rows_rehearsed: int = 700
    sentences_rehearsed: int = 500
    close_rehearsed: int = 0
    rehearsed: str = "fifth"  # the part that those come from
    only_leftovers: bool = False  # of the table of plain phrases


# Free rewordings teach the phrases. Close ones, after them, teach it to leave the rest alone.
STAGES = [
    Lesson(None, 4, 1e-3),
    Lesson("first", 3, 8e-4),
    Lesson("second", 1, 1e-3),
    Lesson("first second", 1, 1e-3),
    Lesson("third", 1, 5e-4, close_rehearsed=2500, rehearsed="second"),
    Lesson("fourth", 2, 6e-4, rows_rehearsed=110, sentences_rehearsed=175),
    Lesson("fifth", 1, 6e-4, rows_rehearsed=520, sentences_rehearsed=810),
    Lesson("sixth", 2, 4e-4, rows_rehearsed=120, sentences_rehearsed=190),
    Lesson("first second third", 1, 8e-4, 100, 200, only_leftovers=True),
    Lesson("marked fourth fifth sixth", 1, 7e-4, 100, 300, 800, only_leftovers=True),
    Lesson("marked", 1, 4e-4, 100, 400, 800, only_leftovers=True),
]


def read_part(part: str) -> list[tuple[str, str]]:
    return read_marked_rewordings() if part == "marked" else read_close_rewordings(part)


@click.command()
@click.argument("corpora", nargs=-1, required=True, type=click.Path(exists=True, path_type=Path))
@click.option("--output", default=WORDING.adapter, type=click.Path(path_type=Path))
def main(corpora: tuple[Path, ...], output: Path) -> None:
    authors, encoder = read_authors(corpora), load_encoder(None)
    examples = [
        texts[index]
        for texts in authors.values()
        for index in nearest_to_mean(encoder.encode(texts))[:EXAMPLES_OF_EACH_AUTHOR]
    ]
    sentences = clean_sentences(text for texts in authors.values() for text in texts)
    rows = read_rewordings()

    def epoch(lesson: Lesson, rng: random.Random) -> list[Pair]:
        if not lesson.parts:
            return PairMaker(rows, sentences, examples, rng).epoch()
        taught = [pair for part in lesson.parts.split() for pair in read_part(part)]
        close, left = ([], leftovers(taught)) if lesson.only_leftovers else (taught, [])
        close += rng.sample(read_close_rewordings(lesson.rehearsed), lesson.close_rehearsed)
        some_rows = rng.sample(rows, lesson.rows_rehearsed)
        some_sentences = rng.sample(sentences, lesson.sentences_rehearsed)
        return PairMaker(some_rows, some_sentences, examples, rng, close, left).epoch()

    def train(seed: int, lesson: Lesson, start: Path | None, result: Path) -> None:
        rng = random.Random(seed)
        pairs = [pair for _ in range(lesson.epochs) for pair in epoch(lesson, rng)]
        recipe = replace(WORDING_RECIPE, learning_rate=lesson.learning_rate)
        train_wording(WORDING.base, pairs, result, recipe, Run(start=start))

    stages = [partial(train, *numbered) for numbered in enumerate(STAGES)]
    whole = sum(not lesson.only_leftovers for lesson in STAGES)
    before_leftovers = output.with_name(f"{output.stem}-whole.stage")
    if not before_leftovers.exists():
        build_in_stages(stages[:whole], before_leftovers)
    build_in_stages(stages[whole:], output, before_leftovers)
    keep_share(LEFTOVERS_SHARE, before_leftovers, output)
    before_leftovers.unlink()


if __name__ == "__main__":
    main()
