"""Words and emoji that a member's rewrites must not bring in."""

import json
from collections.abc import Iterable

from engine.errors import LikemeError
from engine.store.ownership import FROM_MEMBER, OF_MEMBER
from engine.store.store import Store

MOST_WORDS = 100


class AvoidedWords:
    def __init__(self, store: Store) -> None:
        self._store = store

    def of(self, guild: str, member: str) -> frozenset[str]:
        sql = f"SELECT words FROM avoided_words WHERE {OF_MEMBER}"
        rows = self._store.query(sql, (guild, member))
        return frozenset(json.loads(self._store.cipher.decrypt(rows[0][0])) if rows else ())

    def change(self, guild: str, member: str, words: Iterable[str], avoid: bool) -> frozenset[str]:
        """Add or remove words, whatever their case. Returns the whole list."""
        given = {word.casefold(): word for word in words}
        with self._store.transaction() as db:
            result = {word for word in self.of(guild, member) if word.casefold() not in given}
            if avoid:
                result.update(given.values())
            if len(result) > MOST_WORDS:
                raise LikemeError(
                    f"That would make {len(result)} words to avoid, and the limit is "
                    f"{MOST_WORDS}. Remove some first."
                )
            db.execute(
                f"INSERT OR REPLACE INTO avoided_words SELECT id, ? {FROM_MEMBER}",
                (self._store.cipher.encrypt(json.dumps(sorted(result))), guild, member),
            )
        return frozenset(result)
