"""`likeme headline`."""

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


COMMANDS: tuple[click.Command, ...] = (headline,)
