"""Erasing the data of servers that have removed the bot."""

import logging
import time
from collections.abc import Collection

from engine.store import Store
from engine.store.servers import Servers

GRACE_DAYS = 7

log = logging.getLogger(__name__)


def erase_removed_servers(store: Store, present: Collection[str]) -> None:
    """Start the grace period of each server that is not `present`, and erase those past it."""
    for guild, removed_at in Servers(store).removal_times().items():
        if guild in present:
            if removed_at is not None:
                Servers(store).mark_present(guild)
        elif removed_at is None:
            note_removal(store, guild)
        elif time.time() - removed_at >= GRACE_DAYS * 24 * 60 * 60:
            store.erasure.remove_guild(guild)
            log.warning("Erased the data of server %s, which removed the bot.", guild)


def note_removal(store: Store, guild: str) -> None:
    Servers(store).mark_removed(guild)
    log.warning(
        "The bot is no longer in server %s. Its data is erased in %d days, unless the bot is "
        "invited back.",
        guild,
        GRACE_DAYS,
    )
