"""How well a style encoder names authors and ignores content, and how fast it is."""

import csv
import time
from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import astuple, dataclass
from pathlib import Path
from typing import NamedTuple

import numpy as np

from engine.errors import LikemeError
from engine.ingest.jsonl import read_rows
from engine.style.encoder import Encoder

TextsByAuthor = Mapping[str, Sequence[str]]


@dataclass(frozen=True)
class Attribution:
    accuracy: float
    authors: int
    messages: int
    messages_per_second: float


@dataclass(frozen=True)
class StelScore:
    stel: float
    stel_or_content: float
    questions: int


class StelQuestion(NamedTuple):
    """Two sentences, each in the same two styles."""

    anchor: str
    anchor_restyled: str
    same_style: str
    other_style: str


def read_authors(path: Path) -> dict[str, list[str]]:
    """Each member's texts in a JSON Lines file, plain or gzipped, oldest first if dated."""
    dated = defaultdict(list)
    for number, row in read_rows(path):
        match row:
            case {"member": str(member), "text": str(text)}:
                dated[member].append((str(row.get("time", "")), number, text))
            case _:
                raise LikemeError(
                    f"{path}, line {number} is not a message. "
                    'Write each as {"member": …, "text": …}.'
                )
    return {member: [text for *_, text in sorted(texts)] for member, texts in dated.items()}


def attribute(encoder: Encoder, history: TextsByAuthor, held_out: TextsByAuthor) -> Attribution:
    """Name the author of each held-out message, by the nearest mean of an author's history."""
    if unknown := sorted(held_out.keys() - history.keys()):
        raise LikemeError(f"No history for {', '.join(unknown[:5])}. Add it, or drop their texts.")
    if len(history) < 2 or not held_out:
        raise LikemeError("Attribution needs the history of two members, and a held-out message.")
    authors = {author: number for number, author in enumerate(history)}
    known = [text for texts in history.values() for text in texts]
    questioned = [text for texts in held_out.values() for text in texts]
    started = time.perf_counter()
    vectors = encoder.encode(known + questioned)
    seconds = time.perf_counter() - started
    *profiles, questions = np.split(vectors, np.cumsum([len(texts) for texts in history.values()]))
    means = np.stack([profile.mean(axis=0) for profile in profiles])
    named = (questions @ means.T / np.linalg.norm(means, axis=1)).argmax(axis=1)
    truth = [authors[author] for author, texts in held_out.items() for _ in texts]
    accuracy = float(np.mean(named == truth))
    return Attribution(accuracy, len(authors), len(questioned), len(vectors) / seconds)


def read_stel(folder: Path) -> dict[str, list[StelQuestion]]:
    """The questions in each of STEL's tab-separated files."""
    paths = sorted(folder.glob("*.tsv"))
    if not paths:
        raise LikemeError(f"{folder} has no .tsv file. Give a folder of STEL's question files.")
    return {path.stem: _read_stel_file(path) for path in paths}


def _read_stel_file(path: Path) -> list[StelQuestion]:
    questions = []
    try:
        with path.open(encoding="utf-8", newline="") as file:
            for row in csv.DictReader(file, delimiter="\t", restval=""):
                same, other = {"1": (1, 2), "2": (2, 1)}[row["Correct Alternative"]]
                alternatives = row[f"Alternative 1.{same}"], row[f"Alternative 1.{other}"]
                questions.append(StelQuestion(row["Anchor 1"], row["Anchor 2"], *alternatives))
    except (OSError, UnicodeError, KeyError, csv.Error) as error:
        raise LikemeError(f"{path} is not in STEL's format ({error!r}). Replace it.") from error
    if not questions:
        raise LikemeError(f"{path} has no questions. Remove it from the folder.")
    return questions


def score_stel(encoder: Encoder, questions: Sequence[StelQuestion]) -> StelScore:
    """STEL pairs the sentences by style. STEL-or-content offers the anchor's own words as bait."""
    anchor, restyled, same, other = map(encoder.encode, zip(*questions, strict=True))

    def distance(left: np.ndarray, right: np.ndarray) -> np.ndarray:
        return 1 - (left * right).sum(axis=1)

    matched = distance(anchor, same) ** 2 + distance(restyled, other) ** 2
    crossed = distance(anchor, other) ** 2 + distance(restyled, same) ** 2
    return StelScore(
        stel=_share_smaller(matched, crossed),
        stel_or_content=_share_smaller(distance(anchor, same), distance(anchor, restyled)),
        questions=len(questions),
    )


def score_stel_files(
    encoder: Encoder, files: Mapping[str, Sequence[StelQuestion]]
) -> dict[str, StelScore]:
    """A score for each file, and under "all" one in which every question counts equally."""
    scores = {name: score_stel(encoder, questions) for name, questions in files.items()}
    counts = [score.questions for score in scores.values()]
    stel, or_content, _ = np.average(list(map(astuple, scores.values())), axis=0, weights=counts)
    return {**scores, "all": StelScore(float(stel), float(or_content), sum(counts))}


def _share_smaller(right: np.ndarray, wrong: np.ndarray) -> float:
    """A tie counts as a guess."""
    return float(np.where(np.isclose(right, wrong, rtol=0, atol=1e-7), 0.5, right < wrong).mean())
