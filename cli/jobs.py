"""`likeme jobs` and `likeme nightly`."""

import time
from contextlib import closing
from typing import TYPE_CHECKING

import click

from engine.app import Engine
from engine.errors import LikemeError
from engine.progress import note

if TYPE_CHECKING:
    from engine.store.jobs import Job

JOBS_LISTED = 20


def require_server(engine: Engine, guild: str) -> None:
    if guild not in engine.store.guilds.list():
        known = ", ".join(engine.store.guilds.list()) or "none; add one with `likeme import`"
        raise LikemeError(f"Nothing is known of server {guild!r}. Known servers: {known}.")


def follow(engine: Engine, numbers: list[int]) -> list[Job]:
    """Run these jobs here, unless a worker is quicker to take them, and show their lines."""
    from engine.jobs.worker import POLL_SECONDS, Worker
    from engine.store.jobs import Jobs

    queue, shown = Jobs(engine.store), dict.fromkeys(numbers, 0)
    if ahead := [job.id for job in queue.open() if job.state == "running" and job.id not in shown]:
        note(f"Job {ahead[0]} is running, and may have to end first.")
    with closing(Worker(engine, only=numbers)) as worker:
        while True:
            worker.tick()
            found = list(filter(None, map(queue.get, numbers)))
            if len(found) < len(numbers):
                raise LikemeError("The job is gone: its server was erased, or a backup restored.")
            for job in found:
                for line in queue.lines(job.id)[shown[job.id] :]:
                    note(f"Job {job.id}: {line}")
                    shown[job.id] += 1
            if not any(job.is_open for job in found):
                return found
            time.sleep(POLL_SECONDS)


def run_night(engine: Engine) -> None:
    from engine.jobs.nightly import report, start_night
    from engine.store.jobs import Jobs

    night = start_night(engine)
    ended = follow(engine, [job.id for job in Jobs(engine.store).of_night(night.id)])
    click.echo(report(engine, night))
    if any(job.state == "failed" for job in ended):
        raise LikemeError("Part of the run failed. The reason is above.")


@click.command()
@click.option("--report", "only_report", is_flag=True, help="Show the last run's report instead.")
@click.pass_obj
def nightly(engine: Engine, only_report: bool) -> None:
    """Refresh profiles and prompts, and retrain what has changed: tonight's run, now."""
    from engine.jobs.nightly import report
    from engine.store.nights import Nights

    if not only_report:
        run_night(engine)
    elif night := Nights(engine.store).latest_with_jobs():
        click.echo(report(engine, night))
    else:
        click.echo("There has been no nightly run yet.")


@click.command()
@click.argument("number", type=click.IntRange(1, 2**62), required=False)
@click.option("--cancel", is_flag=True, help="Stop that job.")
@click.pass_obj
def jobs(engine: Engine, number: int | None, cancel: bool) -> None:
    """List the latest jobs, or show the log of job NUMBER."""
    from engine.jobs.worker import recover
    from engine.store.jobs import Jobs

    if cancel and number is None:
        raise click.UsageError("Give the number of the job to cancel.")
    queue = Jobs(engine.store)
    recover(engine.store)
    if number is None:
        click.echo("\n".join(map(_summary, queue.latest(JOBS_LISTED))) or "There are no jobs.")
        return
    if cancel and not queue.cancel(number):
        note(f"Job {number} is neither queued nor running.")
    if (job := queue.get(number)) is None:
        raise LikemeError(f"There is no job {number}. `likeme jobs` lists them.")
    click.echo("\n".join([*queue.lines(number), _summary(job)]))


def _summary(job: Job) -> str:
    progress = "" if job.loss is None else f"{job.progress:.0%}, loss {job.loss:.3f}"
    return (
        f"{job.id:4}  {job.guild}  {job.kind:8}  {job.state:9}  {job.result or progress}".rstrip()
    )
