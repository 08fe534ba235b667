"""When the nightly run has been started. What it did is in its jobs."""

import time
from datetime import date
from typing import NamedTuple

from engine.store.store import Store


class Night(NamedTuple):
    id: int
    started_at: float


class Nights:
    def __init__(self, store: Store) -> None:
        self._store = store

    def add(self, day: date | None) -> Night:
        """`day` is None for a run started by hand."""
        with self._store.transaction() as db:
            sql = "INSERT INTO nights (date, started_at) VALUES (?, ?) RETURNING id, started_at"
            return Night(*db.execute(sql, (day and day.isoformat(), time.time())).fetchall()[0])

    def last_day(self) -> date | None:
        [(day,)] = self._store.query("SELECT max(date) FROM nights")
        return date.fromisoformat(day) if day else None

    def latest_with_jobs(self) -> Night | None:
        sql = "SELECT id, started_at FROM nights WHERE id = (SELECT max(night) FROM jobs)"
        return next((Night(*row) for row in self._store.query(sql)), None)

    def days(self) -> set[date]:
        rows = self._store.query("SELECT date FROM nights WHERE date IS NOT NULL")
        return {date.fromisoformat(day) for (day,) in rows}

    def get(self, number: int) -> Night:
        sql = "SELECT id, started_at FROM nights WHERE id = ?"
        return Night(*self._store.query(sql, (number,))[0])

    def is_paused(self, guild: str) -> bool:
        return bool(self._store.query("SELECT 1 FROM paused_nights WHERE guild = ?", (guild,)))

    def set_paused(self, guild: str, paused: bool) -> None:
        with self._store.transaction() as db:
            db.execute("DELETE FROM paused_nights WHERE guild = ?", (guild,))
            if paused:
                db.execute("INSERT INTO paused_nights SELECT id FROM guilds WHERE id = ?", (guild,))
