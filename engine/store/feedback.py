"""What members preferred to the rewrite that they were shown."""

from datetime import datetime
from typing import Literal

from pydantic import BaseModel

from engine.rewrite.request import Method, Task
from engine.store.ownership import FROM_MEMBER, OF_MEMBER
from engine.store.store import Store


class Preference(BaseModel):
    """Came through an interaction, so its origin is `discord-api`."""

    kind: Literal["edit", "choice"]
    draft: str
    shown: str
    preferred: str
    method: Method
    time: datetime
    task: Task = "restyle"


class Feedback:
    def __init__(self, store: Store) -> None:
        self._store = store

    def add(self, guild: str, member: str, preference: Preference) -> None:
        body = self._store.cipher.encrypt(preference.model_dump_json())
        with self._store.transaction() as db:
            db.execute(
                f"INSERT INTO feedback (member_id, task, body) SELECT id, ?, ? {FROM_MEMBER}",
                (preference.task, body, guild, member),
            )

    def of(self, guild: str, member: str, task: Task = "restyle") -> list[Preference]:
        """Oldest first."""
        sql = f"SELECT body FROM feedback WHERE {OF_MEMBER} AND task = ? ORDER BY id"
        return [
            Preference.model_validate_json(self._store.cipher.decrypt(body))
            for (body,) in self._store.query(sql, (guild, member, task))
        ]
