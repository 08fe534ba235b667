"""Rebuild the shipped Flan-T5 adapter. Stopped half-way, the same command resumes."""

import random
from dataclasses import replace
from pathlib import Path

import click

from engine.models import WORDING
from engine.style.encoder import load_encoder
from engine.style.retrievers import nearest_to_mean
from engine.training.corpus import read_authors, read_close_rewordings, read_rewordings
from engine.training.recipes import WORDING_RECIPE, Run
from engine.training.wording import train_wording
from engine.training.wording_pairs import PairMaker, clean_sentences

EXAMPLES_OF_EACH_AUTHOR = 3
FIRST_EPOCHS = 4
SECOND_EPOCHS = 3
SECOND_LEARNING_RATE = 8e-4
ROWS_REHEARSED = 700
SENTENCES_REHEARSED = 500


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
    rows, rng, first = read_rewordings(), random.Random(0), output.with_suffix(".first")
    if not first.exists():
        maker = PairMaker(rows, sentences, examples, rng)
        pairs = [pair for _ in range(FIRST_EPOCHS) for pair in maker.epoch()]
        train_wording(WORDING.base, pairs, first)

    # Free rewordings teach the phrases. Close ones, last, teach it to leave the rest alone.
    pairs, rng = [], random.Random(1)
    for _ in range(SECOND_EPOCHS):
        earlier = rng.sample(rows, ROWS_REHEARSED), rng.sample(sentences, SENTENCES_REHEARSED)
        pairs += PairMaker(*earlier, examples, rng, read_close_rewordings()).epoch()
    recipe = replace(WORDING_RECIPE, learning_rate=SECOND_LEARNING_RATE)
    train_wording(WORDING.base, pairs, output, recipe, Run(start=first))
    first.unlink()


if __name__ == "__main__":
    main()
