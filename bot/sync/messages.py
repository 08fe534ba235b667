"""Which of Discord's messages are a member's own writing."""

import discord

from bot.rewrites.mention import addressed_text
from engine.store import NewText, Origin

_TYPED = (discord.MessageType.default, discord.MessageType.reply)


def is_typed(message: discord.Message) -> bool:
    by_person = not (message.author.bot or message.author.system or message.webhook_id)
    return by_person and message.type in _TYPED and not message.message_snapshots


def opens_post(message: discord.Message) -> bool:
    """A forum post is a thread whose first message has the thread's own id."""
    return message.id == message.channel.id


def writing(
    message: discord.Message, parent: str | None, thread_name: str | None = None
) -> NewText | None:
    """`parent` is the channel of the thread that it is in. A draft for the bot is not style."""
    if not is_typed(message) or not message.content or addressed_text(message) is not None:
        return None
    return NewText(
        member=str(message.author.id),
        text=message.content,
        origin=Origin.DISCORD_API,
        message_id=str(message.id),
        time=message.created_at,
        channel=str(message.channel.id),
        parent_channel=parent,
        title=thread_name if opens_post(message) else None,
    )


def public_writing(message: discord.Message) -> NewText | None:
    """None in a private thread, and in a channel of which too little is known to tell."""
    channel = message.channel
    if isinstance(channel, discord.Thread) and not channel.is_private():
        return writing(message, str(channel.parent_id), channel.name)
    return writing(message, None) if isinstance(channel, discord.TextChannel) else None
