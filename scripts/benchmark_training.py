"""Training speed on a server's own pairs: likeme's loop, and a plain Seq2SeqTrainer run."""

import time
from collections.abc import Callable
from contextlib import closing
from pathlib import Path
from tempfile import TemporaryDirectory

import click
from transformers import (
    AutoModelForSeq2SeqLM,
    AutoTokenizer,
    DataCollatorForSeq2Seq,
    Seq2SeqTrainer,
    Seq2SeqTrainingArguments,
)

from engine.app import Engine
from engine.models import WORDING
from engine.rewrite.meaning import MeaningModel
from engine.settings import load_settings
from engine.training.origins import trainable
from engine.training.recipes import PAPER_RECIPE, Run, recipe_for
from engine.training.server_pairs import LessonMaker
from engine.training.wording import train_wording
from engine.training.wording_pairs import Pair


def ours(pairs: list[Pair], folder: Path) -> None:
    recipe = recipe_for("lora", WORDING.adapter)
    train_wording(WORDING.base, pairs, folder / "adapter", recipe, Run(WORDING.adapter))


def plain(pairs: list[Pair], folder: Path) -> None:
    tokenizer = AutoTokenizer.from_pretrained(WORDING.base)
    model = AutoModelForSeq2SeqLM.from_pretrained(WORDING.base)
    arguments = Seq2SeqTrainingArguments(
        str(folder),
        per_device_train_batch_size=PAPER_RECIPE.batch_size,
        learning_rate=PAPER_RECIPE.learning_rate,
        weight_decay=PAPER_RECIPE.weight_decay,
        warmup_steps=PAPER_RECIPE.warm_up,
        num_train_epochs=1,
        save_strategy="no",
        report_to="none",
        disable_tqdm=True,
    )
    rows = [tokenizer(prompt, text_target=target) for prompt, target in pairs]
    Seq2SeqTrainer(model, arguments, DataCollatorForSeq2Seq(tokenizer, model), rows).train()


@click.command()
@click.option("--guild", required=True, help="An imported corpus.")
@click.option("--pairs", "count", default=480, show_default=True)
def main(guild: str, count: int) -> None:
    """Loading the model is included on both sides."""
    with closing(Engine(load_settings())) as engine:
        material, meaning = trainable(engine.store, guild), MeaningModel(engine.settings)
        maker = LessonMaker(material, engine.settings, engine.profiles.encoder, meaning)
        pairs = maker.lessons(1, from_scratch=False).pairs[:count]
    trainers: dict[str, Callable[[list[Pair], Path], None]] = {"likeme": ours, "plain": plain}
    for name, train in trainers.items():
        with TemporaryDirectory() as folder:
            started = time.process_time()
            train(pairs, Path(folder))
            click.echo(
                f"{name}: {len(pairs) / (time.process_time() - started):.1f} pairs a CPU second"
            )


if __name__ == "__main__":
    main()
