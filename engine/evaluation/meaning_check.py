"""Test the meaning check on candidates that are labelled as right or subtly wrong."""

from collections import defaultdict
from pathlib import Path

from engine.ingest.jsonl import read_rows
from engine.rewrite.check import meaning_faults
from engine.rewrite.meaning import MeaningModel
from engine.text.protect import protect

CANDIDATES = Path(__file__).with_name("data") / "meaning.jsonl"


def verdicts(model: MeaningModel) -> dict[str, list[bool]]:
    """For each kind of candidate, whether the check got each one right."""
    rows = [row for _, row in read_rows(CANDIDATES)]
    pairs = []
    for row in rows:
        draft = protect(row["draft"])
        pairs.append((draft.text, draft.protect_rewording(row["candidate"])))
    right = defaultdict(list)
    for row, fault in zip(rows, meaning_faults(model, pairs), strict=True):
        for kind in [row["kind"]] if row["same"] else ["all the wrong ones", row["kind"]]:
            right[kind].append((fault is None) == row["same"])
    return dict(right)
