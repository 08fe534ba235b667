"""`likeme eval ticl` and `likeme eval words`."""

import json
from dataclasses import asdict, replace
from pathlib import Path

import click

from cli.train import passes_option
from engine.app import Engine
from engine.ticl.recipes import RECIPES

_FILE = click.Path(exists=True, dir_okay=False, path_type=Path)
_json_option = click.option("--json", "as_json", is_flag=True, help="Print one JSON object.")


@click.command()
@click.argument("folder", required=False, type=click.Path(True, file_okay=False, path_type=Path))
@click.option("--guild", help="Use the members of this server who agreed to the endpoint's host.")
@click.option(
    "--recipe",
    "names",
    type=click.Choice([*RECIPES, "all"]),
    multiple=True,
    default=("few-shot", "ticl"),
    show_default=True,
    help="May be repeated.",
)
@click.option("--authors", type=click.IntRange(1), default=10, show_default=True, help="At most.")
@passes_option
@click.option("--judge", help="A model at the same endpoint. Default: the explainer.")
@click.option(
    "--keep",
    type=click.Path(file_okay=False, path_type=Path),
    help="A folder for the texts written, and for the replies that let a run resume.",
)
@_json_option
@click.pass_obj
def ticl(
    engine: Engine,
    folder: Path | None,
    guild: str | None,
    names: tuple[str, ...],
    authors: int,
    passes: int,
    judge: str | None,
    keep: Path | None,
    as_json: bool,
) -> None:
    """Set TICL and its baselines against authors' real texts, before an LLM judge.

    FOLDER holds train.json, val.json and test.json, each {author: [{prompt, output}]}.
    """
    source = folder or guild
    if source is None or (folder and guild):
        raise click.UsageError("Give either a folder or --guild.")

    from engine.evaluation.ticl import evaluate_ticl
    from engine.progress import note

    recipes = {
        name: replace(recipe, passes=passes) if recipe.passes else recipe
        for name, recipe in RECIPES.items()
        if name in names or "all" in names
    }
    report = evaluate_ticl(engine, source, recipes, authors, judge, keep)
    if as_json:
        click.echo(json.dumps(asdict(report) | {"used": report.used._asdict()}))
        return
    line = "{:28}{:>18}{:>7}{:>7}{:>10}{:>11}{:>10}".format
    click.echo(line("", "Wins (95%)", "Pairs", "Split", "Unjudged", "Unwritten", "Likeness"))
    rows = [(n, r.wins, r.unwritten, f"{r.likeness:.3f}") for n, r in report.recipes.items()]
    for name, rate, *more in [*rows, ("Judge: author over another", report.judge_accuracy, "", "")]:
        click.echo(line(name, str(rate), rate.pairs, rate.split, rate.unjudged, *more).rstrip())
    if trimmed := [name for name, result in report.recipes.items() if result.trimmed]:
        note(f"Prompts were trimmed for {', '.join(trimmed)}. Raise LIKEME_LLM_CONTEXT if you can.")
    if report.judge_accuracy.low <= 0.5:
        note("This judge is not shown to beat chance, so its wins say nothing.")
    note(f"{report.authors} authors. This run: {report.used}.")


@click.command()
@click.argument("first", type=_FILE)
@click.argument("second", type=_FILE)
@click.option("--top", type=click.IntRange(1), default=15, show_default=True)
@_json_option
def words(first: Path, second: Path, top: int, as_json: bool) -> None:
    """List the phrases that set two files of texts apart, and their reading ease."""
    from engine.evaluation.lexical import SIGNIFICANT_Z, fightin_words, read_texts, reading_ease

    texts = read_texts(first), read_texts(second)
    scored = [phrase for phrase in fightin_words(*texts) if abs(phrase.z) >= SIGNIFICANT_Z]
    favoured = [p for p in scored if p.z > 0], [p for p in reversed(scored) if p.z < 0]
    sides = []
    for path, theirs, phrases in zip((first, second), texts, favoured, strict=True):
        ease, phrase_ease = reading_ease(theirs), reading_ease([p.text for p in phrases])
        sides.append(
            {
                "file": str(path),
                "texts": len(theirs),
                "reading_ease": ease,
                "reading_ease_of_phrases": phrase_ease,
                "phrases": [phrase._asdict() for phrase in phrases[:top]],
            }
        )
        if not as_json:
            click.echo(f"{path}: {len(theirs):,} texts, reading ease {ease:.1f}")
            for phrase in phrases[:top]:
                click.echo(
                    f"  {phrase.text:32} z {phrase.z:+6.2f}  {phrase.first} to {phrase.second}"
                )
            click.echo(
                f"  Reading ease of its {len(phrases):,} typical phrases: {phrase_ease:.1f}"
                if phrases
                else "  No phrase is clearly typical of it."
            )
    if as_json:
        click.echo(json.dumps({"first": sides[0], "second": sides[1]}))
