"""Choosing a member's examples, and giving each a task."""

import random
from itertools import islice
from typing import NamedTuple

from engine.redact import REDACTED
from engine.style.profiles import Profile, wording_of
from engine.text.english import words
from engine.text.protect import MARK, protect
from engine.ticl.passages import cut, is_emoji
from engine.ticl.prompt import Example, Prompt
from engine.training.stiffen import Stiffener, stiff_draft

EXAMPLES = 7
POOL = 60
TELLING_WORDS = 4  # fewer show little of a style
# What the least typical text of the pool gives up, against a likeness to those chosen of 0 to 1.
ATYPICAL_COST = 0.15


class Excerpt(NamedTuple):
    text: str
    source: str  # the profile's text that it is from


def excerpt(message: str) -> str | None:
    """The first piece that is wholly the member's own prose: no quotation, code, link or secret."""
    protected = protect(message)
    for piece in cut(protected):
        spans = "".join(mark for mark in MARK.findall(piece.body) if not is_emoji(mark))
        body = piece.body.strip(spans + " ").lstrip(",: ")
        if piece.can_be_reworded and not set(spans) & set(body) and REDACTED not in body:
            return protected.restore(body)
    return None


def choose(profile: Profile, count: int) -> list[Excerpt]:
    """From the texts nearest the mean style, each time the one least like those already chosen."""
    found = (Excerpt(text, s) for s in profile.typical(profile.count) if (text := excerpt(s)))
    distinct: dict[str, Excerpt] = {}
    for one in islice(found, 4 * POOL):
        distinct.setdefault(wording_of(one.text), one)
    pool = sorted(distinct.values(), key=_is_short)[:POOL]
    traits = [_traits(one.text) for one in pool]
    chosen: list[int] = []

    def cost(place: int) -> float:
        mine = traits[place]
        likeness = max((len(mine & traits[p]) / len(mine | traits[p]) for p in chosen), default=0)
        return likeness + ATYPICAL_COST * place / POOL + _is_short(pool[place])

    while len(chosen) < min(count, len(pool)):
        chosen.append(min((p for p in range(len(pool)) if p not in chosen), key=cost))
    return [pool[place] for place in chosen]


def _is_short(one: Excerpt) -> bool:
    return len(words(one.text)) < TELLING_WORDS


def _traits(text: str) -> set[str]:
    found = words(text)
    return {*found, f"length {len(found) // 6}", f"question {'?' in text}"}


def by_rule(text: str) -> Example:
    """With a neutral version that costs no call."""
    return Example(task=stiff_draft(text, Stiffener(random.Random(0))), text=text)


def few_shot(profile: Profile) -> Prompt:
    examples = tuple(by_rule(one.text) for one in choose(profile, EXAMPLES))
    return Prompt(kind="rewrite", examples=examples)
