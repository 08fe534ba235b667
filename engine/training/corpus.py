"""The text that the shipped weights learn from: model-written rewordings and public chat."""

from collections import defaultdict
from collections.abc import Iterable
from pathlib import Path
from typing import NamedTuple

from engine.ingest.jsonl import read_rows
from engine.redact import redact

REWORDINGS = Path(__file__).with_name("data") / "wording"


class Rewording(NamedTuple):
    stiff: str
    plain: str
    brief: str
    wrong: str  # plain or brief, with one subtle change of meaning


def read_rewordings() -> list[Rewording]:
    return [
        Rewording(*line.split(" | "))
        for path in sorted(REWORDINGS.glob("*.txt"))
        for line in path.read_text("utf-8").splitlines()
    ]


def read_authors(paths: Iterable[Path]) -> dict[str, list[str]]:
    """Each author's messages, leaving out any with a secret or a contact detail."""
    authors = defaultdict(list)
    for path in paths:
        for _, row in read_rows(path):
            if redact(row["text"]) == row["text"]:
                authors[row["member"]].append(row["text"])
    return dict(authors)
