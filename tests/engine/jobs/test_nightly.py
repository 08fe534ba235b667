import asyncio
from datetime import UTC, date, datetime, timedelta
from zoneinfo import ZoneInfo

import pytest

from engine.errors import LikemeError
from engine.jobs.nightly import local_time, start_night, start_night_if_due
from engine.jobs.schedule import work
from engine.jobs.tasks import perform
from engine.settings import load_settings
from engine.store.jobs import Jobs
from engine.store.nights import Nights
from tests.voices import LOWER, teach


def starts(engine, first, hours):
    moments = [(first + n * timedelta(minutes=15)).timestamp() for n in range(4 * hours)]
    started = [moment for moment in moments if start_night_if_due(engine, moment)]
    return [f"{local_time(engine.settings, moment):%d %H:%M}" for moment in started]


@pytest.fixture
def berlin(engine):
    engine.settings.time_zone, engine.settings.nightly_hour = ZoneInfo("Europe/Berlin"), 2
    return engine


@pytest.mark.parametrize(
    ("noon", "expected"),
    [
        (datetime(2026, 3, 28, 12, tzinfo=UTC), ["29 03:00", "30 02:00"]),
        (datetime(2026, 10, 24, 12, tzinfo=UTC), ["25 02:00", "26 02:00"]),
    ],
    ids=["02:00 is skipped", "02:00 comes twice"],
)
def test_once_a_date_across_clock_changes(berlin, noon, expected):
    assert starts(berlin, noon, hours=48) == expected


def test_a_week_of_downtime_is_made_up_once(berlin):
    assert starts(berlin, datetime(2026, 6, 1, 12, tzinfo=UTC), hours=1) == []
    assert starts(berlin, datetime(2026, 6, 8, 12, tzinfo=UTC), hours=13) == [
        "08 14:00",
        "09 02:00",
    ]


async def test_the_worker_catches_up_when_it_starts(engine, store):
    teach(engine, "ana", LOWER[:6])
    Nights(store).add(date(2020, 1, 1))
    working = asyncio.create_task(work(engine))
    async with asyncio.timeout(120):
        while not (ended := [j for j in Jobs(store).latest(5) if not j.is_open]):  # noqa: ASYNC110
            await asyncio.sleep(0.1)
    working.cancel()
    await asyncio.wait([working])
    assert ended[0].result.startswith("Profiles up to date: 1. Not trained. Training needs 50")


def test_a_night_keeps_to_its_budget_and_replaces_one_that_never_ran(engine, store):
    teach(engine, "ana", LOWER)
    engine.settings.nightly_minutes = 0.5
    start_night(engine)
    start_night(engine)
    old, new = Jobs(store).latest(5)
    assert old.state == "cancelled"
    assert perform(engine, new).endswith("the night's time is spent.")


def test_an_unknown_zone_is_named(settings, monkeypatch):
    monkeypatch.setenv("LIKEME_TIME_ZONE", "Mars/Olympus")
    with pytest.raises(LikemeError, match="LIKEME_TIME_ZONE"):
        load_settings()
