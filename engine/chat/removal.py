"""Erasing the data of servers that have removed the bot."""

import logging
import time
from collections.abc import Collection

from engine.chat.records import Records

GRACE_DAYS = 7

log = logging.getLogger(__name__)


def erase_removed_servers(records: Records, present: Collection[str]) -> None:
    """Start the grace period of each server that is not `present`, and erase those past it."""
    for guild, removed_at in records.servers.removal_times().items():
        if guild in present:
            if removed_at is not None:
                records.servers.mark_present(guild)
        elif removed_at is None:
            note_removal(records, guild)
        elif time.time() - removed_at >= GRACE_DAYS * 24 * 60 * 60:
            records.store.erasure.remove_guild(guild)
            log.warning("Erased the data of server %s, which removed the bot.", guild)


def note_removal(records: Records, guild: str) -> None:
    records.servers.mark_removed(guild)
    log.warning(
        "The bot is no longer in server %s. Its data is erased in %d days, unless the bot is "
        "invited back.",
        guild,
        GRACE_DAYS,
    )
