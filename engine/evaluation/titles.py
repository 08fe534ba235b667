"""Title a server's held-out posts with each model, and compare with the real titles."""

import json
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, TextIO

from engine.app import Engine
from engine.articles.article import Article, distinct, titled_by
from engine.articles.files import read_articles
from engine.errors import LikemeError
from engine.evaluation.metrics import Mean, mean_of
from engine.evaluation.rewrites import Table
from engine.headline.flan import TitleProposer
from engine.models import HEADLINE
from engine.progress import progress_bars
from engine.store.feedback import Feedback
from engine.store.registry import Registry
from engine.training.recipes import DETECTOR, Reward
from engine.training.title_lessons import TitleCorpus

if TYPE_CHECKING:
    from engine.training.title_gate import Titles

FEWEST_POSTS, MOST_POSTS = 3, 400
FIRST_WORDS = 12
COLUMNS = {
    "rouge_1": "ROUGE-1",
    "rouge_l": "ROUGE-L",
    "adjectives": "Adjectives",
    "pos_match": "POS match",
    "word_diversity": "Diversity",
    "sentiment_difference": "Sentiment",
    "human": "Human",
    "faithful": "Faithful",
    "reward": "Reward",
}
STAGES = {"supervised": "supervised", "ppo": "PPO", "both": "PPO"}
Systems = dict[str, tuple["Titles", float]]  # by name, with the KL


def table_of(systems: Systems) -> Table:
    """KL is from the model that PPO started with, as measured on validation. It has no margin."""
    return {
        name: {label: mean_of(titles.scores[key].tolist()) for key, label in COLUMNS.items()}
        | {"KL": Mean(kl, 0)}
        for name, (titles, kl) in systems.items()
    }


def write_samples(texts: list[str], systems: Systems, file: TextIO) -> None:
    for place, text in enumerate(texts):
        row = {"text": text} | {name: made.texts[place] for name, (made, _) in systems.items()}
        print(json.dumps(row, ensure_ascii=False), file=file)


def compare_servers_titles(
    engine: Engine,
    guild: str,
    files: Sequence[Path] = (),
    most: int = MOST_POSTS,
    detector: str = DETECTOR,
) -> tuple[list[str], Systems]:
    articles = distinct([*_articles(engine, guild), *read_articles(files)])
    corpus = TitleCorpus(articles, engine.settings, engine.profiles.encoder)
    if len(corpus.splits["test"]) < FEWEST_POSTS:
        raise LikemeError(
            f"An evaluation of headlines needs about 30 English texts with titles, and {guild!r} "
            f'has {len(articles)}. Import rows with a "title", or wait for members\' forum posts.'
        )
    tuned = {
        f"Model {model.id}, {STAGES[model.card.settings['stages']]}": (
            TitleProposer(engine.settings).with_model(model.folder),
            model.card.scores["kept_kl"],
        )
        for model in reversed(Registry(engine.store).of(guild))
        if model.task == "headline" and model.state in ("live", "previous")
    }
    return compare_titles(engine, corpus, tuned, most, detector)


def compare_titles(
    engine: Engine,
    corpus: TitleCorpus,
    tuned: dict[str, tuple[TitleProposer, float]],
    most: int = MOST_POSTS,
    detector: str = DETECTOR,
) -> tuple[list[str], Systems]:
    """The posts of the test split, which no model is trained on, and each system's titles."""
    from engine.training.title_gate import TitleGate  # torch, for the detector

    gate = TitleGate(corpus, most, Reward(detector), engine.profiles.encoder)
    models = {
        "Untuned": (TitleProposer(engine.settings, replace(HEADLINE, adapter=None)), 0.0),
        "Shipped": (TitleProposer(engine.settings), 0.0),
        **tuned,
    }
    starts = [
        case.manner.typed(" ".join(case.post.text.split()[:FIRST_WORDS])) for case in gate.cases
    ]
    systems = {f"First {FIRST_WORDS} words": (gate.scored(starts), 0.0)}
    with progress_bars() as bars:
        for name, (model, kl) in bars.track(models.items(), description="Titling"):
            trial = gate.trial(model)
            systems |= {name: (trial.written, kl), f"{name}, checked": (trial.served, kl)}
    systems["The real title"] = gate.scored([case.real for case in gate.cases]), 0.0
    return [case.post.text for case in gate.cases], systems


def _articles(engine: Engine, guild: str) -> list[Article]:
    articles = []
    for name in (member.member for member in engine.store.members.list(guild)):
        given = Feedback(engine.store).of(guild, name, "headline")
        stored = engine.store.texts.recent(guild, name, titled=True)
        articles += titled_by(name, given, stored)
    return articles
