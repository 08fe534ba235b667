"""The text that the shipped weights learn from: model-written rewordings and public chat."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import NamedTuple

from engine.ingest.jsonl import read_rows
from engine.redact import redact
from engine.style.formality import phrase_table
from engine.text.spellings import contract

REWORDINGS = Path(__file__).with_name("data") / "wording"
JUDGED = REWORDINGS.with_name("judged")
MARKED_EDIT = re.compile(r"\[([^>\]]*)>([^\]]*)\]")


class Rewording(NamedTuple):
    stiff: str
    plain: str
    brief: str
    wrong: str  # plain or brief, with one subtle change of meaning


class Judged(NamedTuple):
    draft: str
    candidate: str
    same: bool


def read_rewordings() -> list[Rewording]:
    return [
        Rewording(*line.split(" | "))
        for path in sorted(REWORDINGS.glob("*.txt"))
        for line in path.read_text("utf-8").splitlines()
    ]


def read_close_rewordings(part: str = "*") -> list[tuple[str, str]]:
    """(stiff, plain) pairs of longer sentences, in which only the formal words change."""
    paths = sorted(REWORDINGS.with_name("close-wording").glob(f"{part}/*.txt"))
    rows = (line.split(" | ") for path in paths for line in path.read_text("utf-8").splitlines())
    return [(stiff, plain) for stiff, plain in rows]


def read_marked_rewordings() -> list[tuple[str, str]]:
    """(stiff, plain) pairs of short sentences, from lines such as "It [ceased>stopped]."."""
    paths = sorted(REWORDINGS.with_name("marked-wording").glob("*.txt"))
    lines = (line for path in paths for line in path.read_text("utf-8").splitlines())
    return [(MARKED_EDIT.sub(r"\1", line), MARKED_EDIT.sub(r"\2", line)) for line in lines]


def rewording_pairs() -> Iterator[tuple[str, str]]:
    """Every change of wording that the adapter is shown, contracted as it sees them."""
    for row in read_rewordings():
        stiff, plain, brief = map(contract, row[:3])
        yield from ((stiff, plain), (stiff, brief))
    for stiff, plain in (*read_close_rewordings(), *read_marked_rewordings()):
        yield contract(stiff), contract(plain)
    for formal, everyday in phrase_table():
        yield from [(contract(formal), contract(everyday))] * 3


def read_free_rewordings() -> list[Rewording]:
    """Looser than Flan-T5 is taught to write, as an LLM or a person would reword."""
    lines = REWORDINGS.with_name("free-rewordings.txt").read_text("utf-8").splitlines()
    rows = (line.split(" | ") for line in lines)
    return [Rewording(draft, good, good, wrong) for draft, good, wrong in rows]


def read_judged_rewordings(part: str) -> list[list[Judged]]:
    """For each draft, what an adapter wrote, with model-labelled verdicts."""
    lines = (JUDGED / f"{part}.txt").read_text("utf-8").splitlines()
    return [
        [Judged(draft, marked[2:], marked[0] == "+") for marked in candidates]
        for draft, *candidates in (line.split(" | ") for line in lines)
    ]


def read_flourishes() -> list[tuple[str, str]]:
    """Messages, each after the letters of the flourishes that suit it. Model-labelled."""
    lines = REWORDINGS.with_name("flourishes.txt").read_text("utf-8").splitlines()
    return [(letters, text) for letters, text in (line.split(" | ") for line in lines)]


def read_authors(paths: Iterable[Path]) -> dict[str, list[str]]:
    """Each author's messages, leaving out any with a secret or a contact detail."""
    authors = defaultdict(list)
    for path in paths:
        for _, row in read_rows(path):
            if redact(row["text"]) == row["text"]:
                authors[row["member"]].append(row["text"])
    return dict(authors)
