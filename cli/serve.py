"""Commands that keep running."""

import sys

import click

from engine.app import Engine

# Each is a command of its own, which `likeme run` starts as a process.
PARTS = ("bot", "worker", "admin")


@click.command()
@click.pass_obj
def bot(engine: Engine) -> None:
    """Run the Discord bot alone."""
    import discord

    from bot.application import SetupError
    from bot.serve import serve
    from engine.heartbeat import beating
    from engine.insight.metering import MeteredRewriter
    from engine.logs import start_logging
    from engine.supervisor import NEEDS_SETUP

    start_logging(discord.HTTPException, discord.ConnectionClosed)
    engine.rewriter = metered = MeteredRewriter(engine.settings, engine.profiles)
    try:
        with beating(engine.store.home, "bot", metered.save):
            serve(engine)
    except SetupError as error:
        click.ClickException(str(error)).show()
        sys.exit(NEEDS_SETUP)


@click.command()
@click.pass_obj
def worker(engine: Engine) -> None:
    """Run jobs and the nightly schedule alone."""
    import asyncio

    from engine.heartbeat import beating
    from engine.jobs.schedule import work
    from engine.logs import start_logging

    start_logging()
    with beating(engine.store.home, "worker"):
        asyncio.run(work(engine))


@click.command()
@click.pass_obj
def run(engine: Engine) -> None:
    """Run the bot, worker and admin, and restart any part that dies. Ctrl+C stops it."""
    import asyncio

    from engine.logs import start_logging
    from engine.supervisor import NEEDS_SETUP, supervise

    start_logging()
    # A wrong key or a newer database is reported once, here, instead of at every restart.
    engine.store.close()
    commands = {part: [sys.executable, "-P", "-m", "cli", part] for part in PARTS}
    if not asyncio.run(supervise(commands)):
        sys.exit(NEEDS_SETUP)
