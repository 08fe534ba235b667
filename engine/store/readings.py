"""Unfinished passes over members' history, saved after every page so that they resume."""

from dataclasses import dataclass

from pydantic import BaseModel

from engine.store.members import LIVE
from engine.store.ownership import FROM_MEMBER
from engine.store.store import Store


class Cursor(BaseModel):
    """How far one channel or thread has been paged."""

    parent: str | None = None
    newest: int = 0  # its last message, by which unread channels take their turn
    before: int | None = None


class Progress(BaseModel):
    found: int = 0
    before: int | None = None  # how far the search has come
    cursors: dict[str, Cursor] | None = None  # set once search has failed
    unreadable: set[str] = set()


@dataclass
class Reading:
    id: int
    guild: str
    member: str
    generation: int
    joining: bool  # their first, which goes ahead of catching up and is reported to them
    pages: int
    finished: bool
    progress: Progress


class Readings:
    def __init__(self, store: Store) -> None:
        self._store = store

    def start_joining(self, guild: str, member: str) -> None:
        with self._store.transaction() as db:
            sql = f"INSERT OR IGNORE INTO readings (member_id, joining) SELECT id, 1 {FROM_MEMBER}"
            db.execute(sql, (guild, member))

    def start_catching_up(self, guild: str, member: str | None = None) -> None:
        """From the newest message again, for one member or all whose messages are collected."""
        with self._store.transaction() as db:
            db.execute(
                """INSERT OR REPLACE INTO readings (member_id, joining)
                   SELECT id, 0 FROM members JOIN consents ON member_id = id
                   WHERE guild = ? AND purpose = ? AND member = coalesce(?, member)""",
                (guild, LIVE, member),
            )

    def unfinished(self, guild: str, limit: int = -1) -> list[Reading]:
        """In turn: everyone gets their newest page before anyone gets an older one."""
        order = "ORDER BY joining DESC, pages, readings.id LIMIT ?"
        return self._select(f"guild = ? AND NOT finished {order}", guild, limit)

    def joining(self, guild: str, member: str) -> Reading | None:
        found = self._select("guild = ? AND member = ? AND joining", guild, member)
        return found[0] if found else None

    def save(self, reading: Reading) -> None:
        """A member's first reading stays when finished, until they have been told."""
        if reading.finished and not reading.joining:
            self.delete(reading)
            return
        with self._store.transaction() as db:
            db.execute(
                "UPDATE readings SET pages = ?, finished = ?, progress = ? WHERE id = ?",
                (reading.pages, reading.finished, reading.progress.model_dump_json(), reading.id),
            )

    def delete(self, reading: Reading) -> None:
        with self._store.transaction() as db:
            db.execute("DELETE FROM readings WHERE id = ?", (reading.id,))

    def _select(self, condition: str, *values: str | int) -> list[Reading]:
        rows = self._store.query(
            f"""SELECT readings.id, guild, member, generation, joining, pages, finished, progress
                FROM readings JOIN members ON members.id = member_id WHERE {condition}""",
            values,
        )
        return [
            Reading(
                *(row_id, guild, member, generation),
                *(bool(joining), pages, bool(finished), Progress.model_validate_json(progress)),
            )
            for row_id, guild, member, generation, joining, pages, finished, progress in rows
        ]
