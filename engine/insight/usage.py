"""Whether a server uses the bot, how long it waits, and how often it is not content."""

import time
from dataclasses import dataclass

import pandas as pd

from engine.app import Engine
from engine.jobs.nightly import local_time
from engine.store.activity import Activity, Served


@dataclass(frozen=True)
class Usage:
    requests: int
    failed: int
    retried: int
    edited: int
    latest: float | None
    median_seconds: float | None
    slow_seconds: float | None  # the 95th percentile
    days: pd.DataFrame  # Day, Outcome and Requests


def usage(engine: Engine, guild: str, days: int) -> Usage:
    activity, start = Activity(engine.store), time.time() - days * 86_400
    served = pd.DataFrame(activity.since(guild, start), columns=list(Served._fields))
    failed, retry = served["failed"].astype(bool), served["retry"].astype(bool)
    seconds = served["seconds"][~failed]
    zone = local_time(engine.settings, start).tzinfo
    by_day = pd.DataFrame(
        {
            "Day": pd.to_datetime(served["at"], unit="s", utc=True).dt.tz_convert(zone).dt.date,
            "Outcome": pd.Series("First try", served.index)
            .mask(retry, "Retry")
            .mask(failed, "Refused"),
        }
    )
    return Usage(
        requests=len(served),
        failed=int(failed.sum()),
        retried=int((retry & ~failed).sum()),
        edited=activity.edits_since(guild, start),
        latest=served["at"].max() if len(served) else None,
        median_seconds=seconds.median() if len(seconds) else None,
        slow_seconds=seconds.quantile(0.95) if len(seconds) else None,
        days=by_day.value_counts().reset_index(name="Requests"),
    )
