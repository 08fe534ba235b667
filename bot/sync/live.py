"""Messages as they are sent, edited and deleted.

The raw events are used because the others fire only for cached messages. Each listener asks for
its write before it awaits anything else, which keeps the writes in the gateway's order.
"""

from collections.abc import Iterable
from typing import TYPE_CHECKING

import discord
from discord.ext import commands

from bot.rewrite_queue import RateLimit
from bot.rewrites.mention import REPLIES_A_MINUTE, addressed_text, offer_button
from bot.sync.messages import is_typed, public_writing
from engine.store.messages import Messages

if TYPE_CHECKING:
    from bot.client import LikemeBot


class LiveMessages(commands.Cog):
    def __init__(self, bot: LikemeBot) -> None:
        self._bot = bot
        self._texts = bot.engine.store.texts
        self._mention_limit = RateLimit(REPLIES_A_MINUTE)

    @commands.Cog.listener()
    async def on_message(self, message: discord.Message) -> None:
        if is_typed(message) and addressed_text(message) is not None:
            await offer_button(message, self._mention_limit)
        else:
            await self._take(message)

    @commands.Cog.listener()
    async def on_raw_message_edit(self, event: discord.RawMessageUpdateEvent) -> None:
        message = event.message
        # Without the intent every message looks emptied.
        if not self._bot.intents.message_content or not is_typed(message):
            return
        if message.content and addressed_text(message) is None:
            await self._take(message)
        elif message.edited_at and event.guild_id:
            await self._bot.write(self._drop_if_stored, str(event.guild_id), message)

    @commands.Cog.listener()
    async def on_raw_message_delete(self, event: discord.RawMessageDeleteEvent) -> None:
        await self._delete(event.guild_id, [event.message_id])

    @commands.Cog.listener()
    async def on_raw_bulk_message_delete(self, event: discord.RawBulkMessageDeleteEvent) -> None:
        await self._delete(event.guild_id, event.message_ids)

    @commands.Cog.listener()
    async def on_raw_thread_update(self, event: discord.RawThreadUpdateEvent) -> None:
        post = str(event.guild_id), str(event.thread_id)
        await self._bot.write(self._texts.retitle, *post, event.data["name"])

    @commands.Cog.listener()
    async def on_raw_thread_delete(self, event: discord.RawThreadDeleteEvent) -> None:
        await self._remove_channel(event.guild_id, event.thread_id)

    @commands.Cog.listener()
    async def on_guild_channel_delete(self, channel: discord.abc.GuildChannel) -> None:
        await self._remove_channel(channel.guild.id, channel.id)

    async def _take(self, message: discord.Message) -> None:
        if message.guild and self._bot.intents.message_content:
            text = public_writing(message)
            if text:
                take = self._bot.collector.take
                await self._bot.write(take, str(message.guild.id), text.member, [text])

    def _drop_if_stored(self, guild: str, message: discord.Message) -> None:
        if Messages(self._bot.engine.store).text(guild, str(message.author.id), str(message.id)):
            self._texts.delete(guild, [str(message.id)])

    async def _delete(self, guild_id: int | None, message_ids: Iterable[int]) -> None:
        if guild_id:
            await self._bot.write(self._texts.delete, str(guild_id), map(str, message_ids))

    async def _remove_channel(self, guild_id: int, channel_id: int) -> None:
        remove = self._texts.remove_channel
        await self._bot.write(remove, str(guild_id), str(channel_id), deleted=True)
