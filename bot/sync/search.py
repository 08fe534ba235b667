"""Reading a member's messages through Discord's search, which discord.py does not wrap."""

from dataclasses import dataclass
from typing import Any

import discord
from discord.http import Route

from bot.sync.messages import public_writing
from engine.store import NewText

PAGE_SIZE = 25
INDEX_NOT_READY = 110000
MOST_EMPTY_PAGES = 8


class IndexingError(Exception):
    def __init__(self, retry_after: float) -> None:
        self.retry_after = retry_after


class NoSearchError(Exception):
    """Search cannot give the rest of this history, so the channels must be paged."""


@dataclass
class Page:
    texts: list[NewText]
    oldest: int | None  # None past the end


async def search_page(guild: discord.Guild, member: str, before: int | None) -> Page:
    """The member's newest messages before one, from every channel that the bot can read."""
    # Search may leave hits out, so neither a short page nor an empty one need be the last.
    for offset in range(0, MOST_EMPTY_PAGES * PAGE_SIZE, PAGE_SIZE):
        found = await _search(guild, member, before, offset)
        hits = [
            hit
            for group in found["messages"]
            for hit in group
            if before is None or int(hit["id"]) < before
        ]
        if hits:
            return _page(guild, hits, found.get("threads") or [])
        if found["doing_deep_historical_index"]:
            break
        if offset + PAGE_SIZE >= found["total_results"]:
            return Page([], None)
    raise NoSearchError


async def _search(guild: discord.Guild, member: str, before: int | None, offset: int) -> Any:
    query = {
        "author_id": member,
        "sort_by": "timestamp",
        "sort_order": "desc",
        "limit": PAGE_SIZE,
        "offset": offset,
        "include_nsfw": "true",  # a manager may have added such a channel
    }
    if before is not None:
        query["max_id"] = before  # `offset` alone stops at 9,975, and shifts as people write
    route = Route("GET", "/guilds/{guild_id}/messages/search", guild_id=guild.id)
    try:
        found = await guild._state.http.request(route, params=query)
    except discord.HTTPException as error:
        if error.status == 429:
            raise
        raise NoSearchError from error
    if found.get("code") == INDEX_NOT_READY:  # a 202, which discord.py takes for success
        raise IndexingError(found["retry_after"])
    return found


def _page(guild: discord.Guild, hits: list[Any], threads: list[Any]) -> Page:
    state = guild._state
    # Archived threads are not in the cache, so search sends along those that it hit.
    archived = {data["id"]: discord.Thread(guild=guild, state=state, data=data) for data in threads}
    texts = []
    for hit in hits:
        channel = guild.get_channel_or_thread(int(hit["channel_id"]))
        channel = channel or archived.get(hit["channel_id"])
        if isinstance(channel, discord.TextChannel | discord.Thread) and (
            text := public_writing(discord.Message(state=state, channel=channel, data=hit))
        ):
            texts.append(text)
    return Page(texts, min(int(hit["id"]) for hit in hits))
