"""Time the admin's pages in Chromium on a large server. Run: python -m scripts.benchmark_admin

A page's time runs from the click on its link until its script has ended and the browser has drawn.
"""

import os
import statistics
import time
from contextlib import ExitStack, closing
from pathlib import Path
from tempfile import TemporaryDirectory

import click

from admin.app import VIEWS
from engine.app import Engine
from engine.ingest.importer import import_paths
from engine.ingest.reading import Options
from engine.jobs.evaluate_task import Plan, perform
from engine.progress import note
from engine.settings import Settings
from engine.store.activity import DAYS_KEPT, Activity, Served
from engine.store.jobs import Jobs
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
    if job := jobs.get(jobs.add(GUILD, Plan(per_member=3).options())):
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


@click.command(help=__doc__)
@click.option("--members", type=click.IntRange(2), default=1000, show_default=True)
@click.option("--messages", type=click.IntRange(100), default=1_000_000, show_default=True)
@click.option(
    "--keep",
    type=click.Path(file_okay=False, path_type=Path),
    help="Build the data in this folder and leave it, or use what an earlier run left there.",
)
def main(members: int, messages: int, keep: Path | None) -> None:
    with ExitStack() as stack:
        folder = keep or Path(stack.enter_context(TemporaryDirectory()))
        os.environ["LIKEME_HOME"] = str(folder.resolve() / "home")
        os.environ["LIKEME_KEY_FILE"] = str(folder.resolve() / "key")
        engine = stack.enter_context(closing(Engine(Settings())))
        if not (folder / "built").exists():
            build(engine, members, messages)
            (folder / "built").touch()
        joined = engine.store.members.list(GUILD)
        texts = sum(engine.store.texts.count(GUILD, member.member) for member in joined)
        click.echo(f"{len(joined):,} members, {texts:,} messages")

        (engine.store.home / "admin-password").unlink(missing_ok=True)
        origin, password = stack.enter_context(running_admin("admin"))
        visit = stack.enter_context(visiting(origin))
        visit.log_in(password)
        # Logging in opens the first page, so each round ends with that one.
        first, *others = (view.title for view in VIEWS.values())
        titles = [*others, first]
        rounds = [[seconds_to_draw(visit, t) for t in titles] for _ in range(1 + WARM_ROUNDS)]
    click.echo(f"{'':20}{'first click':>12}{'warm, median':>14}{'warm, slowest':>15}")
    for title, (cold, *warm) in zip(titles, zip(*rounds, strict=True), strict=True):
        click.echo(f"{title:20}{cold:10.2f} s{statistics.median(warm):12.2f} s{max(warm):13.2f} s")


if __name__ == "__main__":
    main()
