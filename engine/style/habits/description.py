"""A member's habits in plain words."""

from collections import Counter
from typing import TYPE_CHECKING

from engine.style.habits.clipping import Clipping
from engine.style.habits.flourishes import Flourishes, opening_word
from engine.style.habits.spelling import Spelling

if TYPE_CHECKING:
    from engine.style.habits import Habits

SHOWN = 6


def describe(
    habits: Habits, spelling: Spelling, clipping: Clipping, flourishes: Flourishes
) -> list[str]:
    tally = habits.tally
    closings = Counter(flourishes.closings["closing"])

    def closing_share(ending: str) -> float:
        return sum(c.ending == ending for c in closings.elements()) / max(closings.total(), 1)

    shares = {
        "Starts in lower case": tally.share("first letter", "lower"),
        "Ends with a full stop": closing_share("."),
        "Ends with no mark": closing_share(""),
        "Trails off with dots": sum(map(closing_share, ("..", "...", "....", "…"))),
        "Ends with an exclamation mark": sum(map(closing_share, ("!", "!!", "!!!"))),
        "Writes contractions out": tally.share("contraction", "long"),
        "Leaves apostrophes out": tally.share("contraction", "bare"),
    }
    examples = {
        "Spells": [f"{form} for {standard}" for form, standard in spelling.favourites()],
        "Leaves out small words, as in": [f"“{example}”" for example in clipping.habits],
        "Opens with": [opening_word(o) for o, _ in Counter(flourishes.openings).most_common()],
        "Signs off with": [
            extra.strip()
            for closing, _ in closings.most_common()
            for extra in (closing.word.lower(), closing.emoji)
        ],
    }
    lines = [f"About {habits.sentence_length:.0f} words to a sentence"]
    lines += ["Formal wording"] * habits.is_formal
    lines += [f"{habit} {share:.0%} of the time" for habit, share in shares.items() if share > 0.2]
    for habit, found in examples.items():
        if distinct := list(dict.fromkeys(filter(None, found)))[:SHOWN]:
            lines.append(f"{habit} {', '.join(distinct)}")
    return lines
