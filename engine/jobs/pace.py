"""Reporting how far a job with no loss has come, without a write for every step."""

import time

from engine.store import Store
from engine.store.jobs import Job, Jobs

SECONDS_BETWEEN_WRITES = 1


class Pace:
    def __init__(self, store: Store, job: Job) -> None:
        self._jobs, self._number, self._written = Jobs(store), job.id, 0.0

    def __call__(self, done: float) -> None:
        if time.monotonic() - self._written >= SECONDS_BETWEEN_WRITES:
            self._written = time.monotonic()
            self._jobs.advance(self._number, done, None)
