"""Keeping one member's words out of weights that serve the others.

Names, rare words and long numbers become stand-ins. Whatever else a target says is in its source
too, so it is learned as copying; only an edit can teach words, and a telling one is left out.
"""

import re
from collections import defaultdict
from collections.abc import Sequence
from functools import cache
from typing import NamedTuple

from engine.rewrite.check import STOCK_RANK
from engine.rewrite.edits import Edit, edits_between, tokens
from engine.rewrite.placeholders import mask
from engine.style.formality import phrase_table
from engine.text.english import is_common, rank
from engine.text.spellings import contract

WORD_OR_NUMBER = re.compile(r"[A-Za-z]+(?:'[A-Za-z]+)?|\d{3,}")
MOST_STAND_INS = 2
MEMBERS_SHARING_AN_EDIT = 3


class Change(NamedTuple):
    member: str
    message: str  # that the target is from
    source: str
    target: str


def with_stand_ins(change: Change) -> Change | None:
    """None if the two sides hide different things, or too little is left to learn from."""

    def unmaskable(word: re.Match[str]) -> str:
        is_name = word.start() > 0 and word[0][0].isupper() and word[0].split("'")[0] != "I"
        # `mask` hides any word with an underscore.
        return f"{word[0]}_" if is_name or not is_common(word[0].lower()) else word[0]

    source, target = (
        mask(WORD_OR_NUMBER.sub(unmaskable, text)) for text in (change.source, change.target)
    )
    if source.originals != target.originals or len(source.originals) > MOST_STAND_INS:
        return None
    return change._replace(source=source.text, target=target.text)


def shareable(changes: Sequence[Change]) -> list[Change]:
    """Those whose every edit is in stock words, or was made by several members."""
    edits = [[*edits_between(tokens(change.source), tokens(change.target))] for change in changes]
    makers = defaultdict(set)
    for change, made in zip(changes, edits, strict=True):
        for edit in made:
            makers[edit.key].add(change.member)
    return [
        change
        for change, made in zip(changes, edits, strict=True)
        if all(_is_stock(e) or len(makers[e.key]) >= MEMBERS_SHARING_AN_EDIT for e in made)
    ]


def _is_stock(edit: Edit) -> bool:
    return all(rank(w) < STOCK_RANK or w in _table_words() for w in (*edit.removed, *edit.added))


@cache
def _table_words() -> frozenset[str]:
    phrases = [phrase for row in phrase_table() for phrase in row]
    return frozenset(tokens(" ".join([*phrases, *map(contract, phrases)])))
