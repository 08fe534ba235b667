"""Stored texts by their place on Discord, for comparing them with what is there now."""

from typing import NamedTuple

from engine.store.ownership import IN_GUILD, OF_MEMBER
from engine.store.store import Store

_IN_LEARNED_CHANNEL = """NOT deleted AND coalesce(parent_channel, channel)
    IN (SELECT channel FROM learned_channels WHERE guild = ? AND readable)"""


class Place(NamedTuple):
    channel: str
    message_id: str


class Messages:
    def __init__(self, store: Store) -> None:
        self._store = store

    def text(self, guild: str, member: str, message_id: str) -> str | None:
        rows = self._store.query(
            f"SELECT body FROM texts WHERE {OF_MEMBER} AND message_id = ? AND NOT deleted",
            (guild, member, message_id),
        )
        return self._store.cipher.decrypt(rows[0][0]) if rows else None

    def between(
        self, guild: str, member: str, after: int, before: int | None, channel: str | None
    ) -> list[Place]:
        """Newest first, and only from channels that the bot can look into."""
        rows = self._store.query(
            f"""SELECT channel, message_id FROM (
                    SELECT channel, message_id, CAST(message_id AS INTEGER) AS number FROM texts
                    WHERE {OF_MEMBER} AND {_IN_LEARNED_CHANNEL} AND channel = coalesce(?, channel)
                ) WHERE number > ? AND number < coalesce(?, number + 1)
                    AND CAST(number AS TEXT) = message_id ORDER BY number DESC""",
            (guild, member, guild, channel, after, before),
        )
        return [Place(*row) for row in rows]

    def threads(self, guild: str) -> set[str]:
        rows = self._store.query(
            f"""SELECT DISTINCT channel FROM texts WHERE parent_channel IS NOT NULL
                AND {IN_GUILD} AND {_IN_LEARNED_CHANNEL}""",
            (guild, guild),
        )
        return {thread for (thread,) in rows}
