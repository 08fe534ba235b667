"""Following each server: its channels, the bot's return after a gap, and its removal."""

import logging
from asyncio import to_thread
from typing import TYPE_CHECKING

import discord
from discord.ext import commands, tasks

from bot.replies import NETWORK_ERRORS
from bot.sync.channels import survey
from engine.chat.removal import erase_removed_servers, note_removal
from engine.errors import LikemeError
from engine.store.readings import Readings

if TYPE_CHECKING:
    from bot.client import LikemeBot

log = logging.getLogger(__name__)


class ServerWatch(commands.Cog):
    def __init__(self, bot: LikemeBot) -> None:
        self._bot = bot

    async def refresh(self, guild: discord.Guild, *, after_gap: bool = False) -> None:
        """Bring the list of learned channels up to date, and read what that has opened."""
        if guild.unavailable:  # its channels are unknown, not gone
            return
        bot = self._bot
        channels = survey(guild.channels, guild.me)
        opened = await bot.write(bot.collector.update_channels, str(guild.id), channels)
        # A channel that has just been made holds nothing to read.
        opened_channels = (guild.get_channel(int(name)) for name in opened)
        if after_gap or any(map(_has_messages, opened_channels)):
            await bot.write(Readings(bot.engine.store).start_catching_up, str(guild.id))
            bot.history.resume(guild.id)

    # Both follow a new gateway session or an outage. A resumed session replays what was missed.
    @commands.Cog.listener("on_guild_available")
    @commands.Cog.listener("on_guild_join")
    async def catch_up(self, guild: discord.Guild) -> None:
        await self.refresh(guild, after_gap=True)

    @commands.Cog.listener("on_guild_channel_create")
    @commands.Cog.listener("on_guild_channel_update")
    @commands.Cog.listener("on_guild_channel_delete")
    @commands.Cog.listener("on_guild_role_update")
    @commands.Cog.listener("on_guild_role_delete")
    @commands.Cog.listener("on_member_update")  # without the Members intent, only the bot's own
    async def permissions_changed(
        self, changed: discord.abc.GuildChannel | discord.Role | discord.Member, *_: object
    ) -> None:
        await self.refresh(changed.guild)

    @commands.Cog.listener()
    async def on_guild_remove(self, guild: discord.Guild) -> None:
        await self._bot.write(note_removal, self._bot.engine.store, str(guild.id))

    @commands.Cog.listener()
    async def on_ready(self) -> None:
        if not self.upkeep.is_running():
            self.upkeep.start()

    async def cog_unload(self) -> None:
        self.upkeep.cancel()

    @tasks.loop(hours=1)
    async def upkeep(self) -> None:
        bot = self._bot
        try:
            await bot.write(bot.desk.tidy)
            # The cache misses a removal that happened between two gateway sessions.
            present = {str(guild.id) async for guild in bot.fetch_guilds(limit=None)}
            present |= {str(guild.id) for guild in bot.guilds if guild.unavailable}
            await to_thread(erase_removed_servers, bot.engine.store, present)
        except (LikemeError, discord.HTTPException, *NETWORK_ERRORS) as error:
            log.warning("Hourly upkeep failed, and is tried again in an hour: %s", error)
        for guild in bot.guilds:
            bot.history.resume(guild.id)


def _has_messages(channel: object) -> bool:
    return getattr(channel, "last_message_id", None) is not None or isinstance(
        channel, discord.ForumChannel
    )
