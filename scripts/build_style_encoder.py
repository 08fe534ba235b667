"""Rebuild the shipped style encoder. docs/style-encoder.md names the corpora."""

from pathlib import Path

import click
import torch
from safetensors.numpy import save

from engine.errors import LikemeError
from engine.evaluation.encoders import read_authors
from engine.progress import note
from engine.style.encoder import CROWD, SHIPPED_WEIGHTS, FeatureEncoder
from engine.training.style_encoder import Settings, crowd_of, train_encoder


@click.command()
@click.argument(
    "corpora", nargs=-1, required=True, type=click.Path(exists=True, dir_okay=False, path_type=Path)
)
@click.option("--output", type=click.Path(dir_okay=False, path_type=Path), default=SHIPPED_WEIGHTS)
@click.option("--steps", type=click.IntRange(min=1), default=Settings.steps, show_default=True)
@click.option(
    "--triple-weight",
    type=click.FloatRange(min=0),
    default=Settings.triple_weight,
    show_default=True,
    help="Higher ignores content more, and tells authors apart less.",
)
def main(corpora: tuple[Path, ...], output: Path, steps: int, triple_weight: float) -> None:
    """Train on CORPORA: one JSON Lines file, plain or gzipped, for each community."""
    # One thread fixes the order of sums, so that a rebuild gives the same weights.
    torch.set_num_threads(1)
    torch.set_flush_denormal(True)
    settings = Settings(steps=steps, triple_weight=triple_weight)
    try:
        communities = [read_authors(path) for path in corpora]
        weights = train_encoder(communities, settings)
    except LikemeError as error:
        raise click.ClickException(str(error)) from error
    output.write_bytes(save(weights))
    encoder = FeatureEncoder(weights)
    output.with_name(CROWD.name).write_bytes(save({"means": crowd_of(communities, encoder)}))
    note(f"Wrote {encoder.version} to {output}, and its crowd beside it")


if __name__ == "__main__":
    main()
