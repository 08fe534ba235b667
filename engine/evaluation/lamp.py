"""LaMP-7, the published method's benchmark: paraphrase a tweet as its author wrote it."""

from pathlib import Path
from typing import TypeVar

from pydantic import BaseModel, TypeAdapter, ValidationError

from engine.app import Engine
from engine.errors import LikemeError
from engine.evaluation.metrics import rouge
from engine.evaluation.rewrites import Table, rewrite_all
from engine.rewrite.proposal import NoProposer
from engine.rewrite.request import Request
from engine.rewrite.rewriter import Rewriter
from engine.store import FILES, Giver, NewText, Origin
from engine.style.profiles import MIN_TEXTS, wording_of

GUILD = "lamp"
Shape = TypeVar("Shape")


class Tweet(BaseModel):
    text: str


class Question(BaseModel):
    id: str
    input: str
    profile: list[Tweet]


class Gold(BaseModel):
    id: str
    output: str


class Golds(BaseModel):
    golds: list[Gold]


def read(path: Path, shape: type[Shape]) -> Shape:
    try:
        return TypeAdapter(shape).validate_json(path.read_text("utf-8-sig"))
    except (ValidationError, UnicodeDecodeError) as error:
        raise LikemeError(
            f"{path} is not in LaMP-7's form. Give its questions file, then its outputs file."
        ) from error


def evaluate_lamp(scratch: Engine, questions_file: Path, outputs_file: Path) -> Table:
    """An author with too few tweets for a rewrite keeps the draft, and still counts."""
    questions = read(questions_file, list[Question])
    golds = {gold.id: gold.output for gold in read(outputs_file, Golds).golds}
    if not questions or any(question.id not in golds for question in questions):
        raise LikemeError(f"{outputs_file} does not answer {questions_file}. Give a matching pair.")
    drafts, requests = {}, []
    for question in questions:
        drafts[question.id] = question.input.partition(": ")[2]
        if len({wording_of(tweet.text) for tweet in question.profile}) >= MIN_TEXTS:
            scratch.store.members.join(GUILD, question.id, [FILES], Giver.OPERATOR)
            texts = [NewText(question.id, tweet.text, Origin.OWN) for tweet in question.profile]
            scratch.store.texts.add(GUILD, texts, FILES)
            requests.append(Request(GUILD, question.id, drafts[question.id]))

    references = [golds[question] for question in drafts]
    table = {"Unchanged draft": rouge(list(drafts.values()), references)}
    for name, rewriter in (
        ("Habits alone", Rewriter(scratch.settings, scratch.profiles, NoProposer())),
        ("Rewrite", scratch.rewriter),
    ):
        outputs = zip(requests, rewrite_all(rewriter, requests, name), strict=True)
        answers = drafts | {request.member: output for request, output in outputs}
        table[name] = rouge(list(answers.values()), references)
    return table
