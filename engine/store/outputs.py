"""Keyed hashes of rewrites, by which the bot knows its own words after a draft has expired."""

from collections.abc import Iterable

from engine.store.ownership import FROM_MEMBER, OF_MEMBER
from engine.store.store import Store


class Outputs:
    def __init__(self, store: Store) -> None:
        self._store = store

    def add(self, guild: str, member: str, texts: Iterable[str]) -> None:
        with self._store.transaction() as db:
            db.executemany(
                f"INSERT OR IGNORE INTO outputs SELECT id, ? {FROM_MEMBER}",
                [(self._digest(guild, member, text), guild, member) for text in texts],
            )

    def has(self, guild: str, member: str, text: str) -> bool:
        sql = f"SELECT 1 FROM outputs WHERE {OF_MEMBER} AND digest = ?"
        return bool(self._store.query(sql, (guild, member, self._digest(guild, member, text))))

    def _digest(self, guild: str, member: str, text: str) -> bytes:
        return self._store.cipher.digest("output", guild, member, text)
