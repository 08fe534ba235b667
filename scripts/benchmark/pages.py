"""The admin's pages in Chromium.

A page's time runs from the click on its link until its script has ended and the browser has drawn.
"""

import statistics
import time
from collections.abc import Iterator, Sequence
from contextlib import closing
from pathlib import Path
from tempfile import TemporaryDirectory

import click

from admin.app import VIEWS
from engine.app import Engine
from engine.ingest.importer import import_paths
from engine.ingest.reading import Options
from engine.jobs.evaluate_task import Plan, perform
from engine.progress import note
from engine.settings import load_settings
from engine.store.activity import DAYS_KEPT, Activity, Served
from engine.store.jobs import Jobs
from scripts.benchmark.importing import MEMBERS, MESSAGES
from scripts.benchmark.measuring import new_home
from scripts.benchmark.report import Row
from scripts.benchmark.samples import GUILD, write_export
from tests.browser import Visit, running_admin, visiting

WARM_ROUNDS = 3
REQUESTS_OF_A_MEMBER = 50


def build(engine: Engine, members: int, messages: int) -> None:
    """Generated messages and a month of generated requests, with a real evaluation."""
    note(f"Building a server of {members:,} members and {messages:,} messages.")
    with TemporaryDirectory() as folder:
        export = write_export(Path(folder, "export.json"), messages, members)
        note(import_paths(engine, [export], Options(GUILD, consented=True)).describe())
    count, now = REQUESTS_OF_A_MEMBER * members, time.time()
    Activity(engine.store).add(
        Served(GUILD, now - DAYS_KEPT * 86_400 * n / count, "restyle", "rag", 0.2, n % 5 < 1, False)
        for n in range(count)
    )
    jobs = Jobs(engine.store)
    if job := jobs.get(jobs.add(GUILD, Plan(per_member=1).options())):
        jobs.finish(job.id, "done", perform(engine, job))


def seconds_to_draw(visit: Visit, title: str) -> float:
    started = time.perf_counter()
    visit.open(title)
    visit.page.wait_for_function("!document.querySelector('[data-testid=stSkeleton]')")
    visit.page.evaluate("new Promise(done => requestAnimationFrame(() => setTimeout(done)))")
    seconds = time.perf_counter() - started
    if visit.page.locator("[data-testid=stException], .likeme.problem").count():
        raise click.ClickException(f"{title} shows an error.")
    return seconds


def tour(size: str) -> Iterator[Row]:
    # Logging in opens the first page, so each round ends with that one.
    first, *others = (view.title for view in VIEWS.values())
    titles = [*others, first]
    with running_admin("admin") as (origin, password), visiting(origin) as visit:
        visit.log_in(password)
        rounds = [[seconds_to_draw(visit, t) for t in titles] for _ in range(1 + WARM_ROUNDS)]
    yield Row(f"{size}: the slowest first visit to a page", max(rounds[0]))
    for title, warm in zip(titles, zip(*rounds[1:], strict=True), strict=True):
        yield Row(f"{size}: {title}", statistics.median(warm))


def measure(scales: Sequence[int]) -> Iterator[Row]:
    for scale in scales:
        members, messages = scale * MEMBERS, scale * MESSAGES
        with new_home(), closing(Engine(load_settings())) as engine:
            build(engine, members, messages)
            yield from tour(f"{members:,} members, {messages:,} messages")
