"""The requests that the bot answered: when and how fast, but neither whose nor their words."""

import time
from collections.abc import Iterable
from typing import NamedTuple

from engine.store.feedback import Preference
from engine.store.store import Store

DAYS_KEPT = 30
MOST_FEEDBACK_READ = 20_000


class Served(NamedTuple):
    guild: str
    at: float
    task: str
    method: str
    seconds: float
    retry: bool  # the member had asked about the same draft before
    failed: bool


class Activity:
    def __init__(self, store: Store) -> None:
        self._store = store

    def add(self, requests: Iterable[Served]) -> None:
        with self._store.transaction() as db:
            db.executemany(
                "INSERT INTO requests SELECT id, ?, ?, ?, ?, ?, ? FROM guilds WHERE id = ?",
                [(*rest, guild) for guild, *rest in requests],
            )
            db.execute(
                "DELETE FROM requests WHERE guild IN (SELECT id FROM guilds) AND at < ?",
                (time.time() - DAYS_KEPT * 86_400,),
            )

    def since(self, guild: str, moment: float) -> list[Served]:
        sql = "SELECT * FROM requests WHERE guild = ? AND at >= ? ORDER BY at"
        return list(map(Served._make, self._store.query(sql, (guild, moment))))

    def edits_since(self, guild: str, moment: float) -> int:
        rows = self._store.query(
            """SELECT body FROM feedback JOIN members ON members.id = member_id WHERE guild = ?
               ORDER BY feedback.id DESC LIMIT ?""",
            (guild, MOST_FEEDBACK_READ),
        )
        given = (Preference.model_validate_json(self._store.cipher.unseal(b)) for (b,) in rows)
        return sum(one.kind == "edit" and one.time.timestamp() >= moment for one in given)
