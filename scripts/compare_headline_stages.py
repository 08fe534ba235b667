"""Train on a file of articles, and score the model after each stage, promoted or not."""

import json
from dataclasses import replace
from pathlib import Path

import click

from cli.evaluate import show
from engine.app import Engine
from engine.articles.files import read_articles
from engine.evaluation.titles import compare_titles, table_of, write_samples
from engine.headline.flan import TitleProposer
from engine.models import HEADLINE
from engine.progress import note
from engine.settings import load_settings
from engine.training.recipes import Run, Stages, title_recipe
from engine.training.title_gate import TitleVerdict
from engine.training.title_lessons import TitleCorpus
from engine.training.titles import train_titles


@click.command(help=__doc__)
@click.argument("articles", type=click.Path(exists=True, dir_okay=False, path_type=Path))
@click.argument("folder", type=click.Path(file_okay=False, path_type=Path))
@click.option("--minutes", nargs=2, default=(9.0, 14.0), help="Supervised, and PPO.")
def main(articles: Path, folder: Path, minutes: tuple[float, float]) -> None:
    with Engine(load_settings()).scratch() as engine:
        corpus = TitleCorpus(read_articles([articles]), engine.settings, engine.profiles.encoder)
        start, models = HEADLINE.adapter, {}
        stages: dict[Stages, str] = {"supervised": "Supervised", "ppo": "PPO"}
        for (stage, name), limit in zip(stages.items(), minutes, strict=True):
            adapter, record = folder / stage / "adapter", folder / stage / "history.json"
            if not record.exists():
                adapter.parent.mkdir(parents=True, exist_ok=True)
                recipe = title_recipe("lora", stage)
                lessons = corpus.lessons(recipe, from_scratch=False)
                history = train_titles(
                    HEADLINE.base, lessons, adapter, recipe, Run(start, 60 * limit)
                )
                record.write_text(json.dumps(history.counts() | history.best()))
            note(f"{name}: {record.read_text()}")
            model = TitleProposer(engine.settings, replace(HEADLINE, adapter=adapter))
            start, models[name] = adapter, (model, json.loads(record.read_text())["kept_kl"])
        texts, systems = compare_titles(engine, corpus, models)

    show(table_of(systems), as_json=False)
    for name in models:
        live, new = (systems[f"{one}, checked"][0] for one in ("Shipped", name))
        click.echo(f"{name} at the gate. {TitleVerdict(live, new)}")
    with (folder / "samples.jsonl").open("w", encoding="utf-8") as samples:
        write_samples(texts, systems, samples)


if __name__ == "__main__":
    main()
