"""Style vectors: derived from texts, one each, under the version of the encoder that made them."""

from collections.abc import Mapping
from typing import TYPE_CHECKING

from engine.store.ownership import OF_MEMBER

if TYPE_CHECKING:
    from engine.store.store import Store


class Vectors:
    def __init__(self, store: Store) -> None:
        self._store = store

    def load(self, guild: str, member: str, encoder_version: str) -> dict[int, bytes]:
        """A member's vectors by the id of their text."""
        rows = self._store.query(
            f"SELECT text_id, vector FROM vectors WHERE encoder_version = ? AND {OF_MEMBER}",
            (encoder_version, guild, member),
        )
        return {text_id: self._store.cipher.unseal(vector) for text_id, vector in rows}

    def save(
        self,
        guild: str,
        member: str,
        generation: int,
        encoder_version: str,
        vectors: Mapping[int, bytes],
    ) -> None:
        """Add vectors and drop those of other encoders. Late ones are silently ignored."""
        sealed = [(self._store.cipher.seal(vectors[text]), text) for text in sorted(vectors)]
        with self._store.transaction() as db:
            owner = self._store.members.current(guild, member, generation)
            if owner is None:
                return
            db.execute(
                "DELETE FROM vectors WHERE member_id = ? AND encoder_version != ?",
                (owner.row_id, encoder_version),
            )
            db.executemany(
                """INSERT OR REPLACE INTO vectors (text_id, member_id, encoder_version, vector)
                   SELECT id, member_id, ?, ? FROM texts
                   WHERE id = ? AND member_id = ? AND NOT deleted""",
                [(encoder_version, vector, text, owner.row_id) for vector, text in sealed],
            )
