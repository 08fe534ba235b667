"""The nightly run: each server's training and evaluation, and a report of their results."""

import time
from datetime import UTC, date, datetime, timedelta

from tzlocal import get_localzone

from engine.app import Engine
from engine.evaluation.systems import can_evaluate
from engine.settings import Settings
from engine.store.jobs import Jobs, Options
from engine.store.nights import Night, Nights
from engine.store.registry import Registry

DAYS_KEPT = 30
PAUSED = "Not trained: the nightly run is paused for this server."


def local_time(settings: Settings, moment: float) -> datetime:
    return datetime.fromtimestamp(moment, UTC).astimezone(settings.time_zone or get_localzone())


def start_night(engine: Engine, day: date | None = None, only: str | None = None) -> Night:
    """With `only`, for that server alone, paused or not."""
    store, jobs = engine.store, Jobs(engine.store)

    def last_trained(guild: str) -> float:
        return max((model.created_at for model in Registry(store).of(guild)), default=0)

    # Those that the time did not reach last night come first.
    guilds = [only] if only else sorted(store.members.guilds(), key=last_trained)
    active = [guild for guild in guilds if only or not Nights(store).is_paused(guild)]
    evaluated = [guild for guild in active if can_evaluate(store, guild)]
    with store.transaction():
        jobs.prune(time.time() - timedelta(DAYS_KEPT).total_seconds())
        for job in jobs.open():
            if job.night and job.state == "queued" and job.guild in guilds:
                jobs.finish(job.id, "cancelled", "A later nightly run took its place.")
        night = Nights(store).add(day)
        # A server may have been erased since the lists were made.
        known = store.guilds.list()
        for guild in filter(known.__contains__, guilds):
            number = jobs.add(guild, Options(), night.id)
            if guild not in active:
                jobs.finish(number, "declined", PAUSED)
        for guild in filter(known.__contains__, evaluated):
            jobs.add(guild, Options(task="evaluate"), night.id)
        return night


def day_due(settings: Settings, now: float) -> date:
    """The latest local date whose hour has come."""
    clock = local_time(settings, now)
    return clock.date() - timedelta(clock.hour < settings.nightly_hour)


def start_night_if_due(engine: Engine, now: float) -> Night | None:
    """Goes by the local date, so a skipped, repeated or slept-through hour changes nothing."""
    day, nights = day_due(engine.settings, now), Nights(engine.store)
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
