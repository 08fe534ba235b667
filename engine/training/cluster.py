"""The same training function on a Ray cluster. Lessons go out and weights come back, as bytes."""

import os
from collections.abc import Callable
from dataclasses import replace
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from engine.errors import LikemeError
from engine.training.recipes import History, Run, Step

POLL_SECONDS = 2
# From the base model, the lessons, where to write, the recipe and the run.
Train = Callable[[str, Any, Path, Any, Run], History]


class Trainer:
    """Lives on the cluster, and dies with the connection of the job that made it."""

    def __init__(self) -> None:
        self._step: Step | None = None

    def step(self) -> Step | None:
        return self._step

    def train(
        self,
        train: Train,
        base: str,
        lessons: Any,
        recipe: Any,
        start: bytes | None,
        seconds: float,
    ) -> tuple[bytes, History]:
        # No checkpoints: forgetting could not reach one that a killed job left here.
        run = Run(seconds=seconds, checkpoints=False, watch=lambda s: setattr(self, "_step", s))
        with TemporaryDirectory() as folder:
            output, first = Path(folder, "tuned"), Path(folder, "start")
            if start:
                first.write_bytes(start)
                run = replace(run, start=first)
            history = train(base, lessons, output, recipe, run)
            return output.read_bytes(), history


def train_on_cluster(
    address: str, train: Train, base: str, lessons: Any, output: Path, recipe: Any, run: Run
) -> History:
    os.environ["RAY_USAGE_STATS_ENABLED"] = "0"
    os.environ.setdefault("RAY_AUTH_MODE", "token")  # what `ray start` expects by default
    try:
        import ray
    except ImportError as error:
        raise LikemeError(
            'LIKEME_RAY_ADDRESS is set, but Ray is not installed. Install ".[ray]", or unset it.'
        ) from error
    try:
        with ray.init(address, log_to_driver=False):
            gpus = min(1, ray.cluster_resources().get("GPU", 0))
            actor = ray.remote(num_cpus=1, num_gpus=gpus, max_concurrency=2)(Trainer).remote()
            start = run.start.read_bytes() if run.start else None
            result = actor.train.remote(train, base, lessons, recipe, start, run.seconds)
            finished = False
            while not finished:
                finished = bool(ray.wait([result], timeout=POLL_SECONDS)[0])
                if run.watch and (step := ray.get(actor.step.remote())):
                    run.watch(step)
            weights, history = ray.get(result)
    except (ConnectionError, RuntimeError, ray.exceptions.RayError) as error:
        # Its message may quote the arguments, which are members' text.
        raise LikemeError(
            f"Training at {address} failed ({type(error).__name__}). Check the tunnel, the token, "
            "that the cluster has the same releases of Python, Ray and likeme, and that it was "
            "started with GRPC_ENABLE_FORK_SUPPORT=0."
        ) from error
    with run.writing():
        output.write_bytes(weights)
    return History(*history)
