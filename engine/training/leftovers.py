"""Pairs that teach only what the table of plain phrases leaves for Flan-T5 to do."""

from collections.abc import Iterable

from rapidfuzz.distance import LCSseq

from engine.rewrite.edits import FUNCTION_WORDS, tokens
from engine.style.plain_phrases import put_plainly
from engine.text.spellings import contract


def content(text: str) -> set[str]:
    return set(tokens(text)) - FUNCTION_WORDS


def left_by_table(stiff: str, plain: str) -> str:
    """`stiff` with the changes that the table would make, but in the words of `plain`.

    The table's own words would teach the model to swap one plain phrase for another.
    """
    before, after = stiff.split(), plain.split()
    pieces, a, c = [], 0, 0
    for b, d, shared in LCSseq.editops(before, after).as_matching_blocks():
        pieces.append([" ".join(part) for part in (before[a:b], after[c:d], after[d : d + shared])])
        a, c = b + shared, d + shared
    if any(content(old) & content(plain) - content(new) for old, new, _ in pieces):
        return stiff  # words moved, so no change stands alone
    left = set(tokens(put_plainly(stiff, lambda _: False)))
    kept = [
        f"{old if left >= set(tokens(old)) or left & content(old) - content(new) else new} {same}"
        for old, new, same in pieces
    ]
    return " ".join(" ".join(kept).split())


def leftovers(pairs: Iterable[tuple[str, str]]) -> list[tuple[str, str]]:
    """Without those that the table finishes by itself. One that needed no change stays."""
    contracted = [(contract(stiff), contract(plain)) for stiff, plain in pairs]
    return [
        (left, plain)
        for stiff, plain in contracted
        if (left := left_by_table(stiff, plain)) != plain or stiff == plain
    ]
