"""`likeme eval`."""

import json
from dataclasses import asdict
from pathlib import Path
from typing import TYPE_CHECKING, Any, TextIO, get_args

import click

from cli.data import guild_option
from cli.eval_encoder import encoder
from cli.eval_ticl import ticl, words
from cli.train import articles_option, detector_option
from engine.app import Engine
from engine.training.recipes import Preset

if TYPE_CHECKING:
    from engine.evaluation.rewrites import Table

FILE = click.Path(exists=True, dir_okay=False, path_type=Path)
json_option = click.option("--json", "as_json", is_flag=True, help="Print JSON, not a table.")


@click.group("eval", commands=[encoder, ticl, words])
def evaluate() -> None:
    """Measure rewrites, titles, TICL, the meaning check or a style encoder."""


@evaluate.command()
@guild_option
@click.option("--per-member", type=click.IntRange(1), default=15, show_default=True)
@json_option
@click.pass_obj
def rewrites(engine: Engine, guild: str, per_member: int, as_json: bool) -> None:
    """Rewrite stiff versions of a server's held-out messages, and compare with the real ones."""
    from engine.evaluation.rewrites import compare_rewrites

    show(compare_rewrites(engine, guild, per_member, {}).table, as_json)


@evaluate.command()
@guild_option
@articles_option
@click.option("--posts", type=click.IntRange(3), default=400, show_default=True, help="At most.")
@click.option("--samples", type=click.File("w", "utf-8"), help="Write each post's titles there.")
@detector_option
@json_option
@click.pass_obj
def titles(
    engine: Engine,
    guild: str,
    articles: tuple[Path, ...],
    posts: int,
    samples: TextIO | None,
    detector: str,
    as_json: bool,
) -> None:
    """Title a server's held-out posts with each model, and compare with the real titles."""
    from engine.evaluation.titles import compare_servers_titles, table_of, write_samples

    texts, systems = compare_servers_titles(engine, guild, articles, posts, detector)
    if samples:
        write_samples(texts, systems, samples)
    show(table_of(systems), as_json)


@evaluate.command()
@click.argument("questions", type=FILE)
@click.argument("outputs", type=FILE)
@click.option(
    "--train",
    type=FILE,
    nargs=2,
    metavar="QUESTIONS OUTPUTS",
    help="Fine-tune on these, and compare retrievers as the paper does.",
)
@click.option(
    "--minutes",
    type=click.FloatRange(0, min_open=True),
    help="The longest that one model trains. Default: LIKEME_TRAIN_MINUTES.",
)
@click.option("--preset", type=click.Choice(get_args(Preset)), default="lora", show_default=True)
@click.option("--each", is_flag=True, help="A model for each row, not one with mixed retrieval.")
@json_option
@click.pass_obj
def lamp(
    engine: Engine,
    questions: Path,
    outputs: Path,
    train: tuple[Path, Path] | None,
    as_json: bool,
    **options: Any,
) -> None:
    """Score ROUGE on the questions and outputs files of LaMP-4 or LaMP-7."""
    from engine.evaluation.lamp import evaluate_lamp
    from engine.evaluation.lamp_files import read_questions

    asked, taught = read_questions(questions, outputs), train and read_questions(*train)
    with engine.scratch() as scratch:
        table = evaluate_lamp(scratch, asked)
        if taught:
            from engine.evaluation.lamp_retrievers import compare_retrievers

            table |= compare_retrievers(scratch, taught, asked, **options)
    show(table, as_json)


@evaluate.command()
@click.pass_obj
def meaning(engine: Engine) -> None:
    """Count what the meaning check gets right, on 200 model-written candidates."""
    from engine.evaluation.meaning_check import verdicts
    from engine.rewrite.meaning import MeaningModel

    for kind, right in sorted(verdicts(MeaningModel(engine.settings)).items()):
        verb = "accepted" if kind == "reworded" else "rejected"
        click.echo(f"{kind:26}{sum(right):4} of {len(right):3} {verb}")


def show(table: Table, as_json: bool) -> None:
    if as_json:
        click.echo(json.dumps(table, default=asdict))
        return
    columns = next(iter(table.values()))
    for name, row in [("", list(columns)), *((name, row.values()) for name, row in table.items())]:
        click.echo(f"{name:30}" + "".join(f"{cell!s:>15}" for cell in row))
