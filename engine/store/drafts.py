"""Requests and their rewrites, kept for a day so that buttons outlive a restart."""

import json
import secrets
import time
from typing import Any, Self

from pydantic import BaseModel, ConfigDict, Field

from engine.rewrite.request import Method, Rewrite, Strength, Task
from engine.store.ownership import OF_MEMBER
from engine.store.store import Store

DRAFT_SECONDS = 24 * 60 * 60
_UNSEALED = {"guild", "member", "waiting"}


def _new_id() -> str:
    return secrets.token_hex(8)


class Draft(BaseModel):
    """Has at most one rewrite, so a button always acts on the text that it stands under."""

    model_config = ConfigDict(frozen=True)

    guild: str
    member: str
    text: str
    strength: Strength = "normal"
    method: Method = "rag"
    task: Task = "restyle"
    attempt: int = 0
    foreign: bool = False  # someone else wrote it
    seen: tuple[str, ...] = ()  # wordings that the member has passed over
    rewrite: Rewrite | None = None
    waiting: bool = False  # the member is still owed an answer
    generation: int | None = None
    id: str = Field(default_factory=_new_id)
    created_at: float = Field(default_factory=time.time)

    def updated(self, **changes: Any) -> Self:
        return self.model_copy(update=changes)

    def successor(self, **changes: Any) -> Self:
        return self.updated(**{"id": _new_id(), "rewrite": None, "waiting": False, **changes})


class Drafts:
    def __init__(self, store: Store) -> None:
        self._store = store

    def save(self, draft: Draft) -> bool:
        """False if its member has not joined, or was forgotten since it was made."""
        with self._store.transaction() as db:
            owner = self._store.members.current(draft.guild, draft.member, draft.generation)
            if owner:
                body = self._store.cipher.encrypt(draft.model_dump_json(exclude=_UNSEALED))
                db.execute(
                    "INSERT OR REPLACE INTO drafts VALUES (?, ?, ?, ?, ?)",
                    (draft.id, owner.row_id, draft.created_at, draft.waiting, body),
                )
            return owner is not None

    def get(self, guild: str, member: str, draft_id: str) -> Draft | None:
        return next(iter(self._select(guild, member, "id = ?", draft_id)), None)

    def recent(self, guild: str, member: str) -> list[Draft]:
        return self._select(guild, member, "1")

    def waiting(self, guild: str, member: str) -> list[Draft]:
        return self._select(guild, member, "waiting")

    def delete_expired(self) -> None:
        with self._store.transaction() as db:
            db.execute("DELETE FROM drafts WHERE created_at <= ?", (time.time() - DRAFT_SECONDS,))

    def _select(self, guild: str, member: str, condition: str, *values: str) -> list[Draft]:
        rows = self._store.query(
            f"""SELECT waiting, body FROM drafts WHERE {OF_MEMBER} AND created_at > ?
                AND {condition} ORDER BY rowid DESC""",
            (guild, member, time.time() - DRAFT_SECONDS, *values),
        )
        return [
            Draft(
                guild=guild,
                member=member,
                waiting=waiting,
                **json.loads(self._store.cipher.decrypt(body)),
            )
            for waiting, body in rows
        ]
