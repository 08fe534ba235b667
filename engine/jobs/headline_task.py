"""The job that tunes a server's headline model."""

from engine.app import Engine
from engine.jobs.tasks import tune
from engine.store.jobs import Job
from engine.store.registry import Registry
from engine.training.title_tune import TitleTune


def perform(engine: Engine, job: Job) -> str:
    try:
        return tune(TitleTune, engine, job, job.options.minutes or engine.settings.train_minutes)
    finally:
        Registry(engine.store).prune(job.guild)
