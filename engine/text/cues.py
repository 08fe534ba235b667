"""Logistic regressions on a text's words and pairs of words."""

import zlib
from collections.abc import Iterable
from itertools import pairwise
from pathlib import Path

import numpy as np
import regex
from safetensors.numpy import load, save

from engine.text.spellings import contract, spell_out

TOKEN = regex.compile(r"[a-z']+|\d+|\?")


def cue_key(*words: str) -> int:
    return zlib.crc32(" ".join(words).encode())


def cues_of(text: str, *others: str) -> set[int]:
    """Every text has the cue "^", whose weights serve as intercepts."""
    found = TOKEN.findall(contract(spell_out(text)).lower())
    found = ["^", *("0" if token.isdigit() else token for token in found), "$"]
    cues = {*found, *map(" ".join, pairwise(found)), f"size:{len(found) // 4}", *others}
    return set(map(cue_key, cues))


class CueModel:
    def __init__(self, path: Path) -> None:
        stored = load(path.read_bytes())
        self._rows = {cue: row for row, cue in enumerate(stored["cues"].tolist())}
        self._weights = stored["weights"].astype(np.float32)

    def log_odds(self, cues: Iterable[int]) -> np.ndarray:
        rows = sorted(self._rows[cue] for cue in cues if cue in self._rows)
        return self._weights[rows].sum(axis=0)

    @staticmethod
    def save(path: Path, cues: np.ndarray, weights: np.ndarray) -> None:
        halved = weights.astype(np.float16, order="C")
        path.write_bytes(save({"cues": cues.astype(np.uint32), "weights": halved}))
