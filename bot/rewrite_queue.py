"""Running rewrites off the event loop, in batches, and refusing what cannot be served soon."""

import asyncio
from collections import deque
from collections.abc import Iterator
from contextlib import contextmanager
from math import ceil

from cachetools import TTLCache
from discord.app_commands import Cooldown

from engine.app import Engine
from engine.device import WORKERS
from engine.errors import LikemeError
from engine.rewrite.request import Request, Rewrite
from engine.text.english import counted

QUEUE_LENGTH = 100
REQUESTS_A_MINUTE = 12
BATCH_REQUESTS = 8
# So that short drafts do not wait for a long one in their batch.
BATCH_CHARACTERS = 1200
# At most, so that a steady stream of requests only slows background work.
GIVE_WAY_SECONDS = 1.0


class BusyError(LikemeError):
    pass


class RateLimit:
    def __init__(self, times_a_minute: int) -> None:
        self._times = times_a_minute
        self._cooldowns: TTLCache[str, Cooldown] = TTLCache(10_000, 60)

    def seconds_to_wait(self, member: str) -> int:
        """Counts one use. 0 if it is allowed."""
        cooldown = self._cooldowns.setdefault(member, Cooldown(self._times, 60))
        return ceil(cooldown.update_rate_limit() or 0)


class RewriteQueue:
    def __init__(self, engine: Engine) -> None:
        self._rate_limit = RateLimit(REQUESTS_A_MINUTE)
        self.admitted = 0
        # Apart, so that a slow endpoint holds up no local rewrite.
        self._lanes = {"rag": _Lane(engine, BATCH_REQUESTS), "ticl": _Lane(engine, 1)}

    @contextmanager
    def place(self, member: str) -> Iterator[None]:
        if self.admitted >= QUEUE_LENGTH:
            raise BusyError(
                f"Sorry, {counted(QUEUE_LENGTH, 'rewrite')} are ahead of yours. "
                "Please try again in a moment."
            )
        if seconds := self._rate_limit.seconds_to_wait(member):
            raise BusyError(
                f"Sorry, I can do {REQUESTS_A_MINUTE} a minute for each member. "
                f"Please try again in {counted(seconds, 'second')}."
            )
        self.admitted += 1
        try:
            yield
        finally:
            self.admitted -= 1

    async def restyle(self, request: Request) -> Rewrite:
        return await self._lanes[request.method].restyle(request)

    async def give_way(self) -> None:
        """For background work, which would take a core and the interpreter from local rewrites."""
        await self._lanes["rag"].idle(GIVE_WAY_SECONDS)


class _Lane:
    def __init__(self, engine: Engine, batch_size: int) -> None:
        self._engine = engine
        self._batch_size = batch_size
        self._waiting: deque[tuple[Request, asyncio.Future[Rewrite]]] = deque()
        self._workers: set[asyncio.Task[None]] = set()

    async def restyle(self, request: Request) -> Rewrite:
        result: asyncio.Future[Rewrite] = asyncio.get_running_loop().create_future()
        self._waiting.append((request, result))
        self._workers = {worker for worker in self._workers if not worker.done()}
        if len(self._workers) < WORKERS:
            self._workers.add(asyncio.create_task(self._work()))
        return await result

    async def idle(self, patience: float) -> None:
        if self._workers:
            await asyncio.wait(self._workers, timeout=patience)

    async def _work(self) -> None:
        while batch := self._next_batch():
            outcomes = await asyncio.to_thread(self._run, [request for request, _ in batch])
            for (_, result), outcome in zip(batch, outcomes, strict=True):
                if result.cancelled():
                    continue
                if isinstance(outcome, Exception):
                    result.set_exception(outcome)
                else:
                    result.set_result(outcome)

    def _next_batch(self) -> list[tuple[Request, asyncio.Future[Rewrite]]]:
        batch: list[tuple[Request, asyncio.Future[Rewrite]]] = []
        characters = 0
        while self._waiting and len(batch) < self._batch_size:
            characters += len(self._waiting[0][0].text)
            if batch and characters > BATCH_CHARACTERS:
                break
            batch.append(self._waiting.popleft())
        return batch

    def _run(self, requests: list[Request]) -> list[Rewrite | Exception]:
        try:
            return list(self._engine.rewriter.restyle_many(requests))
        except Exception as error:  # noqa: BLE001 (raised again where the request was made)
            if len(requests) == 1:
                return [error]
            # One member's draft must not fail the others in its batch.
            return [self._run([request])[0] for request in requests]
