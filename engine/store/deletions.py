"""Markers of what was deleted on Discord, so that an old export cannot bring it back."""

import sqlite3
from collections.abc import Iterable

from engine.store.cipher import Cipher
from engine.store.identity import KnownBy, moment_of
from engine.store.records import Origin


class Deletions:
    """One server's markers, within one transaction."""

    def __init__(self, db: sqlite3.Connection, cipher: Cipher, guild: str) -> None:
        self._db = db
        self._cipher = cipher
        self._guild = guild
        self._any = db.execute("SELECT 1 FROM deletions WHERE guild = ?", (guild,)).fetchone()

    def mark_message(self, message_id: str) -> None:
        self._mark([("message", message_id), ("moment", moment_of(message_id))])

    def mark_channel(self, channel: str) -> None:
        self._mark([("channel", channel)])

    def cover(
        self,
        known_by: int,
        origin: str,
        message_id: str | None,
        sent_at: int | None,
        *channels: str | None,
    ) -> bool:
        if not self._any:
            return False
        from_exporter_csv = known_by == KnownBy.TIME and origin == Origin.DISCORD_API
        markers = self._markers(
            [
                ("message", message_id),
                ("moment", sent_at if from_exporter_csv else None),
                *(("channel", channel) for channel in channels),
            ]
        )
        sql = "SELECT 1 FROM deletions WHERE guild = ? AND marker = ?"
        return any(self._db.execute(sql, (self._guild, marker)).fetchone() for marker in markers)

    def _mark(self, names: Iterable[tuple[str, object]]) -> None:
        # Nothing at all is stored of a server that nobody has joined or set up.
        self._db.executemany(
            "INSERT OR IGNORE INTO deletions SELECT id, ? FROM guilds WHERE id = ?",
            [(marker, self._guild) for marker in self._markers(names)],
        )

    def _markers(self, names: Iterable[tuple[str, object]]) -> list[bytes]:
        return [self._cipher.digest(kind, str(name)) for kind, name in names if name is not None]
