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
# Free rewordings teach the phrases. Close ones, after them, teach it to leave the rest alone.
# Each stage has a pattern for its parts of the close ones, its epochs and its learning rate.
STAGES = [
    (None, 4, 1e-3),
    ("first", 3, 8e-4),
    ("second", 1, 1e-3),
    ("[fs]*", 1, 1e-3),
    ("third", 1, 5e-4),
]
CLOSE_REHEARSED = 2500  # beside the third part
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
    rows, start = read_rewordings(), None
    for seed, (part, epochs, learning_rate) in enumerate(STAGES):
        rng, result = random.Random(seed), output.with_name(f"{output.stem}-{seed}.stage")
        if not result.exists():
            pairs = []
            for _ in range(epochs):
                if part:
                    some = (
                        rng.sample(rows, ROWS_REHEARSED),
                        rng.sample(sentences, SENTENCES_REHEARSED),
                    )
                    close = read_close_rewordings(part)
                    if part == "third":
                        close += rng.sample(read_close_rewordings("second"), CLOSE_REHEARSED)
                    pairs += PairMaker(*some, examples, rng, close).epoch()
                else:
                    pairs += PairMaker(rows, sentences, examples, rng).epoch()
            recipe = replace(WORDING_RECIPE, learning_rate=learning_rate)
            train_wording(WORDING.base, pairs, result, recipe, Run(start=start))
        start = result
    result.replace(output)
    for earlier in output.parent.glob(f"{output.stem}-*.stage"):
        earlier.unlink()


if __name__ == "__main__":
    main()
