"""A server's own pairs through likeme's loop, and through a plain Seq2SeqTrainer run.

Loading the model is included on both sides. Time is linear in the pairs, so there is one size.
"""

from collections.abc import Callable, Iterator, Sequence
from contextlib import closing, redirect_stdout
from dataclasses import replace
from pathlib import Path

from transformers import (
    AutoModelForSeq2SeqLM,
    AutoTokenizer,
    DataCollatorForSeq2Seq,
    Seq2SeqTrainer,
    Seq2SeqTrainingArguments,
)

from cli.demo import GUILD, load_demo_server
from engine.app import Engine
from engine.models import WORDING
from engine.rewrite.meaning import MeaningModel
from engine.settings import load_settings
from engine.training.origins import trainable
from engine.training.recipes import PAPER_RECIPE, Run, recipe_for
from engine.training.server_pairs import LessonMaker
from engine.training.wording import train_wording
from engine.training.wording_pairs import Pair
from scripts.benchmark.measuring import in_new_process, new_home, timed
from scripts.benchmark.report import Row

PAIRS = 96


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


def time_training(what: str, train: Callable[[list[Pair], Path], None], pairs: list[Pair]) -> Row:
    with new_home() as folder, redirect_stdout(None):
        return timed(what, lambda: train(pairs, folder), len(pairs))


def demo_pairs() -> list[Pair]:
    with new_home(), closing(Engine(load_settings())) as engine:
        load_demo_server(engine)
        material, meaning = trainable(engine.store, GUILD), MeaningModel(engine.settings)
        maker = LessonMaker(material, engine.settings, engine.profiles.encoder, meaning)
        return maker.lessons(3, from_scratch=False).pairs[:PAIRS]


def measure(_: Sequence[int]) -> Iterator[Row]:
    pairs = demo_pairs()
    baseline = in_new_process(time_training, "`Seq2SeqTrainer`, every weight: a pair", plain, pairs)
    yield baseline
    row = in_new_process(time_training, "likeme's LoRA: a pair", ours, pairs)
    yield replace(row, baseline=baseline.seconds)
