"""Servers: the row from which all of a server's data hangs."""

from engine.store.database import Database


class Guilds:
    def __init__(self, store: Database) -> None:
        self._store = store

    def add(self, guild: str) -> None:
        with self._store.transaction() as db:
            db.execute("INSERT OR IGNORE INTO guilds VALUES (?)", (guild,))

    def list(self) -> list[str]:
        """Every server of which anything is stored, with or without members."""
        return [guild for (guild,) in self._store.query("SELECT id FROM guilds ORDER BY id")]
