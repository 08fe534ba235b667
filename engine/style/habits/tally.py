"""How often a member made each choice, and drawing from that at their own rates."""

import random
from collections import Counter, defaultdict
from collections.abc import Hashable, Iterable, Mapping
from dataclasses import dataclass, field
from typing import Any

from engine.text.english import words
from engine.text.occasion import Occasion

# A choice that a message made: where, and what.
Observation = tuple[Hashable, Hashable]

# Once is an accident or a typo, and so is one time in fifty.
MIN_USES = 2
MIN_SHARE = 0.02
WELL_KNOWN = 20  # chances, after which what they never did is ruled out


class Tally:
    def __init__(self) -> None:
        self._slots: dict[Hashable, Counter[Any]] = defaultdict(Counter)

    def changed(self, added: Iterable[Observation], removed: Iterable[Observation]) -> Tally:
        """A new tally, since requests in other threads may be reading this one."""
        new = Tally()
        new._slots.update({slot: counts.copy() for slot, counts in self._slots.items()})
        for slot, choice in added:
            new._slots[slot][choice] += 1
        for slot, choice in removed:
            new._slots[slot][choice] -= 1
            if not new._slots[slot][choice]:
                del new._slots[slot][choice]
        return new

    def __getitem__(self, slot: Hashable) -> Counter[Any]:
        return self._slots.get(slot) or Counter()

    def share(self, slot: Hashable, *choices: Hashable) -> float:
        counts = self[slot]
        return sum(counts[choice] for choice in choices) / max(counts.total(), 1)

    def habitual(self, slot: Hashable) -> dict[Any, float]:
        counts = self[slot]
        least = max(MIN_USES, MIN_SHARE * counts.total())
        return {choice: count for choice, count in counts.items() if count >= least}


@dataclass
class Dice:
    """The draws for one candidate. A slot is drawn once, since people are consistent."""

    rng: random.Random
    occasion: Occasion
    boldness: float = 1.0  # the odds of leaving the draft's own form, relative to the member's
    avoid: frozenset[str] = frozenset()
    drawn: dict[Hashable, Any] = field(default_factory=dict)

    def draw[Choice: Hashable](
        self, slot: Hashable, weights: Mapping[Choice, float], current: Choice
    ) -> Choice:
        if (slot, current) not in self.drawn:
            odds = {choice: weight for choice, weight in weights.items() if self.allows(choice)}
            # The extra count keeps the draft's form likely while little is known.
            doubt = 0.5 * (sum(odds.values()) < WELL_KNOWN)
            staying = odds.pop(current, 0) + doubt
            if self.boldness < 1:
                staying += sum(odds.values()) * (1 - self.boldness) / 4
            odds[current] = staying / self.boldness
            self.drawn[slot, current] = self._weighted(odds)
        choice: Choice = self.drawn[slot, current]
        return choice

    def _weighted[Choice](self, odds: dict[Choice, float]) -> Choice:
        # Sorted, so that the order in which texts arrived does not change the rewrite.
        choices = sorted(odds, key=str)
        return self.rng.choices(choices, [odds[choice] for choice in choices])[0]

    def allows(self, choice: Hashable) -> bool:
        return not (self.avoid and avoided(str(choice), self.avoid))


def avoided(text: str, avoid: frozenset[str]) -> set[str]:
    """Words are matched whole and in any case; emoji and marks wherever they stand."""
    spaced = f" {' '.join(words(text))} "
    return {
        entry
        for entry in avoid
        if (f" {' '.join(words(entry))} " in spaced if entry[:1].isalpha() else entry in text)
    }
