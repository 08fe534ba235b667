"""The life of the bot's process, from checking the token to a clean stop."""

import asyncio
import logging
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress

import discord
from filelock import FileLock, Timeout

from bot.application import (
    NO_INTENT,
    SetupError,
    explained_failures,
    has_message_content,
    invite_link,
    logged_in,
    token,
)
from bot.client import LikemeBot
from engine.app import Engine
from engine.models import prepare_together, serving_models
from engine.stopping import stop_event

# Rewrites take up to eight; the rest keep short reads from queueing behind them.
THREADS = 16
FINISHING_SECONDS = 10

log = logging.getLogger(__name__)


def serve(engine: Engine) -> None:
    application = asyncio.run(_look_up(engine))
    log.info("Invite the bot to a server: %s", invite_link(application))
    message_content = has_message_content(application)
    if not message_content:
        log.warning(NO_INTENT)
    try:
        only_bot = FileLock(engine.store.home / "bot.lock").acquire(timeout=0)
    except Timeout as error:
        raise SetupError(
            f"Another bot is already running on {engine.store.home}. Stop that one first."
        ) from error
    with only_bot:
        # All first, so that none is in memory while another is converted.
        prepare_together(serving_models(engine.settings), engine.settings.cache)
        engine.rewriter.warm()
        engine.rewriter.warm("headline")
        try:
            asyncio.run(_run(engine, message_content))
        except discord.PrivilegedIntentsRequired:  # switched off since it was looked up
            log.warning(NO_INTENT)
            asyncio.run(_run(engine, message_content=False))


async def _look_up(engine: Engine) -> discord.AppInfo:
    async with logged_in(engine.settings) as (_, application):
        return application


async def _run(engine: Engine, message_content: bool) -> None:
    asyncio.get_running_loop().set_default_executor(ThreadPoolExecutor(THREADS))
    async with explained_failures(), LikemeBot(engine, message_content=message_content) as bot:
        with stop_event() as stop:
            running = asyncio.create_task(bot.start(token(engine.settings)))
            running.add_done_callback(lambda _: stop.set())
            await stop.wait()
            if not running.done():
                log.info("Stopping.")
                await _finish_rewrites(bot)
                running.cancel()
            with suppress(asyncio.CancelledError):
                await running


async def _finish_rewrites(bot: LikemeBot) -> None:
    """What is not done in time stays in the store, and is offered to its member later."""
    await bot.history.stop()
    with suppress(TimeoutError):
        async with asyncio.timeout(FINISHING_SECONDS):
            while bot.attending:  # noqa: ASYNC110
                await asyncio.sleep(0.1)
