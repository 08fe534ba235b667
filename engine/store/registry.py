"""Each server's tuned models: what they were made from, how they scored, and which one serves."""

import shutil
import time
from pathlib import Path
from typing import Any, Literal, NamedTuple

from pydantic import BaseModel

from engine.errors import LikemeError
from engine.rewrite.request import Task
from engine.store.files import files_lock
from engine.store.jobs import Options
from engine.store.store import Store

RECORDS_KEPT = 30
State = Literal["live", "previous", "replaced", "rolled back", "rejected"]


class Card(BaseModel):
    """Counts and figures only: it is not encrypted, and is also sent to MLflow."""

    inputs: str  # a digest of the data and settings, to tell when nothing has changed
    data: dict[str, int]
    settings: dict[str, Any]
    scores: dict[str, float]
    verdict: str


class TunedModel(NamedTuple):
    id: int
    folder: Path
    state: State
    created_at: float
    card: Card
    task: Task

    @property
    def can_be_promoted(self) -> bool:
        """Never a rejected one: weights serve only if they beat the live ones."""
        return self.state in ("previous", "replaced", "rolled back") and self.folder.exists()


class Registry:
    def __init__(self, store: Store) -> None:
        self._store = store

    def of(self, guild: str) -> list[TunedModel]:
        """Of both tasks, newest first."""
        sql = """SELECT id, folder, state, created_at, card, task FROM models
                 WHERE guild = ? ORDER BY id DESC"""
        home = self._store.models_folder(guild)
        return [
            TunedModel(number, home / folder, state, made, Card.model_validate_json(card), task)
            for number, folder, state, made, card, task in self._store.query(sql, (guild,))
        ]

    def live_folders(self, task: Task = "restyle") -> dict[str, Path]:
        sql = "SELECT guild, folder FROM models WHERE state = 'live' AND task = ?"
        rows = self._store.query(sql, (task,))
        return {guild: self._store.models_folder(guild) / folder for guild, folder in rows}

    def add(self, guild: str, folder: Path, options: Options, card: Card, live: bool) -> int:
        with self._store.transaction() as db:
            if live:
                self._make_way(guild, options.task)
            state = "live" if live else "rejected"
            [(number,)] = db.execute(
                """INSERT INTO models (guild, task, folder, state, created_at, options, card)
                   VALUES (?, ?, ?, ?, ?, ?, ?) RETURNING id""",
                (
                    *(guild, options.task, folder.name, state, time.time()),
                    *(options.model_dump_json(), card.model_dump_json()),
                ),
            ).fetchall()
            return int(number)

    def roll_back(self, guild: str, task: Task = "restyle") -> int | None:
        """The number of the model that serves now, or None for the shared one."""
        with self._store.transaction():
            if not self._move(guild, task, "live", "rolled back"):
                raise LikemeError(
                    f"Server {guild!r} uses the shared model for {task}, so there is nothing to "
                    "roll back. `likeme models --guild` lists a server's models."
                )
            return self._move(guild, task, "previous", "live")

    def promote(self, guild: str, number: int) -> None:
        """Bring back a model that passed the gate and was then set aside."""
        # Under the lock, so that a job's pruning cannot take its files meanwhile.
        with files_lock(self._store.home), self._store.transaction() as db:
            found = [one for one in self.of(guild) if one.id == number and one.can_be_promoted]
            if not found:
                raise LikemeError(
                    f"Model {number} cannot be promoted: it is live already, was rejected, or its "
                    "files are gone. Start a fine-tune to make a new one."
                )
            self._make_way(guild, found[0].task)
            db.execute("UPDATE models SET state = 'live' WHERE id = ?", (number,))

    def prune(self, guild: str) -> None:
        """Keep the files of the live model and the one before. Only the server's job may call."""
        with files_lock(self._store.home):
            kept = {model.folder for model in self.of(guild) if model.state in ("live", "previous")}
            for folder in set(self._store.models_folder(guild).glob("*")) - kept:
                shutil.rmtree(folder, ignore_errors=True)
        with self._store.transaction() as db:
            db.execute(
                """DELETE FROM models WHERE state NOT IN ('live', 'previous') AND id IN
                   (SELECT id FROM models WHERE guild = ? ORDER BY id DESC LIMIT -1 OFFSET ?)""",
                (guild, RECORDS_KEPT),
            )

    def erasures(self, guild: str) -> int:
        """Rises whenever anyone is forgotten there."""
        sql = "SELECT total(generation) FROM forgotten WHERE guild = ?"
        return int(self._store.query(sql, (guild,))[0][0])

    def _make_way(self, guild: str, task: str) -> None:
        self._move(guild, task, "previous", "replaced")
        self._move(guild, task, "live", "previous")

    def _move(self, guild: str, task: str, old: State, new: State) -> int | None:
        sql = "UPDATE models SET state = ? WHERE guild = ? AND task = ? AND state = ? RETURNING id"
        return next((number for (number,) in self._store.query(sql, (new, guild, task, old))), None)
