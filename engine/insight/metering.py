"""Counting and timing the requests that a rewriter answers."""

import threading
import time
from collections.abc import Sequence

from cachetools import TTLCache

from engine.errors import LikemeError
from engine.rewrite.request import Request, Rewrite
from engine.rewrite.rewriter import Rewriter
from engine.settings import Settings
from engine.store.activity import Activity, Served
from engine.style.profiles import Profiles

RETRY_SECONDS = 3600
DRAFTS_REMEMBERED = 10_000


class MeteredRewriter(Rewriter):
    """Keeps its counts in memory until `save`, so that no request waits for their write."""

    def __init__(self, settings: Settings, profiles: Profiles) -> None:
        super().__init__(settings, profiles)
        self._activity = Activity(profiles.store)
        self._unsaved: list[Served] = []
        self._answered = TTLCache[int, bool](DRAFTS_REMEMBERED, RETRY_SECONDS)
        self._metering = threading.Lock()

    def restyle_many(self, requests: Sequence[Request]) -> list[Rewrite | LikemeError]:
        started = time.perf_counter()
        results = super().restyle_many(requests)
        seconds = time.perf_counter() - started
        with self._metering:
            for asked, result in zip(requests, results, strict=True):
                task = asked.task
                draft = hash((asked.guild, asked.member, task, asked.text))
                retry, failed = draft in self._answered, isinstance(result, LikemeError)
                self._unsaved.append(
                    Served(asked.guild, time.time(), task, asked.method, seconds, retry, failed)
                )
                if not failed:
                    self._answered[draft] = True
        return results

    def save(self) -> None:
        with self._metering:
            served, self._unsaved = self._unsaved, []
        if served:
            self._activity.add(served)
