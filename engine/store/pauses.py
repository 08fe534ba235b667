"""When a member had collection paused, so that catching up never reads those stretches."""

from engine.store.ownership import FROM_MEMBER, OF_MEMBER
from engine.store.store import Store

_NO_END = 2**63


class Pauses:
    def __init__(self, store: Store) -> None:
        self._store = store

    def set(self, guild: str, member: str, paused: bool, moment: int) -> None:
        """`moment` is a Discord id, so it compares with messages whatever this clock says."""
        with self._store.transaction() as db:
            db.execute(
                f"UPDATE pauses SET finish = ? WHERE {OF_MEMBER} AND finish IS NULL",
                (moment, guild, member),
            )
            if paused:
                sql = f"INSERT INTO pauses SELECT id, ?, NULL {FROM_MEMBER}"
                db.execute(sql, (moment, guild, member))
            self._store.members.set_paused(guild, member, paused)

    def of(self, guild: str, member: str) -> list[range]:
        sql = f"SELECT start, finish FROM pauses WHERE {OF_MEMBER}"
        return [
            range(start, finish or _NO_END)
            for start, finish in self._store.query(sql, (guild, member))
        ]
