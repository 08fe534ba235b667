"""Working through the saved readings, one request at a time in each server."""

import asyncio
import logging
from asyncio import to_thread
from collections.abc import AsyncIterator
from typing import TYPE_CHECKING

import discord

from bot.replies import NETWORK_ERRORS
from bot.sync.reader import Reader
from bot.sync.search import IndexingError, NoSearchError
from engine.store.readings import Reading, Readings

if TYPE_CHECKING:
    from bot.client import LikemeBot

FIRST_RETRY_SECONDS = 1
LONGEST_RETRY_SECONDS = 300
# A member is waiting, and paging needs no index.
INDEX_PATIENCE_SECONDS = 10

INDEXING = "Discord is still indexing this server, so this takes a little longer."
UNREACHABLE = "Discord is not answering at the moment. I keep trying, and nothing is lost."
STOPPED = "I had to stop for now. I will carry on by myself, and nothing is lost."

log = logging.getLogger(__name__)


class History:
    def __init__(self, bot: LikemeBot) -> None:
        self._bot = bot
        self._readings = Readings(bot.engine.store)
        self._workers: dict[str, asyncio.Task[None]] = {}
        self._has_news: set[str] = set()
        self._followers: dict[tuple[str, str], asyncio.Event] = {}
        self.hold_ups: dict[str, str] = {}  # by server, in words for a waiting member

    def resume(self, guild_id: int) -> None:
        """Work on the server's unfinished readings, if it has any."""
        guild = str(guild_id)
        if self._bot.intents.message_content:
            self._has_news.add(guild)
            if guild not in self._workers:
                self.hold_ups.pop(guild, None)
                self._workers[guild] = asyncio.create_task(self._work(guild))

    async def stop(self) -> None:
        workers = list(self._workers.values())
        for worker in workers:
            worker.cancel()
        await asyncio.gather(*workers, return_exceptions=True)

    async def follow(self, guild: str, member: str) -> AsyncIterator[Reading]:
        """A member's first reading, now and at each change, for as long as it is worked on."""
        while self._bot.intents.message_content:
            active = guild in self._workers
            changed = (
                self._followers.setdefault((guild, member), asyncio.Event()) if active else None
            )
            reading = await to_thread(self._readings.joining, guild, member)
            if reading is None:
                return
            yield reading
            if reading.finished or changed is None:
                return
            await changed.wait()

    async def _work(self, guild: str) -> None:
        try:
            while guild in self._has_news:
                self._has_news.remove(guild)
                await self._read_all(guild)
        except Exception:
            log.exception("Reading server %s failed. It is tried again within the hour.", guild)
            self.hold_ups[guild] = STOPPED
        finally:
            del self._workers[guild]
            self._wake(guild)

    async def _read_all(self, guild: str) -> None:
        retry_seconds = FIRST_RETRY_SECONDS
        while due := await to_thread(self._readings.unfinished, guild, 1):
            server = self._bot.get_guild(int(guild))
            if server is None or server.unavailable:  # its return resumes the work
                self.hold_ups[guild] = UNREACHABLE
                return
            try:
                advanced = await self._step(Reader(self._bot, server), due[0])
            except (discord.HTTPException, *NETWORK_ERRORS) as error:
                log.warning("Reading server %s is held up: %s", guild, error)
                await self._hold_up(guild, UNREACHABLE, retry_seconds)
                retry_seconds = min(2 * retry_seconds, LONGEST_RETRY_SECONDS)
            else:
                retry_seconds = FIRST_RETRY_SECONDS
                self.hold_ups.pop(guild, None)
                self._wake(guild, {reading.member for reading in advanced})
                await self._bot.queue.give_way()

    async def _step(self, reader: Reader, reading: Reading) -> list[Reading]:
        if reading.progress.cursors is not None:
            return await reader.page(reading)
        waited = 0.0
        while True:
            try:
                return await reader.search(reading)
            except IndexingError as indexing:
                seconds = max(indexing.retry_after, FIRST_RETRY_SECONDS)
                waited += seconds
                if waited > INDEX_PATIENCE_SECONDS:
                    break
                await self._hold_up(reading.guild, INDEXING, seconds)
            except NoSearchError:
                break
        return await reader.switch_to_paging(reading)

    async def _hold_up(self, guild: str, reason: str, seconds: float) -> None:
        self.hold_ups[guild] = reason
        self._wake(guild)
        await asyncio.sleep(seconds)

    def _wake(self, guild: str, members: set[str] | None = None) -> None:
        for key in list(self._followers):
            if key[0] == guild and (members is None or key[1] in members):
                self._followers.pop(key).set()
