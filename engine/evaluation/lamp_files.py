"""LaMP-4 (headlines) and LaMP-7 (tweets), read from their official files."""

from pathlib import Path

from pydantic import BaseModel, TypeAdapter, ValidationError

from engine.errors import LikemeError


class Item(BaseModel):
    text: str
    title: str | None = None  # in LaMP-4


class Question(BaseModel):
    id: str
    input: str
    profile: list[Item]
    gold: str = ""  # from the outputs file

    @property
    def draft(self) -> str:
        return self.input.partition(": ")[2]

    @property
    def wants_headline(self) -> bool:
        return any(item.title for item in self.profile)


class Gold(BaseModel):
    id: str
    output: str


class Golds(BaseModel):
    golds: list[Gold]


def read_questions(questions_file: Path, outputs_file: Path) -> list[Question]:
    questions = _read(questions_file, list[Question])
    golds = {gold.id: gold.output for gold in _read(outputs_file, Golds).golds}
    if not questions or any(question.id not in golds for question in questions):
        raise LikemeError(f"{outputs_file} does not answer {questions_file}. Give a matching pair.")
    return [question.model_copy(update={"gold": golds[question.id]}) for question in questions]


def _read[Shape](path: Path, shape: type[Shape]) -> Shape:
    try:
        return TypeAdapter(shape).validate_json(path.read_text("utf-8-sig"))
    except (ValidationError, UnicodeDecodeError) as error:
        raise LikemeError(
            f"{path} is not in LaMP-4's or LaMP-7's form. Give a questions file, then its outputs."
        ) from error
