"""What every tuning of a server's model goes through: training, conversion, gate, registry."""

import hashlib
from abc import ABC, abstractmethod
from collections.abc import Callable
from dataclasses import dataclass
from itertools import count
from pathlib import Path
from typing import Any, Protocol

from engine.app import Engine
from engine.memory import release_memory
from engine.store.jobs import Options
from engine.store.registry import Card, Registry
from engine.training.cluster import Train, train_on_cluster
from engine.training.origins import Material
from engine.training.recipes import History, Run, Step
from engine.training.tracking import track
from engine.training.workspace import Workspace

STEPS_BETWEEN_CHECKS = 10


class Judgement(Protocol):
    @property
    def objection(self) -> str | None: ...

    def scores(self) -> dict[str, float]: ...


@dataclass(frozen=True)
class Plan:
    train: Train
    lessons: Any  # what `train` takes, as is `recipe`
    recipe: Any
    summary: str
    counts: dict[str, int]
    judge: Callable[[Workspace], Judgement]  # converts the weights, and tries them


class Tuning(ABC):
    """Raises Declined where it cannot be done, and DataWithdrawnError if it must start again."""

    _start: Path | None  # the adapter that training goes on from
    _settings: dict[str, Any]

    def __init__(self, engine: Engine, options: Options, material: Material) -> None:
        self._engine, self._options, self._material = engine, options, material
        self._base = options.base or engine.settings.train_model or engine.settings.model

    @abstractmethod
    def _plan(self) -> Plan: ...

    @property
    def inputs(self) -> str:
        """A text's id changes with its words, and feedback is only ever added."""
        ids = [text.id for texts in self._material.texts.values() for text in texts]
        feedback = [one.time for given in self._material.feedback.values() for one in given]
        digest = hashlib.sha256(repr((ids, feedback, self._settings)).encode())
        digest.update(self._start.read_bytes() if self._start else b"")
        return digest.hexdigest()[:16]

    def was_tried(self) -> bool:
        models = Registry(self._engine.store).of(self._material.guild)
        return any(model.card.inputs == self.inputs for model in models)

    def _common_settings(self) -> dict[str, Any]:
        return {
            "base": self._base,
            "discord_permission": self._material.permitted,
            **self._engine.settings.model_dump(include={"retriever", "examples", "style_model"}),
        }

    def run(
        self,
        minutes: float,
        halvings: int,
        log: Callable[[str], None],
        watch: Callable[[Step], None],
    ) -> str:
        settings, inputs, plan = self._engine.settings, self.inputs, self._plan()
        workspace, steps = Workspace(self._engine.store, self._material, inputs), count()
        release_memory()

        def watch_and_check(step: Step) -> None:
            if next(steps) % STEPS_BETWEEN_CHECKS == 0:
                workspace.check()
            watch(step)

        from engine.training.wording import training_device  # torch, once nothing has declined

        place = settings.ray_name if settings.ray_address else training_device(settings.device)
        log(f"Training {self._base} on {place}, for at most {minutes:.3g} min: {plan.summary}.")
        run = Run(
            self._start,
            60 * minutes,
            settings.device,
            halvings,
            True,
            watch_and_check,
            workspace.locked,
        )
        work = self._base, plan.lessons, workspace.weights, plan.recipe, run
        history: History = (
            train_on_cluster(settings.ray_address, plan.train, *work)
            if settings.ray_address
            else plan.train(*work)
        )

        log("Converting it to int8, and comparing that with the live model.")
        release_memory()
        verdict = plan.judge(workspace)
        release_memory()
        card = Card(
            inputs=inputs,
            data=plan.counts | history.counts(),
            settings=self._settings | {"minutes": minutes},
            scores=verdict.scores() | history.best(),
            verdict=str(verdict),
        )
        number = workspace.register(self._options, card, live=verdict.objection is None)
        try:
            track(settings, f"model {number}", card, history)
        except Exception as error:  # noqa: BLE001  The model is made, whatever became of its log.
            log(f"Not logged to MLflow ({type(error).__name__}). Check LIKEME_MLFLOW_URI.")
        return f"Model {number}: {verdict}"
