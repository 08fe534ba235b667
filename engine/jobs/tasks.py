"""What a job does: a fine-tune, or all of one server's part in a night."""

import time
from collections import Counter
from collections.abc import Callable
from importlib import import_module

from engine.app import Engine
from engine.errors import LikemeError
from engine.store.jobs import Job, Jobs, Options
from engine.store.registry import Registry
from engine.ticl.access import has_agreed
from engine.training.fine_tune import FineTune
from engine.training.origins import Declined
from engine.training.recipes import Step
from engine.training.tuning import Tuning
from engine.training.workspace import DataWithdrawnError

SECONDS_BETWEEN_UPDATES = 2
LINES_OF_PROGRESS = 10
# Less is not worth the conversion and the gate that follow it.
FEWEST_MINUTES = 1


def perform(engine: Engine, job: Job) -> str:
    """Returns the job's result."""
    if job.options.task != "restyle":
        result: str = import_module(f"engine.jobs.{job.options.task}_task").perform(engine, job)
        return result
    minutes = job.options.minutes or engine.settings.train_minutes
    try:
        return _night(engine, job, minutes) if job.night else tune(FineTune, engine, job, minutes)
    finally:
        Registry(engine.store).prune(job.guild)


def tune(
    kind: Callable[[Engine, str, Options], Tuning], engine: Engine, job: Job, minutes: float
) -> str:
    while True:
        reporter = Reporter(Jobs(engine.store), job.id)
        try:
            tuning = kind(engine, job.guild, job.options)
            if job.night and tuning.was_tried():
                return "Not trained: nothing has changed."
            return tuning.run(minutes, job.deaths, reporter.log, reporter.watch)
        except DataWithdrawnError:
            reporter.log("Some of the data was withdrawn. Starting again without it.")


def _night(engine: Engine, job: Job, most_minutes: float) -> str:
    members = engine.store.members.list(job.guild)
    for member in members:
        engine.profiles.embed(job.guild, member.member)
    parts = [f"Profiles up to date: {len(members)}."]
    if any(has_agreed(engine.settings, member) for member in members):
        # Half, so that a slow endpoint cannot crowd training out.
        parts.append(_build_prompts(engine, job, min(most_minutes, _minutes_left(engine, job) / 2)))
    if (left := _minutes_left(engine, job)) < FEWEST_MINUTES:
        return " ".join([*parts, "Not trained: the night's time is spent."])
    try:
        parts.append(tune(FineTune, engine, job, min(most_minutes, left)))
    except Declined as reason:
        parts.append(f"Not trained. {reason}")
    return " ".join(parts)


def _minutes_left(engine: Engine, job: Job) -> float:
    now, jobs = time.time(), Jobs(engine.store).of_night(job.night or 0)
    spent = sum((one.ended_at or now) - one.started_at for one in jobs if one.started_at)
    return engine.settings.nightly_minutes - spent / 60


def _build_prompts(engine: Engine, job: Job, minutes: float) -> str:
    from engine.ticl.building import build_prompts

    try:
        states = Counter(one.state for one in build_prompts(engine, job.guild, minutes=minutes))
    except LikemeError as error:
        return f"TICL prompts stopped: {error}"
    return f"TICL prompts: {', '.join(f'{count} {state}' for state, count in states.items())}."


class Reporter:
    def __init__(self, jobs: Jobs, number: int) -> None:
        self._jobs, self._number = jobs, number
        self._updated, self._lines = 0.0, 0

    def log(self, line: str) -> None:
        self._jobs.log(self._number, line)

    def watch(self, step: Step) -> None:
        if step.done == 1 or time.monotonic() - self._updated >= SECONDS_BETWEEN_UPDATES:
            self._updated = time.monotonic()
            self._jobs.advance(self._number, step.done, step.loss)
        if (due := int(step.done * LINES_OF_PROGRESS)) > self._lines:
            self._lines = due
            self.log(
                f"{step.done:4.0%}  step {step.number}, loss {step.loss:.3f}, "
                f"{step.examples:,} examples in {step.seconds:.0f} s"
            )
