"""Rebuild the shipped Flan-T5 adapter. Stopped half-way, the same command resumes."""

import random
from pathlib import Path

import click

from engine.models import WORDING
from engine.style.encoder import load_encoder
from engine.style.retrievers import nearest_to_mean
from engine.training.corpus import read_authors, read_rewordings
from engine.training.wording import train_wording
from engine.training.wording_pairs import PairMaker, clean_sentences

EXAMPLES_OF_EACH_AUTHOR = 3


@click.command()
@click.argument("corpora", nargs=-1, required=True, type=click.Path(exists=True, path_type=Path))
@click.option("--epochs", default=4, show_default=True)
@click.option("--output", default=WORDING.adapter, type=click.Path(path_type=Path))
def main(corpora: tuple[Path, ...], epochs: int, output: Path) -> None:
    authors, encoder = read_authors(corpora), load_encoder(None)
    examples = [
        texts[index]
        for texts in authors.values()
        for index in nearest_to_mean(encoder.encode(texts))[:EXAMPLES_OF_EACH_AUTHOR]
    ]
    sentences = clean_sentences(text for texts in authors.values() for text in texts)
    maker = PairMaker(read_rewordings(), sentences, examples, random.Random(0))
    train_wording(WORDING.base, [pair for _ in range(epochs) for pair in maker.epoch()], output)


if __name__ == "__main__":
    main()
