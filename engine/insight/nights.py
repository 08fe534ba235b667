"""One server's nightly runs: when the next is, and what became of the past ones."""

from datetime import date, datetime, time, timedelta
from typing import Literal, NamedTuple

from engine.app import Engine
from engine.evaluation.systems import PROMOTED, REJECTED
from engine.jobs.nightly import DAYS_KEPT, day_due, local_time
from engine.store.jobs import Job, Jobs
from engine.store.nights import Nights

Outcome = Literal[
    "promoted", "rejected", "skipped", "missed", "failed", "cancelled", "queued", "running"
]
MISSED = "No worker was running."


class PastNight(NamedTuple):
    started: datetime  # or when it should have
    outcome: Outcome
    report: str


def _hour_on(engine: Engine, day: date, now: float) -> datetime:
    zone = local_time(engine.settings, now).tzinfo
    return datetime.combine(day, time(engine.settings.nightly_hour), zone)


def next_night(engine: Engine, now: float) -> datetime:
    return _hour_on(engine, day_due(engine.settings, now) + timedelta(1), now)


def outcome_of(jobs: list[Job]) -> Outcome:
    states, results = {job.state for job in jobs}, " ".join(job.result for job in jobs)
    found: dict[Outcome, bool] = {
        "running": "running" in states,
        "queued": "queued" in states,
        "failed": "failed" in states,
        "promoted": PROMOTED in results,
        "rejected": REJECTED in results,
        "cancelled": "cancelled" in states,
    }
    return next((outcome for outcome, holds in found.items() if holds), "skipped")


def past_nights(engine: Engine, guild: str, now: float) -> list[PastNight]:
    """Newest first. Nights count as missed from the first that a worker saw."""
    nights, settings = Nights(engine.store), engine.settings
    by_night: dict[int, list[Job]] = {}
    for job in Jobs(engine.store).of_guild(guild):
        if job.night:
            by_night.setdefault(job.night, []).append(job)
    past = [
        PastNight(
            local_time(settings, nights.get(night).started_at),
            outcome_of(jobs),
            "\n".join(job.result for job in jobs if job.result),
        )
        for night, jobs in by_night.items()
    ]
    if settings.nightly and (run := nights.days()):
        days = (day_due(settings, now) - timedelta(back) for back in range(DAYS_KEPT))
        missed = [day for day in days if day > min(run) and day not in run]
        past += [PastNight(_hour_on(engine, day, now), "missed", MISSED) for day in missed]
    return sorted(past, reverse=True)
