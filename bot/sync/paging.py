"""Reading history channel by channel, where search is not to be had."""

from collections.abc import Collection

import discord

from bot.sync.messages import opens_post, writing
from bot.sync.search import Page
from engine.store.readings import Cursor

PAGE_SIZE = 100
ARCHIVED_THREADS_A_CHANNEL = 100


async def list_sources(
    guild: discord.Guild, readable: Collection[str]
) -> tuple[dict[str, Cursor], set[str]]:
    """Every channel and public thread to page, and the channels that Discord refused."""
    cursors, refused = {}, set()
    threads = await guild.active_threads()
    channels: list[discord.TextChannel | discord.ForumChannel]
    channels = [*guild.text_channels, *guild.forums]
    for channel in channels:
        if str(channel.id) not in readable:
            continue
        if isinstance(channel, discord.TextChannel):  # a forum holds only threads
            cursors[str(channel.id)] = Cursor(newest=channel.last_message_id or 0)
        try:
            threads += [t async for t in channel.archived_threads(limit=ARCHIVED_THREADS_A_CHANNEL)]
        except discord.Forbidden, discord.NotFound:
            refused.add(str(channel.id))
    for thread in threads:
        if str(thread.parent_id) in readable and not thread.is_private():
            newest = thread.last_message_id or thread.id
            cursors[str(thread.id)] = Cursor(parent=str(thread.parent_id), newest=newest)
    return cursors, refused


def next_source(cursors: dict[str, Cursor]) -> str:
    """The one whose unread messages are the newest."""
    return max(cursors, key=lambda name: cursors[name].before or cursors[name].newest)


async def channel_page(client: discord.Client, guild_id: int, name: str, cursor: Cursor) -> Page:
    """Everyone's messages: history has no filter by author."""
    channel = client.get_partial_messageable(int(name), guild_id=guild_id)
    before = discord.Object(cursor.before) if cursor.before else None
    messages = [message async for message in channel.history(limit=PAGE_SIZE, before=before)]
    title = None
    if cursor.parent and any(map(opens_post, messages)):
        thread = client.get_channel(channel.id) or await client.fetch_channel(channel.id)
        title = thread.name if isinstance(thread, discord.Thread) else None
    texts = [text for message in messages if (text := writing(message, cursor.parent, title))]
    return Page(texts, messages[-1].id if len(messages) == PAGE_SIZE else None)
