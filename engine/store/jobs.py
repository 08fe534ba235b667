"""The queue of jobs. Their results and lines hold counts and figures, never text."""

import time
from typing import Literal, NamedTuple

from pydantic import BaseModel, JsonValue

from engine.store.store import Store
from engine.training.recipes import Preset

MOST_DEATHS = 3
State = Literal["queued", "running", "done", "declined", "failed", "cancelled"]
Task = Literal["restyle", "headline", "ticl", "evaluate", "import"]
_COLUMNS = "id, guild, night, options, state, deaths, progress, loss, result, started_at, ended_at"
_OPEN = "state IN ('queued', 'running')"


class Options(BaseModel):
    """None stands for the setting at the time that the job runs."""

    task: Task = "restyle"
    details: dict[str, JsonValue] = {}  # the task's own options
    preset: Preset = "lora"
    base: str | None = None
    minutes: float | None = None


class Job(NamedTuple):
    id: int
    guild: str
    night: int | None  # the nightly run that it is part of
    options: Options
    state: State
    deaths: int  # how often its process was killed
    progress: float
    loss: float | None
    result: str
    started_at: float | None
    ended_at: float | None

    @property
    def is_open(self) -> bool:
        return self.state in ("queued", "running")

    @property
    def kind(self) -> str:
        return "nightly" if self.night and self.options.task == "restyle" else self.options.task


class Jobs:
    def __init__(self, store: Store) -> None:
        self._store = store

    def add(self, guild: str, options: Options, night: int | None = None) -> int:
        """Asking again for an unfinished job gives that one, which so resumes."""
        with self._store.transaction() as db:
            for job in self.open():
                if (job.guild, job.options, job.night) == (guild, options, night):
                    return job.id
            [(number,)] = db.execute(
                "INSERT INTO jobs (guild, night, options) VALUES (?, ?, ?) RETURNING id",
                (guild, night, options.model_dump_json()),
            ).fetchall()
            return int(number)

    def get(self, number: int) -> Job | None:
        return next(iter(self._select("id = ?", number)), None)

    def open(self) -> list[Job]:
        return self._select(_OPEN)

    def latest(self, count: int) -> list[Job]:
        return self._select("id IN (SELECT id FROM jobs ORDER BY id DESC LIMIT ?)", count)

    def of_guild(self, guild: str) -> list[Job]:
        return self._select("guild = ?", guild)

    def of_night(self, night: int) -> list[Job]:
        return self._select("night = ?", night)

    def start(self, number: int, at_once: int) -> bool:
        """False if it is not waiting, its server has a job running, or `at_once` are running."""
        return self._update(
            number,
            "state = 'running', started_at = ?",
            """state = 'queued' AND (SELECT count(*) FROM jobs WHERE state = 'running') < ?
               AND guild NOT IN (SELECT guild FROM jobs WHERE state = 'running')""",
            *(time.time(), at_once),
        )

    def advance(self, number: int, progress: float, loss: float | None) -> None:
        self._update(number, "progress = ?, loss = ?", "state = 'running'", progress, loss)

    def finish(self, number: int, state: State, result: str) -> bool:
        """False if it had ended already. A worker stops the process of a job that is cancelled."""
        change = "state = ?, result = ?, ended_at = ?"
        return self._update(number, change, _OPEN, state, result, time.time())

    def cancel(self, number: int) -> bool:
        return self.finish(number, "cancelled", "Cancelled by the operator.")

    def put_back(self, number: int, died: bool) -> None:
        """For a job that is marked as running and has no process."""
        with self._store.transaction():
            change = "state = 'queued', deaths = deaths + ?"
            if not self._update(number, change, "state = 'running'", died):
                return
            if self._select("id = ? AND deaths >= ?", number, MOST_DEATHS):
                self.finish(
                    number,
                    "failed",
                    f"Its process was killed {MOST_DEATHS} times, most likely for lack of memory. "
                    "Free some, or train elsewhere with LIKEME_RAY_ADDRESS.",
                )
            else:
                self.log(number, "Interrupted. It will resume from its last checkpoint.")

    def log(self, number: int, line: str) -> None:
        with self._store.transaction() as db:
            sql = "INSERT INTO job_lines (job_id, line) SELECT id, ? FROM jobs WHERE id = ?"
            db.execute(sql, (line, number))

    def lines(self, number: int) -> list[str]:
        sql = "SELECT line FROM job_lines WHERE job_id = ? ORDER BY id"
        return [line for (line,) in self._store.query(sql, (number,))]

    def curve(self, number: int) -> list[tuple[float, float]]:
        """Progress and loss."""
        sql = "SELECT progress, loss FROM job_points WHERE job_id = ? ORDER BY progress"
        return self._store.query(sql, (number,))

    def prune(self, ended_before: float) -> None:
        with self._store.transaction() as db:
            db.execute("DELETE FROM jobs WHERE ended_at < ?", (ended_before,))

    def _update(self, number: int, change: str, condition: str, *values: object) -> bool:
        with self._store.transaction() as db:
            sql = f"UPDATE jobs SET {change} WHERE {condition} AND id = ?"
            return bool(db.execute(sql, (*values, number)).rowcount)

    def _select(self, condition: str, *values: object) -> list[Job]:
        sql = f"SELECT {_COLUMNS} FROM jobs WHERE {condition} ORDER BY id"
        return [
            Job(number, guild, night, Options.model_validate_json(options), *rest)
            for number, guild, night, options, *rest in self._store.query(sql, values)
        ]
