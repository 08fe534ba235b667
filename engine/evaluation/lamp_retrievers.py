"""The published comparison: a fine-tuned Flan-T5 on LaMP, prompted by each retriever in turn."""

import html
import random
import re
from collections.abc import Sequence
from pathlib import Path
from tempfile import TemporaryDirectory

from engine.app import Engine
from engine.convert import convert
from engine.device import serving_device
from engine.evaluation.lamp_files import Item, Question
from engine.evaluation.metrics import rouge
from engine.evaluation.rewrites import Table
from engine.models import shipped_adapter
from engine.progress import note
from engine.rewrite.facts import changed_fact
from engine.rewrite.flan import BEAMS
from engine.rewrite.prompt import lamp_prompt
from engine.rewrite.writer import Writer
from engine.style.profiles import Profile
from engine.style.retrievers import Retriever
from engine.training.recipes import Preset, Run, recipe_for
from engine.training.server_pairs import profile_of
from engine.training.wording import MAX_TOKENS, train_wording
from engine.training.wording_pairs import Pair

Row = tuple[str, int]  # a retriever, and how many texts it puts in the prompt
RETRIEVERS = {"bm25": "BM25", "semantic": "Semantic", "random": "Random", "style": "Style"}
ROWS: dict[str, Row] = {
    "No retrieval": ("none", 0),
    **{f"{title}, k={k}": (name, k) for name, title in RETRIEVERS.items() for k in (1, 3)},
}
MOST_OUTPUT_TOKENS = 64
MENTION_OR_LINK = re.compile(r"@\w+|https?://\S+")


def cleaned(tweet: str, draft: str = "") -> str:
    """Without the mentions and links that the draft lacks, which a model would learn to invent."""
    kept = MENTION_OR_LINK.sub(lambda m: m[0] if m[0] in draft else "", html.unescape(tweet))
    return " ".join(kept.split())


class Prompter:
    def __init__(self, engine: Engine) -> None:
        self._encoder = engine.profiles.encoder
        self._retrievers = {
            name: Retriever(engine.settings.model_copy(update={"retriever": name, "examples": 3}))
            for name in RETRIEVERS
        }
        self._profiles: dict[str, Profile] = {}

    def prompt(self, question: Question, row: Row) -> str:
        items = self._retrieved(question, *row)
        if not question.wants_headline:
            return lamp_prompt(question.draft, [cleaned(item.text) for item in items])
        titled = " , and ".join(f'"{item.title}" is the title for "{item.text}"' for item in items)
        return f"{titled} . {question.input}" if items else question.input

    def _retrieved(self, question: Question, retriever: str, count: int) -> list[Item]:
        items = {item.text: item for item in question.profile if item.text.strip()}
        if not (count and items):
            return []
        if (key := question.id + question.input) not in self._profiles:
            self._profiles[key] = profile_of(list(items), self._encoder)
        found = self._retrievers[retriever].examples(self._profiles[key], question.draft)
        return [items[text] for text in found[:count]]


def compare_retrievers(
    engine: Engine,
    training: Sequence[Question],
    questions: Sequence[Question],
    minutes: float | None,
    preset: Preset,
    each: bool,
) -> Table:
    settings, prompter, rng = engine.settings, Prompter(engine), random.Random(0)
    base = settings.train_model or settings.model
    start = shipped_adapter(base) if preset == "lora" else None
    recipe = recipe_for(preset, start)
    run = Run(start, 60 * (minutes or settings.train_minutes), settings.device, checkpoints=False)
    table = {}
    for names in [[name] for name in ROWS] if each else [list(ROWS)]:
        note(f"Training one model on {len(training):,} questions, with: {'; '.join(names)}.")
        pairs = [
            Pair(prompter.prompt(one, ROWS[rng.choice(names)]), cleaned(one.gold, one.input))
            for _ in range(recipe.epochs)
            for one in rng.sample(training, len(training))
        ]
        with TemporaryDirectory() as scratch:
            weights, folder = Path(scratch, "weights"), Path(scratch, "int8")
            steps = len(train_wording(base, pairs, weights, recipe, run))
            note(f"Trained for {steps} steps of {recipe.batch_size} pairs. Answering.")
            convert("writer", base, folder, weights)
            model = Answerer(folder, serving_device(settings), shortlisted=bool(recipe.rank))
        for name in names:
            answers = model.answer(questions, [prompter.prompt(q, ROWS[name]) for q in questions])
            table[name] = rouge(answers, [question.gold for question in questions])
    return table


class Answerer:
    def __init__(self, folder: Path, device: str, shortlisted: bool) -> None:
        self._writer = Writer(folder, device)
        self._writer.tokenizer.enable_truncation(MAX_TOKENS, direction="left")
        self._shortlisted = shortlisted

    def answer(self, questions: Sequence[Question], prompts: list[str]) -> list[str]:
        written = self._writer.write(
            prompts,
            BEAMS,
            batch=16,
            no_repeat_ngram_size=3,
            max_decoding_length=MOST_OUTPUT_TOKENS,
            use_vmap=self._shortlisted,
        )
        return [
            _checked(question, [beam.text for beam in written[prompt]])
            for question, prompt in zip(questions, prompts, strict=True)
        ]


def _checked(question: Question, beams: list[str]) -> str:
    """As in serving, a paraphrase may not change a fact. A headline may leave facts out."""
    sound = (b for b in beams if question.wants_headline or not changed_fact(question.draft, b))
    return next(sound, question.draft)
