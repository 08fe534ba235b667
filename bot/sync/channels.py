"""What Discord's permissions mean for learning and speaking."""

from collections.abc import Iterable

import discord

from engine.chat.collector import Channel


def survey(channels: Iterable[discord.abc.GuildChannel], me: discord.Member) -> dict[str, Channel]:
    """Every channel that could be learned from."""
    return {
        str(channel.id): Channel(
            is_open=_can_read(channel.permissions_for(me.guild.default_role))
            and not channel.is_nsfw(),
            readable=_can_read(channel.permissions_for(me)),
        )
        for channel in channels
        if isinstance(channel, discord.TextChannel | discord.ForumChannel)
    }


def can_speak(rights: discord.Permissions, in_thread: bool) -> bool:
    sends = rights.send_messages_in_threads if in_thread else rights.send_messages
    return rights.view_channel and sends


def _can_read(rights: discord.Permissions) -> bool:
    return rights.view_channel and rights.read_message_history
