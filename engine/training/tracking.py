"""Logging a finished run to MLflow: settings and figures, with no text and no server's id."""

import logging
import os
import time

from engine.settings import Settings
from engine.store.registry import Card
from engine.training.recipes import History

EXPERIMENT = "likeme"
MOST_LOSSES = 500


def tracking_uri(settings: Settings) -> str:
    return settings.mlflow_uri or f"sqlite:///{(settings.home / 'mlflow.db').as_posix()}"


def track(settings: Settings, name: str, card: Card, history: History) -> None:
    os.environ["MLFLOW_DISABLE_TELEMETRY"] = "true"
    # Its own retries would hold a job for minutes when the server is down.
    os.environ.setdefault("MLFLOW_HTTP_REQUEST_MAX_RETRIES", "2")
    from filelock import FileLock
    from mlflow import MlflowClient
    from mlflow.entities import Metric, Param

    logging.getLogger("mlflow").setLevel(logging.WARNING)
    now, stride = int(1000 * time.time()), len(history.losses) // MOST_LOSSES + 1
    metrics = [Metric("loss", loss, now, step) for step, loss in enumerate(history.losses)][
        ::stride
    ]
    for figures in history.checkpoints:
        metrics += [
            Metric(key, value, now, int(figures["round"])) for key, value in figures.items()
        ]
    metrics += [Metric(key, value, now, 0) for key, value in card.scores.items()]
    params = [Param(key, str(value)) for key, value in (card.settings | card.data).items()]
    # Jobs that end together must not both create the tables or the experiment.
    with FileLock(settings.home / "mlflow.lock"):
        client = MlflowClient(tracking_uri(settings))
        found = client.get_experiment_by_name(EXPERIMENT)
        experiment = found.experiment_id if found else client.create_experiment(EXPERIMENT)
    run = client.create_run(experiment, tags={"verdict": card.verdict}, run_name=name).info.run_id
    client.log_batch(run, metrics, params)
    client.set_terminated(run)
