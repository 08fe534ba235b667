"""Authors for the 7/2/3 protocol: texts to build a prompt from, to validate it, and to test it."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path

from pydantic import BaseModel, Field, TypeAdapter, ValidationError

from engine.app import Engine
from engine.errors import LikemeError
from engine.llm.question import Asker
from engine.redact import redact
from engine.style.profiles import TooFewTexts
from engine.ticl.access import has_agreed
from engine.ticl.examples import choose
from engine.ticl.neutral import with_task
from engine.ticl.prompt import Example, Prompt

SIZES = {"train": 7, "val": 2, "test": 3}
# Of twelve texts that run from typical to unusual, so that each part gets some of both.
PLACES = {"train": (0, 1, 3, 5, 7, 9, 11), "val": (4, 8), "test": (2, 6, 10)}


@dataclass(frozen=True)
class Author:
    name: str
    start: Prompt
    validation: Sequence[Example]
    test: Sequence[Example]


class _Row(BaseModel, str_strip_whitespace=True):
    prompt: str = Field(min_length=1)
    output: str = Field(min_length=1)


def authors_in(folder: Path, most: int) -> list[Author]:
    """Those who are in all three files. Texts beyond 7, 2 and 3 are left out."""
    train, validation, test = (_read(folder / f"{part}.json", SIZES[part]) for part in SIZES)
    names = [name for name in train if train[name] and validation.get(name) and test.get(name)]
    if not names:
        raise LikemeError(f"No author has texts in all three files of {folder}. Check their names.")
    return [
        Author(name, Prompt(kind="write").having(*train[name]), validation[name], test[name])
        for name in names[:most]
    ]


def _read(path: Path, most: int) -> dict[str, list[Example]]:
    try:
        rows = TypeAdapter(dict[str, list[_Row]]).validate_json(path.read_text("utf-8-sig"))
    except (OSError, UnicodeDecodeError, ValidationError) as error:
        why = "cannot be read" if isinstance(error, OSError) else "is not in the expected form"
        raise LikemeError(
            f"{path} {why}. The folder needs train.json, val.json and test.json, each like "
            '{"author": [{"prompt": "the task", "output": "their text"}]}.'
        ) from None
    return {
        name: [Example(task=redact(row.prompt), text=redact(row.output)) for row in theirs[:most]]
        for name, theirs in rows.items()
    }


def members_of(
    engine: Engine, guild: str, most: int, asker_for: Callable[[str], Asker], model: str
) -> list[Author]:
    """Those who agreed to the host. The task of a message is its neutral version."""
    authors: list[Author] = []
    for member in engine.store.members.list(guild):
        if len(authors) == most or not has_agreed(engine.settings, member):
            continue
        try:
            chosen = choose(engine.profiles.get(guild, member.member), sum(SIZES.values()))
        except TooFewTexts:
            continue
        if len(chosen) == sum(SIZES.values()):
            llm = asker_for(member.member)
            train, validation, test = (
                [with_task(llm, model, chosen[place].text) for place in PLACES[part]]
                for part in SIZES
            )
            start = Prompt(kind="rewrite").having(*train)
            authors.append(Author(member.member, start, validation, test))
    if not authors:
        raise LikemeError(
            f"Nobody in server {guild!r} has both agreed to {engine.settings.llm_host} and written "
            f"{sum(SIZES.values())} usable messages. Run `likeme import --consented` with this "
            "endpoint set, or have members choose the ticl method in /restyle."
        )
    return authors
