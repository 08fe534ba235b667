"""`likeme train`."""

from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING, Any, get_args

import click

from cli.data import guild_option
from cli.jobs import follow, require_server
from engine.app import Engine
from engine.errors import LikemeError
from engine.ticl.recipes import CALLS, Recipe
from engine.training.recipes import DETECTOR, Preset, Stages

if TYPE_CHECKING:
    from engine.ticl.building import Outcome

passes_option = click.option(
    "--passes",
    type=click.IntRange(1),
    default=Recipe.passes,
    show_default=True,
    help="How often each example is tried.",
)
articles_option = click.option(
    "--articles",
    type=click.Path(exists=True, dir_okay=False, resolve_path=True, path_type=Path),
    multiple=True,
    help="JSON Lines of titled articles, beside the server's own titles. It may be repeated.",
)
detector_option = click.option(
    "--detector",
    default=DETECTOR,
    help='Another classifier with a label "Real", by name or folder.',
)


@click.group()
def train() -> None:
    """Learn more from a server's texts."""


def tuning_options(paper: str) -> Callable[[Callable[..., None]], Callable[..., None]]:
    def decorate(command: Callable[..., None]) -> Callable[..., None]:
        for option in (
            click.pass_obj,
            click.option("--background", is_flag=True, help="Leave the job to `likeme worker`."),
            click.option(
                "--base", help="Another Flan-T5, by name or folder. Default: LIKEME_TRAIN_MODEL."
            ),
            click.option(
                "--preset",
                type=click.Choice(get_args(Preset)),
                default="lora",
                show_default=True,
                help=paper,
            ),
            click.option(
                "--minutes",
                type=click.FloatRange(0, min_open=True),
                help="Train for at most this long. Default: LIKEME_TRAIN_MINUTES.",
            ),
            guild_option,
        ):
            command = option(command)
        return command

    return decorate


@train.command()
@tuning_options("paper trains every weight for 20 epochs, and wants a GPU.")
def restyle(engine: Engine, **options: Any) -> None:
    """Fine-tune Flan-T5 for a server. The result serves only if it beats the live model."""
    _run_job(engine, **options)


@train.command()
@click.option(
    "--stages",
    type=click.Choice(get_args(Stages)),
    default="both",
    show_default=True,
    help="ppo alone goes on from the live model.",
)
@articles_option
@detector_option
@tuning_options("paper rewards the detector's verdict alone.")
def headline(
    engine: Engine, stages: Stages, articles: tuple[Path, ...], detector: str, **options: Any
) -> None:
    """Tune a server's headlines, supervised and by PPO. The result serves only if it is better."""
    details = {"stages": stages, "articles": list(map(str, articles)), "detector": detector}
    _run_job(engine, task="headline", details=details, **options)


def _run_job(engine: Engine, guild: str, background: bool, **options: Any) -> None:
    from engine.store.jobs import Jobs, Options

    require_server(engine, guild)
    number = Jobs(engine.store).add(guild, Options(**options))
    if background:
        click.echo(f"Job {number} is queued for the worker. Watch it with `likeme jobs {number}`.")
        return
    (job,) = follow(engine, [number])
    if job.state != "done":
        raise LikemeError(job.result)
    click.echo(job.result)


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


def _show(outcome: Outcome) -> None:
    from engine.ticl.search import best_of

    endings = {
        "built": ".",
        "up to date": ". --again builds it afresh.",
        "paused": f": {outcome.reason}. Run this again to resume.",
        "skipped": f". {outcome.reason}",
    }
    whose = outcome.member + ", headlines" * (outcome.task == "headline")
    click.echo(f"{whose}: {outcome.state}{endings[outcome.state]}")
    for checkpoint in outcome.checkpoints:
        mistakes = sum(len(example.mistakes) for example in checkpoint.prompt.examples)
        kept = "  (kept)" if checkpoint is best_of(outcome.checkpoints) else ""
        click.echo(
            f"  {checkpoint.step:3} trials, {mistakes:2} failed attempts, "
            f"validation {checkpoint.score:.3f}{kept}"
        )
    if outcome.used.calls:
        click.echo(f"  {outcome.used}")
