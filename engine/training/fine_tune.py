"""One server's fine-tune from end to end: pairs, training, conversion, gate, registry."""

import hashlib
from collections.abc import Callable
from dataclasses import asdict
from functools import partial
from itertools import count

from engine.app import Engine
from engine.models import shipped_adapter
from engine.rewrite.flan import FlanProposer
from engine.rewrite.meaning import MeaningModel
from engine.rewrite.server_models import ServerModels
from engine.store.jobs import Options
from engine.store.registry import Card, Registry
from engine.training.cluster import train_on_cluster
from engine.training.origins import trainable
from engine.training.recipes import Run, Step, recipe_for
from engine.training.resources import require_memory
from engine.training.server_pairs import LessonMaker, Lessons
from engine.training.tracking import track
from engine.training.workspace import Workspace

STEPS_BETWEEN_CHECKS = 10


class FineTune:
    """Raises Declined where it cannot be done, and DataWithdrawnError if it must start again."""

    def __init__(self, engine: Engine, guild: str, options: Options) -> None:
        self._engine, self._options = engine, options
        self._material = trainable(engine.store, guild)
        self._base = options.base or engine.settings.train_model or engine.settings.model
        self._start = shipped_adapter(self._base) if options.preset == "lora" else None
        self._recipe = recipe_for(options.preset, self._start)
        self._settings = {
            "base": self._base,
            "from_shipped_adapter": self._start is not None,
            "discord_permission": self._material.permitted,
            **engine.settings.model_dump(include={"retriever", "examples", "style_model"}),
            **asdict(self._recipe),
        }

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

    def run(
        self,
        minutes: float,
        halvings: int,
        log: Callable[[str], None],
        watch: Callable[[Step], None],
    ) -> str:
        settings, store, guild = self._engine.settings, self._engine.store, self._material.guild
        require_memory(self._base, not (self._recipe.rank or settings.ray_address))
        meaning = MeaningModel(settings)
        maker = LessonMaker(self._material, settings, self._engine.profiles.encoder, meaning)
        lessons = maker.lessons(self._recipe.epochs, from_scratch=self._start is None)
        workspace, steps = Workspace(store, self._material, self.inputs), count()

        def watch_and_check(step: Step) -> None:
            if next(steps) % STEPS_BETWEEN_CHECKS == 0:
                workspace.check()
            watch(step)

        # These bring torch and scikit-learn, which a job that declines should not wait for.
        from engine.convert import convert
        from engine.training.gate import Gate, Verdict
        from engine.training.wording import train_wording, training_device

        place = settings.ray_name if settings.ray_address else training_device(settings.device)
        log(
            f"Training {self._base} on {place}, for at most {minutes:.3g} min: "
            f"{len(lessons.pairs):,} pairs in {self._recipe.epochs} epochs."
        )
        run = Run(
            self._start,
            60 * minutes,
            settings.device,
            halvings,
            True,
            watch_and_check,
            workspace.locked,
        )
        train = (
            partial(train_on_cluster, settings.ray_address)
            if settings.ray_address
            else train_wording
        )
        losses = train(self._base, lessons.pairs, workspace.weights, self._recipe, run)

        log("Converting it to int8, and comparing that with the live model.")
        shared = FlanProposer(settings)
        with workspace.locked():
            convert(
                "writer", self._base, workspace.converted, workspace.weights, lessons.rewordings
            )
            candidate = shared.with_model(workspace.converted)
        gate = Gate(lessons.held_out, lessons.profiles, meaning)
        verdict = Verdict(
            gate.trial(ServerModels(shared, store, 1).of(guild)), gate.trial(candidate)
        )

        card = Card(
            inputs=self.inputs,
            data=self._counts(lessons) | {"steps": len(losses)},
            settings=self._settings | {"minutes": minutes},
            scores=verdict.scores(),
            verdict=str(verdict),
        )
        number = workspace.register(self._options, card, live=verdict.objection is None)
        try:
            track(settings, f"model {number}", card, losses)
        except Exception as error:  # noqa: BLE001  The model is made, whatever became of its log.
            log(f"Not logged to MLflow ({type(error).__name__}). Check LIKEME_MLFLOW_URI.")
        return f"Model {number}: {verdict}"

    def _counts(self, lessons: Lessons) -> dict[str, int]:
        return {
            "members": len(lessons.profiles),
            "texts": sum(map(len, self._material.texts.values())),
            "texts_barred": self._material.barred,
            "feedback": sum(map(len, self._material.feedback.values())),
            "pairs": len(lessons.pairs),
            "held_out": len(lessons.held_out),
        }
