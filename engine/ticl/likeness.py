"""Scoring a checkpoint's attempt against what the author really wrote.

No LLM is asked: a judge's votes on a few texts would often tie, and the judge of an evaluation
should not be the one that chose the prompt.
"""

from collections import Counter

from engine.style.encoder import Encoder


def likeness(encoder: Encoder, attempt: str, real: str) -> float:
    """Up to 1. Style alone would reward copying an example, so shared letters count as much."""
    ours, theirs = encoder.encode([attempt, real])
    return (max(float(ours @ theirs), 0) + _overlap(attempt, real)) / 2


def _overlap(one: str, other: str) -> float:
    first, second = (
        Counter(f" {text} "[start : start + 3] for start in range(len(text)))
        for text in (one, other)
    )
    return 2 * (first & second).total() / (first.total() + second.total())
