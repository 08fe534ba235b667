"""Each request goes to its server's tuned model, or to the one that untuned servers share."""

import logging
import threading
from collections import defaultdict
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from cachetools import LRUCache

from engine.headline.flan import TitleProposer
from engine.rewrite.flan import FlanProposer
from engine.rewrite.proposal import Proposal
from engine.rewrite.request import Task
from engine.store import Store
from engine.store.registry import Registry

log = logging.getLogger(__name__)


class ServerModels[Served: (FlanProposer, TitleProposer)]:
    """Asks the registry every time, so promotion, rollback and forgetting need no restart."""

    def __init__(
        self, shared: Served, store: Store, most_loaded: int, task: Task = "restyle"
    ) -> None:
        self._shared: Served = shared
        self._registry, self._task = Registry(store), task
        self._loaded: LRUCache[Path, Served] = LRUCache(most_loaded)
        self._lock = threading.Lock()

    def propose(self, jobs: Sequence[Any]) -> list[Proposal]:
        places = defaultdict(list)
        for place, job in enumerate(jobs):
            places[job.request.guild].append(place)
        proposals: dict[int, Proposal] = {}
        for guild, theirs in places.items():
            made = self.of(guild).propose([jobs[place] for place in theirs])
            proposals.update(zip(theirs, made, strict=True))
        return [proposals[place] for place in range(len(jobs))]

    def of(self, guild: str) -> Served:
        with self._lock:
            live = self._registry.live_folders(self._task)
            for retired in set(self._loaded) - set(live.values()):
                del self._loaded[retired]
            if (folder := live.get(guild)) is None:
                return self._shared
            if folder not in self._loaded:
                try:
                    self._loaded[folder] = self._shared.with_model(folder)
                # The tokenizer raises a bare Exception for a missing or damaged file.
                except Exception:  # noqa: BLE001
                    log.warning(
                        "The model in %s cannot be loaded, so the shared one serves. If this "
                        "goes on, run `likeme rollback`.",
                        folder,
                    )
                    return self._shared
            return self._loaded[folder]
