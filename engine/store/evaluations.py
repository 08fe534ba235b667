"""Evaluations: scores, which stay, and samples, which go with the text that they were made from."""

import json
import time
from collections.abc import Mapping
from typing import Literal, NamedTuple

from pydantic import BaseModel

from engine.store.store import Store

SCORES_KEPT = 400
WITH_SAMPLES = 10
Kind = Literal["rewrites", "headlines", "judge"]


class Score(BaseModel):
    system: str
    metric: str
    value: float
    low: float | None = None  # of the 95% interval
    high: float | None = None

    def __str__(self) -> str:
        interval = "" if self.low is None else f" ({self.low:.3f} to {self.high:.3f})"
        return f"{self.value:.3f}{interval}"

    def overlaps(self, other: Score) -> bool:
        return max(self.low or 0, other.low or 0) <= min(self.high or 0, other.high or 0)


class Findings(BaseModel):
    """Not encrypted, so it holds no text and no member's name."""

    scores: list[Score]
    about: str  # what was measured, in a line
    everyone: bool = True  # or only those who agreed to the LLM, which compares with no other
    inputs: str = ""  # a digest, to tell when nothing has changed

    @property
    def table(self) -> dict[tuple[str, str], Score]:
        return {(score.system, score.metric): score for score in self.scores}


class Evaluation(NamedTuple):
    id: int
    created_at: float
    findings: Findings


class Sample(NamedTuple):
    member: str
    outputs: dict[str, str]  # by system


class Evaluations:
    def __init__(self, store: Store) -> None:
        self._store = store

    def add(
        self, guild: str, kind: Kind, findings: Findings, samples: Mapping[int, Mapping[str, str]]
    ) -> int:
        """`samples` go by the id of their text. Those whose text has gone meanwhile are dropped."""
        with self._store.transaction() as db:
            [(number,)] = db.execute(
                "INSERT INTO evaluations VALUES (NULL, ?, ?, ?, ?) RETURNING id",
                (guild, kind, time.time(), findings.model_dump_json()),
            ).fetchall()
            db.executemany(
                "INSERT INTO evaluation_samples SELECT ?, id, ? FROM texts WHERE id = ?",
                [
                    (number, self._store.cipher.encrypt(json.dumps(outputs)), text_id)
                    for text_id, outputs in samples.items()
                ],
            )
            older = """IN (SELECT id FROM evaluations WHERE guild = ? AND kind = ?
                           ORDER BY id DESC LIMIT -1 OFFSET ?)"""
            db.execute(f"DELETE FROM evaluations WHERE id {older}", (guild, kind, SCORES_KEPT))
            db.execute(
                f"DELETE FROM evaluation_samples WHERE evaluation_id {older}",
                (guild, kind, WITH_SAMPLES),
            )
            return int(number)

    def of(self, guild: str, kind: Kind) -> list[Evaluation]:
        """Newest first."""
        rows = self._store.query(
            """SELECT id, created_at, findings FROM evaluations WHERE guild = ? AND kind = ?
               ORDER BY id DESC""",
            (guild, kind),
        )
        return [Evaluation(n, at, Findings.model_validate_json(found)) for n, at, found in rows]

    def samples(self, number: int) -> list[Sample]:
        rows = self._store.query(
            """SELECT member, outputs FROM evaluation_samples JOIN texts ON texts.id = text_id
               JOIN members ON members.id = member_id WHERE evaluation_id = ? ORDER BY member""",
            (number,),
        )
        return [Sample(name, json.loads(self._store.cipher.decrypt(out))) for name, out in rows]
