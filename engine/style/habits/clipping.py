"""Small words that a member leaves out: "u coming?", "will check", "sounds good"."""

from collections.abc import Iterator
from dataclasses import replace

import regex

from engine.style.habits.punctuation import recase
from engine.style.habits.tally import Dice, Observation, Tally
from engine.text.sentences import Sentence
from engine.text.spellings import VERBS

YOU = r"(?:you|u)"
DOING = r"(?:still |not |just )?(?!(?:\w*thing|bring|during|morning|evening)\b)\w{2,}ing"
STATE = rf"(?:{DOING}|free|ok|okay|still|there|here|ready|sure|done|at|in)"
WANT = r"(?:want|wanna|wan|have|know|need|think|mean|like)"
WH = r"^(?:what time|what|wat|where|when|why|how) "
# By an example: what stands before the words, the words, and what follows them.
CONTEXTS = {
    "you coming?": ("^", "(?:are|r) ", rf"{YOU} {STATE}\b.*\?"),
    "you want some?": ("^", "do ", rf"{YOU} {WANT}\b.*\?"),
    "where you going?": (WH, "(?:are|r) ", rf"{YOU} {DOING}\b"),
    "what you want?": (WH, "do ", rf"{YOU} {WANT}\b[^,]*\?"),
    "I going home": (r"(?<!\b(?:am|was|and) )\bi", "(?:'?m| am)", rf" (?!not ){DOING}\b"),
    "am on my way": ("^", "i ", r"am (?!i\b)\w+ \w"),
    "not sure": ("^", "i(?:'?m| am) ", r"(?:not sure|glad|just \w+ing|on my way)\b"),
    "will check": ("^", "i ", rf"will (?:{VERBS})\b[^?]*$"),
    "just got here": ("^", "i ", r"(?:just|finally) (?:got|saw|came|found|woke|\w{3,}ed)\b[^?]*$"),
    "been busy": ("^", "i(?:'?ve| have) ", r"been \w[^?]*$"),
    "I hope you win": (
        r"\b(?:think|hope|guess|sure|glad) ",
        "that ",
        r"(?:i|you|u|we|they|he|she|it|this|there|my|your)\b\S* \w",
    ),
    "sounds good": ("^", "(?:it|that) ", r"(?:sounds|looks|seems) \w"),
}
# Each matches with the words or without them.
PATTERNS = {
    example: regex.compile(f"{before}(?P<words>{words})?(?={after})", regex.IGNORECASE)
    for example, (before, words, after) in CONTEXTS.items()
}
# Everyone clips now and then, and a draft that is clipped by chance reads as a slip.
HABITUAL_SHARE = 0.4


def observe(sentences: list[Sentence]) -> Iterator[Observation]:
    for example, pattern in PATTERNS.items():
        for sentence in sentences:
            if found := pattern.search(sentence.words):
                yield ("clipping", example), "kept" if found["words"] else "left out"


class Clipping:
    def __init__(self, tally: Tally) -> None:
        self.habits = {
            example: odds
            for example in PATTERNS
            if "left out" in (odds := tally.habitual(("clipping", example)))
            and tally.share(("clipping", example), "left out") >= HABITUAL_SHARE
        }

    def apply(self, sentence: Sentence, dice: Dice) -> Sentence:
        for example, odds in self.habits.items():
            found = PATTERNS[example].search(sentence.words)
            if found and found["words"] and dice.draw(example, odds, "kept") == "left out":
                start, end = found.span("words")
                body = sentence.body[:start] + sentence.body[end:]
                case = "upper" if sentence.body[0].isupper() else "lower"
                return replace(sentence, body=recase(body, case))
        return sentence
