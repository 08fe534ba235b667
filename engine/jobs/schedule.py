"""The life of the worker's process: the queue, and the clock that starts each night."""

import asyncio
import logging
import time
from contextlib import closing, suppress
from datetime import UTC, datetime

from apscheduler.schedulers.asyncio import AsyncIOScheduler
from apscheduler.triggers.cron import CronTrigger

from engine.app import Engine
from engine.jobs.nightly import start_night_if_due
from engine.jobs.worker import POLL_SECONDS, Worker
from engine.stopping import stop_event
from engine.store.jobs import Jobs

log = logging.getLogger(__name__)


async def work(engine: Engine) -> None:
    with closing(Worker(engine)) as worker, stop_event() as stop:
        scheduler = AsyncIOScheduler(timezone=UTC)
        if engine.settings.nightly:
            # Every zone's hours start on a quarter. Asking that often also catches up after sleep.
            scheduler.add_job(
                lambda: start_night_if_due(engine, time.time()),
                CronTrigger(minute="*/15", timezone=UTC),
                next_run_time=datetime.now(UTC),
                misfire_grace_time=None,
            )
        scheduler.start()
        log.info("Waiting for jobs.")
        jobs, waiting = Jobs(engine.store), set[int]()
        while not stop.is_set():
            worker.tick()
            before, waiting = waiting, {job.id for job in jobs.open()}
            for job in filter(None, map(jobs.get, before - waiting)):
                log.info("Job %d, server %s: %s. %s", job.id, job.guild, job.state, job.result)
            with suppress(TimeoutError):
                await asyncio.wait_for(stop.wait(), POLL_SECONDS)
        scheduler.shutdown()
