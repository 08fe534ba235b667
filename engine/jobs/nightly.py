"""The nightly run: one job for each server, and a report made of their results."""

import time
from datetime import UTC, date, datetime, timedelta

from tzlocal import get_localzone

from engine.app import Engine
from engine.settings import Settings
from engine.store.jobs import Jobs, Options
from engine.store.nights import Night, Nights
from engine.store.registry import Registry

DAYS_KEPT = 30


def local_time(settings: Settings, moment: float) -> datetime:
    return datetime.fromtimestamp(moment, UTC).astimezone(settings.time_zone or get_localzone())


def start_night(engine: Engine, day: date | None = None) -> Night:
    store, jobs = engine.store, Jobs(engine.store)

    def last_trained(guild: str) -> float:
        return max((model.created_at for model in Registry(store).of(guild)), default=0)

    with store.transaction():
        jobs.prune(time.time() - timedelta(DAYS_KEPT).total_seconds())
        for job in jobs.open():
            if job.night and job.state == "queued":
                jobs.finish(job.id, "cancelled", "A later nightly run took its place.")
        night = Nights(store).add(day)
        # Those that the time did not reach last night come first.
        for guild in sorted(store.members.guilds(), key=last_trained):
            jobs.add(guild, Options(), night.id)
        return night


def start_night_if_due(engine: Engine, now: float) -> Night | None:
    """Goes by the local date, so a skipped, repeated or slept-through hour changes nothing."""
    clock, nights = local_time(engine.settings, now), Nights(engine.store)
    day = clock.date() - timedelta(clock.hour < engine.settings.nightly_hour)
    with engine.store.transaction():
        if (last := nights.last_day()) is None:
            nights.add(day)  # a first start has missed nothing
        elif last < day:
            return start_night(engine, day)
    return None


def report(engine: Engine, night: Night) -> str:
    lines = [
        f"  {job.guild}: {job.result if job.state == 'done' else f'{job.state}. {job.result}'}"
        for job in Jobs(engine.store).of_night(night.id)
    ]
    title = f"Nightly run of {local_time(engine.settings, night.started_at):%Y-%m-%d %H:%M}"
    return "\n".join([title, *(lines or ["  No server has members yet."])])
