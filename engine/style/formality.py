"""Formal phrasing, and the everyday wording that it stands for."""

from collections import defaultdict
from functools import cache
from pathlib import Path

from engine.text.english import words

TABLE = Path(__file__).with_name("data") / "formal-phrases.txt"


@cache
def phrase_table() -> list[tuple[str, str]]:
    """(formal, everyday) pairs."""
    rows = (line.split(" | ") for line in TABLE.read_text("utf-8").splitlines())
    return [(formal, everyday) for formal, everyday in rows]


@cache
def _by_first_word() -> dict[str, list[list[str]]]:
    index = defaultdict(list)
    for phrase in sorted({formal for formal, _ in phrase_table()}, key=lambda p: (-len(p), p)):
        index[words(phrase)[0]].append(words(phrase))
    return dict(index)


def formal_phrases(text: str) -> list[str]:
    found, index, tokens, position = [], _by_first_word(), words(text), 0
    while position < len(tokens):
        for phrase in index.get(tokens[position], ()):
            if tokens[position : position + len(phrase)] == phrase:
                found.append(" ".join(phrase))
                position += len(phrase) - 1
                break
        position += 1
    return found
