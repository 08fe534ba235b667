"""Each member's TICL prompt, and the unfinished work behind it. Both go with any source text."""

import sqlite3
from collections.abc import Iterable
from typing import NamedTuple

from engine.rewrite.request import Task
from engine.store.members import Member
from engine.store.ownership import OF_MEMBER
from engine.store.store import Store


class Build(NamedTuple):
    id: int
    prompt: str | None  # None until the first checkpoint
    work: str | None  # None once finished


class TiclBuilds:
    def __init__(self, store: Store) -> None:
        self._store = store

    def of(self, guild: str, member: str, model: str, task: Task = "restyle") -> Build | None:
        """None also if it was built for another model."""
        sql = (
            f"SELECT id, prompt, work FROM ticl_builds WHERE {OF_MEMBER} AND model = ? AND task = ?"
        )
        for build_id, *sealed in self._store.query(sql, (guild, member, model, task)):
            return Build(build_id, *(part and self._store.cipher.decrypt(part) for part in sealed))
        return None

    def exists(self, build_id: int) -> bool:
        return bool(self._store.query("SELECT 1 FROM ticl_builds WHERE id = ?", (build_id,)))

    def source_ids(self, guild: str) -> set[int]:
        """The texts that the server's prompts were made from."""
        rows = self._store.query(
            """SELECT text_id FROM ticl_sources JOIN ticl_builds ON ticl_builds.id = build_id
               JOIN members ON members.id = member_id WHERE guild = ?""",
            (guild,),
        )
        return {text_id for (text_id,) in rows}

    def start(
        self, member: Member, model: str, work: str, text_ids: Iterable[int], task: Task
    ) -> Build | None:
        """Replace their build. None if they or one of the texts have gone since they were read."""
        try:
            with self._store.transaction() as db:
                db.execute(
                    "DELETE FROM ticl_builds WHERE member_id = ? AND task = ?",
                    (member.row_id, task),
                )
                [(build_id,)] = db.execute(
                    """INSERT INTO ticl_builds (member_id, task, model, work)
                       VALUES (?, ?, ?, ?) RETURNING id""",
                    (member.row_id, task, model, self._store.cipher.encrypt(work)),
                ).fetchall()
                db.executemany(
                    "INSERT INTO ticl_sources VALUES (?, ?)",
                    [(text_id, build_id) for text_id in set(text_ids)],
                )
        except sqlite3.IntegrityError:
            return None
        return Build(build_id, None, work)

    def save_prompt(self, build_id: int, prompt: str) -> None:
        with self._store.transaction() as db:
            sealed = self._store.cipher.encrypt(prompt)
            db.execute("UPDATE ticl_builds SET prompt = ? WHERE id = ?", (sealed, build_id))

    def save_work(self, build_id: int, work: str | None) -> None:
        with self._store.transaction() as db:
            sealed = work and self._store.cipher.encrypt(work)
            db.execute("UPDATE ticl_builds SET work = ? WHERE id = ?", (sealed, build_id))
