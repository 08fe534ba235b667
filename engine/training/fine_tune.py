"""One server's fine-tune of the model that rewords drafts."""

from collections.abc import Sequence
from dataclasses import asdict
from pathlib import Path

from engine.app import Engine
from engine.memory import release_memory
from engine.models import shipped_adapter
from engine.rewrite.flan import FlanProposer
from engine.rewrite.meaning import MeaningModel
from engine.rewrite.server_models import ServerModels
from engine.store.jobs import Options
from engine.training.origins import trainable
from engine.training.recipes import History, Recipe, Run, recipe_for
from engine.training.resources import require_memory
from engine.training.server_pairs import LessonMaker, Lessons
from engine.training.tuning import Judgement, Plan, Tuning
from engine.training.wording_pairs import Pair
from engine.training.workspace import Workspace


def train_rewording(
    base: str, pairs: Sequence[Pair], output: Path, recipe: Recipe, run: Run
) -> History:
    from engine.training.wording import train_wording

    return History(train_wording(base, pairs, output, recipe, run))


class FineTune(Tuning):
    def __init__(self, engine: Engine, guild: str, options: Options) -> None:
        super().__init__(engine, options, trainable(engine.store, guild))
        self._start = shipped_adapter(self._base) if options.preset == "lora" else None
        self._recipe = recipe_for(options.preset, self._start)
        self._settings = {
            **self._common_settings(),
            "from_shipped_adapter": self._start is not None,
            **asdict(self._recipe),
        }

    def _plan(self) -> Plan:
        settings, epochs = self._engine.settings, self._recipe.epochs
        require_memory(self._base, not (self._recipe.rank or settings.ray_address))
        meaning = MeaningModel(settings)
        maker = LessonMaker(self._material, settings, self._engine.profiles.encoder, meaning)
        lessons = maker.lessons(epochs, from_scratch=self._start is None)
        return Plan(
            train_rewording,
            lessons.pairs,
            self._recipe,
            f"{len(lessons.pairs):,} pairs in {epochs} epochs",
            self._material.counts()
            | {
                "members": len(lessons.profiles),
                "pairs": len(lessons.pairs),
                "held_out": len(lessons.held_out),
            },
            lambda workspace: self._judge(workspace, lessons),
        )

    def _judge(self, workspace: Workspace, lessons: Lessons) -> Judgement:
        """One model is loaded at a time, so that the job fits in memory beside the bot."""
        from engine.convert import convert

        with workspace.locked():
            convert(
                "writer", self._base, workspace.converted, workspace.weights, lessons.rewordings
            )
        release_memory()
        from engine.training.gate import Gate, Verdict

        settings, store, guild = self._engine.settings, self._engine.store, self._material.guild
        gate = Gate(lessons.held_out, lessons.profiles, MeaningModel(settings))
        # The table of plain phrases would cover for a model that has got worse.
        model = ServerModels(FlanProposer(settings, with_table=False), store, 1).of(guild)
        live = gate.trial(model)
        with workspace.locked():
            model = model.with_model(workspace.converted)
        release_memory()
        return Verdict(live, gate.trial(model))
