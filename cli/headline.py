"""`likeme headline` and `likeme articles`."""

from pathlib import Path
from typing import Any

import click

from cli.restyle import answer_drafts, draft_options
from engine.app import Engine


@click.command()
@draft_options
@click.pass_obj
def headline(engine: Engine, **options: Any) -> None:
    """Give a text three titles in a member's voice, best first."""
    answer_drafts(engine, task="headline", alternatives=2, **options)


@click.command()
@click.argument("output", type=click.Path(dir_okay=False, path_type=Path))
@click.option("--service", type=click.Choice(["gnews", "thenewsapi"]), required=True)
@click.option("--theme", "themes", multiple=True, required=True, help="It may be repeated.")
@click.option("--most", type=click.IntRange(1), default=100, show_default=True, help="For a theme.")
@click.pass_obj
def articles(
    engine: Engine, output: Path, service: str, themes: tuple[str, ...], most: int
) -> None:
    """Add news articles to OUTPUT, for `likeme train headline --articles`."""
    from engine.articles.collector import Collector
    from engine.articles.services import SERVICES

    collector = Collector(output)
    try:
        collector.collect(SERVICES[service], engine.settings, themes, most)
    finally:
        counts = (f"{count:,} {what}" for what, count in sorted(collector.counts.items()))
        click.echo(f"Articles: {', '.join(counts) or 'none'}.")


COMMANDS: tuple[click.Command, ...] = (headline, articles)
