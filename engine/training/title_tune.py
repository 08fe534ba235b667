"""One server's tuning of the model that writes titles."""

import hashlib
import shutil
from dataclasses import asdict, replace
from pathlib import Path

from pydantic import BaseModel

from engine.app import Engine
from engine.articles.article import Article, distinct, titled_by
from engine.articles.files import read_articles
from engine.headline.flan import TitleProposer
from engine.models import HEADLINE
from engine.rewrite.server_models import ServerModels
from engine.store.jobs import Options
from engine.store.registry import Registry
from engine.training.origins import trainable
from engine.training.recipes import DETECTOR, Stages, title_recipe
from engine.training.resources import DETECTOR_BYTES, require_memory
from engine.training.title_lessons import TitleCorpus
from engine.training.tuning import Judgement, Plan, Tuning
from engine.training.workspace import Workspace

FEWEST_TO_TRAIN, FEWEST_HELD_OUT = 50, 10
MOST_TO_TEST = 400
ADAPTER = "adapter.safetensors"  # beside a converted model, for PPO to go on from


class Details(BaseModel, extra="forbid"):
    stages: Stages = "both"
    articles: list[Path] = []
    detector: str = DETECTOR


class TitleTune(Tuning):
    def __init__(self, engine: Engine, guild: str, options: Options) -> None:
        super().__init__(engine, options, trainable(engine.store, guild, "headline"))
        details = Details.model_validate(options.details)
        self._files = read_articles(details.articles)
        self._start = HEADLINE.adapter if self._base == HEADLINE.base else None
        if details.stages == "ppo":
            self._start = self._live_adapter() or self._start
        recipe = title_recipe(options.preset, details.stages, details.detector)
        self._recipe = replace(recipe, style_model=engine.settings.style_model)
        self._settings = {
            **self._common_settings(),
            "stages": details.stages,
            "articles": hashlib.sha256(repr(self._files).encode()).hexdigest()[:16],
            **asdict(recipe.supervised),
            **{f"ppo_{name}": value for name, value in asdict(recipe.ppo).items()},
            **{f"reward_{name}": value for name, value in asdict(recipe.reward).items()},
        }

    def _live_adapter(self) -> Path | None:
        for model in Registry(self._engine.store).of(self._material.guild):
            if (model.task, model.state) == ("headline", "live"):
                return model.folder / ADAPTER if model.card.settings["base"] == self._base else None
        return None

    def _articles(self) -> list[Article]:
        articles = []
        for member, texts in self._material.texts.items():
            articles += titled_by(member, self._material.feedback[member], texts)
        return distinct([*articles, *self._files])

    def _plan(self) -> Plan:
        corpus = TitleCorpus(self._articles(), self._engine.settings, self._engine.profiles.encoder)
        train, validation, test = (corpus.splits[part] for part in ("train", "validation", "test"))
        if len(train) < FEWEST_TO_TRAIN or min(len(validation), len(test)) < FEWEST_HELD_OUT:
            raise self._material.too_little(
                "Tuning headlines needs about 100 English texts with titles, and "
                f"{len(train) + len(validation) + len(test)} may be trained on. `--articles` adds "
                "news articles."
            )
        require_memory(self._base, False, DETECTOR_BYTES)
        lessons = corpus.lessons(self._recipe, from_scratch=self._start is None)
        from engine.training.titles import train_titles  # torch, once nothing has declined

        counts = {"articles": len(self._files), "titles": len(train), "pairs": len(lessons.pairs)}
        names = {"both": "supervised and then by PPO", "supervised": "supervised", "ppo": "by PPO"}
        return Plan(
            train_titles,
            lessons,
            self._recipe,
            f"{len(train):,} titles, {names[self._recipe.stages]}",
            self._material.counts() | counts | {"held_out": len(test[:MOST_TO_TEST])},
            lambda workspace: self._judge(workspace, corpus),
        )

    def _judge(self, workspace: Workspace, corpus: TitleCorpus) -> Judgement:
        from engine.convert import convert
        from engine.training.title_gate import TitleGate, TitleVerdict

        shared = TitleProposer(self._engine.settings)
        with workspace.locked():
            convert("titler", self._base, workspace.converted, workspace.weights)
            shutil.copy(workspace.weights, workspace.converted / ADAPTER)
            candidate = shared.with_model(workspace.converted)
        live = ServerModels(shared, self._engine.store, 1, "headline").of(self._material.guild)
        gate = TitleGate(corpus, MOST_TO_TEST, self._recipe.reward, self._engine.profiles.encoder)
        return TitleVerdict(gate.trial(live).served, gate.trial(candidate).served)
