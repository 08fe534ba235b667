"""`likeme train`."""

from typing import TYPE_CHECKING, Any

import click

from engine.app import Engine
from engine.errors import LikemeError
from engine.ticl.recipes import CALLS, Recipe

if TYPE_CHECKING:
    from engine.ticl.building import Outcome

passes_option = click.option(
    "--passes",
    type=click.IntRange(1),
    default=Recipe.passes,
    show_default=True,
    help="How often each example is tried.",
)


@click.group()
def train() -> None:
    """Learn more from a server's texts."""


@train.command()
@click.option("--guild", required=True, help="A server's id, or the name of an imported corpus.")
@click.option("--member", help="Default: everyone who has agreed to the endpoint's host.")
@click.option("--minutes", type=click.FloatRange(0, min_open=True), help="Pause after this long.")
@click.option(
    "--calls",
    type=click.IntRange(1),
    default=CALLS,
    show_default=True,
    help="Pause a member's build after this many calls.",
)
@passes_option
@click.option("--again", is_flag=True, help="Start afresh, from their present messages.")
@click.pass_obj
def ticl(engine: Engine, guild: str, member: str | None, **options: Any) -> None:
    """Build members' prompts for the ticl method. Run it again to resume."""
    from engine.progress import note, progress_bars
    from engine.store.llm_usage import LlmUsage
    from engine.ticl.building import build_prompts

    with progress_bars() as bars:
        bars.add_task("Building prompts", total=None)
        outcomes = build_prompts(engine, guild, member, report=_show, **options)
    today, cap = LlmUsage(engine.store).today(), engine.settings.llm_daily_tokens
    note(f"Today: {today}, of a cap of {cap:,} tokens.")
    if all(outcome.state == "skipped" for outcome in outcomes):
        raise LikemeError("No prompt was built. The reasons are above.")


def _show(outcome: "Outcome") -> None:
    from engine.ticl.search import best_of

    endings = {
        "built": ".",
        "up to date": ". --again builds it afresh.",
        "paused": f": {outcome.reason}. Run this again to resume.",
        "skipped": f". {outcome.reason}",
    }
    click.echo(f"{outcome.member}: {outcome.state}{endings[outcome.state]}")
    for checkpoint in outcome.checkpoints:
        mistakes = sum(len(example.mistakes) for example in checkpoint.prompt.examples)
        kept = "  (kept)" if checkpoint is best_of(outcome.checkpoints) else ""
        click.echo(
            f"  {checkpoint.step:3} trials, {mistakes:2} failed attempts, "
            f"validation {checkpoint.score:.3f}{kept}"
        )
    if outcome.used.calls:
        click.echo(f"  {outcome.used}")
