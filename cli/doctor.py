"""`likeme doctor`."""

import sys
from collections.abc import AsyncIterator
from typing import TYPE_CHECKING

import click

from engine.app import Engine
from engine.errors import LikemeError

if TYPE_CHECKING:
    from bot.diagnosis import Finding

COLOURS = {"ok": "green", "warning": "yellow", "problem": "red"}


@click.command()
@click.pass_obj
def doctor(engine: Engine) -> None:
    """Check the data, models, GPU, token, intent and permissions, and say how to fix each."""
    import asyncio

    if not asyncio.run(_report(engine)):
        sys.exit(1)


async def _report(engine: Engine) -> bool:
    healthy = True
    async for level, text in _findings(engine):
        click.echo(f"{click.style(level.ljust(7), fg=COLOURS[level])}  {text}")
        healthy &= level != "problem"
    return healthy


async def _findings(engine: Engine) -> AsyncIterator[Finding]:
    from bot.diagnosis import Finding, diagnose
    from engine.device import gpu_problem
    from engine.models import missing, names, serving_models
    from engine.store.servers import Servers

    settings, servers = engine.settings, None
    try:
        servers = Servers(engine.store)
        yield Finding("ok", f"The data in {settings.home} opens with the key {settings.key_file}.")
    except LikemeError as error:
        yield Finding("problem", str(error))

    if wanted := missing(serving_models(settings), settings.cache):
        yield Finding(
            "warning",
            f"Not downloaded yet: {names(wanted)}. `likeme demo` or the bot's first start "
            "gets them, which needs a connection to huggingface.co.",
        )
    else:
        yield Finding("ok", "The models are ready.")

    if settings.device != "cpu" and (problem := gpu_problem()):
        yield Finding("problem" if settings.device == "cuda" else "warning", problem)

    try:
        async for finding in diagnose(settings, servers):
            yield finding
    except LikemeError as error:
        yield Finding("problem", str(error))
