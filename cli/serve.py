"""Commands that keep running."""

import sys

import click

from engine.app import Engine

# Each is a command of its own, which `likeme run` starts as a process.
PARTS = ("bot", "worker", "admin")
LIKEME = (sys.executable, "-P", "-m", "cli")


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


@click.command(hidden=True)
@click.pass_obj
def migrate(engine: Engine) -> None:
    """Make the database, or bring it up to date, as any command that opens it would."""
    engine.store.close()


@click.command()
def run() -> None:
    """Run the bot, worker and admin, and restart any part that dies. Ctrl+C stops it."""
    import asyncio
    import subprocess

    from engine.logs import start_logging
    from engine.supervisor import NEEDS_SETUP, supervise

    start_logging()
    # A wrong key or a newer database is reported once, here, instead of at every restart.
    # In a child, since a migration's imports would more than double this process's memory.
    if status := subprocess.call([*LIKEME, "migrate"]):
        sys.exit(status)
    if not asyncio.run(supervise({part: [*LIKEME, part] for part in PARTS})):
        sys.exit(NEEDS_SETUP)
