"""Whether words that a wording puts side by side belong there: "help with", not "help about"."""

from collections import Counter
from collections.abc import Iterable
from functools import cache
from itertools import chain, pairwise

import numpy as np
from safetensors.numpy import load, save

from engine.text.cues import cue_key
from engine.weights import WEIGHTS

PAIR_COUNTS = WEIGHTS / "word-pairs.safetensors"
EDGE = "^"  # before a sentence's first word and after its last
SMOOTHING = 0.3
MOST_FLUENT = 2.0


def _pairs(words: list[str]) -> list[tuple[str, str]]:
    return list(pairwise([EDGE, *words, EDGE]))


def count_pairs(sentences: Iterable[list[str]]) -> None:
    """Write the counts of pairs, of single words, and of all words under the empty key."""
    pairs = list(chain.from_iterable(map(_pairs, sentences)))
    counts = Counter(key for pair in pairs for key in (cue_key(*pair), cue_key(pair[0]), cue_key()))
    keys, values = np.array(sorted(counts.items()), np.uint32).T.copy()
    PAIR_COUNTS.write_bytes(save({"keys": keys, "counts": values}))


@cache
def _stored() -> dict[str, np.ndarray]:
    return load(PAIR_COUNTS.read_bytes())


def _count(*words: str) -> int:
    keys, key = _stored()["keys"], np.uint32(cue_key(*words))
    place = keys.searchsorted(key) % len(keys)
    return int(_stored()["counts"][place]) if keys[place] == key else 0


def fluency(wording: list[str], *sources: list[str]) -> float:
    """For its oddest new pair, the log of how much more often than by chance plain text has it."""
    new = set(_pairs(wording)).difference(*map(_pairs, sources))
    ratios = [
        (_count(left, right) + SMOOTHING) / (_count(left) * _count(right) / _count() + SMOOTHING)
        for left, right in new
    ]
    return float(np.log(ratios).min(initial=MOST_FLUENT))
