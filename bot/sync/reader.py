"""One step of reading a server's history: fetch a page, store it, and save the place."""

from asyncio import to_thread
from contextlib import suppress
from typing import TYPE_CHECKING

import discord

from bot.sync.paging import channel_page, list_sources, next_source
from bot.sync.search import Page, search_page
from engine.store.messages import Messages
from engine.store.readings import Reading, Readings
from engine.store.servers import Servers

if TYPE_CHECKING:
    from bot.client import LikemeBot

NEWEST_MESSAGES = 1000
# Bounds the requests spent on a quiet member of a busy server.
MOST_PAGES = 500
UNKNOWN_CHANNEL = 10003
UNKNOWN_MESSAGE = 10008


class Reader:
    def __init__(self, bot: LikemeBot, guild: discord.Guild) -> None:
        self._bot = bot
        self._guild = guild
        self._name = str(guild.id)
        store = bot.engine.store
        self._texts = store.texts
        self._messages = Messages(store)
        self._readings = Readings(store)
        self._servers = Servers(store)

    async def search(self, reading: Reading) -> list[Reading]:
        before = reading.progress.before
        page = await search_page(self._guild, reading.member, before)
        await self._absorb(reading, page, before, channel=None)
        reading.progress.before = page.oldest
        await self._save(reading, exhausted=page.oldest is None)
        return [reading]

    async def switch_to_paging(self, reading: Reading) -> list[Reading]:
        """Everyone who is being caught up switches together, so that they share each page."""
        learned = await self._learned()
        readable = {name for name, can_read in learned.items() if can_read}
        cursors, refused = await list_sources(self._guild, readable)
        switching = [reading]
        if not reading.joining:
            await self._drop_deleted_threads(listed=set(cursors))
            switching = [
                other
                for other in await to_thread(self._readings.unfinished, self._name)
                if not other.joining and other.progress.cursors is None
            ]
        for each in switching:
            each.progress.found = 0  # paging starts from the newest message again
            each.progress.cursors = cursors
            each.progress.unreadable |= refused
            await self._save(each, exhausted=not cursors)
        return switching

    async def page(self, reading: Reading) -> list[Reading]:
        assert reading.progress.cursors
        name = next_source(reading.progress.cursors)
        cursor = reading.progress.cursors[name]
        sharing = [
            other
            for other in await to_thread(self._readings.unfinished, self._name)
            if other.joining == reading.joining
            and (other.progress.cursors or {}).get(name) == cursor
        ]
        page, refused = None, False
        if (await self._learned()).get(cursor.parent or name):
            try:
                page = await channel_page(self._bot, self._guild.id, name, cursor)
            except (discord.Forbidden, discord.NotFound) as error:
                refused = isinstance(error, discord.Forbidden)
        for each in sharing:
            cursors = each.progress.cursors or {}
            if page:
                await self._absorb(each, page, cursor.before, channel=name)
            if page and page.oldest:
                cursors[name].before = page.oldest
            else:
                del cursors[name]
            if refused:
                each.progress.unreadable.add(name)
            await self._save(each, exhausted=not cursors)
        return sharing

    async def _absorb(
        self, reading: Reading, page: Page, before: int | None, channel: str | None
    ) -> None:
        owner = (self._name, reading.member)
        theirs = [text for text in page.texts if text.member == reading.member]
        take = self._bot.collector.take
        reading.progress.found += await self._bot.write(take, *owner, theirs, reading.generation)
        if reading.joining:
            return
        stored = await to_thread(self._messages.between, *owner, page.oldest or 0, before, channel)
        present = {text.message_id for text in theirs}
        missing = [place for place in stored if place.message_id not in present]
        for place in missing[:NEWEST_MESSAGES]:
            if place.channel not in reading.progress.unreadable:
                await self._drop_if_deleted(reading, *place)

    async def _drop_if_deleted(self, reading: Reading, channel: str, message_id: str) -> None:
        """Search can lag or skip, so absence from a page proves nothing until Discord says so."""
        try:
            await self._bot.get_partial_messageable(int(channel)).fetch_message(int(message_id))
        except discord.Forbidden:
            reading.progress.unreadable.add(channel)
        except discord.NotFound as error:
            if error.code == UNKNOWN_MESSAGE:
                await self._bot.write(self._texts.delete, self._name, [message_id])
            elif error.code == UNKNOWN_CHANNEL:
                reading.progress.unreadable.add(channel)
                await self._bot.write(self._texts.remove_channel, self._name, channel, deleted=True)

    async def _drop_deleted_threads(self, listed: set[str]) -> None:
        for thread in await to_thread(self._messages.threads, self._name) - listed:
            with suppress(discord.Forbidden):
                try:
                    await self._bot.fetch_channel(int(thread))
                except discord.NotFound:
                    remove = self._texts.remove_channel
                    await self._bot.write(remove, self._name, thread, deleted=True)

    async def _save(self, reading: Reading, exhausted: bool) -> None:
        reading.pages += 1
        reading.finished = (
            exhausted or reading.progress.found >= NEWEST_MESSAGES or reading.pages >= MOST_PAGES
        )
        if reading.finished:
            # Discord answers for such a channel with an empty history, not with an error.
            learned = await self._learned()
            reading.progress.unreadable |= {name for name in learned if not learned[name]}
            await to_thread(self._bot.engine.profiles.embed, self._name, reading.member)
        await self._bot.write(self._readings.save, reading)

    async def _learned(self) -> dict[str, bool]:
        return await to_thread(self._servers.learned_channels, self._name)
