"""Flan-T5's prompt, the same in training and in serving."""

from collections.abc import Sequence
from typing import Literal

from engine.rewrite.placeholders import without_marks
from engine.text.protect import protect, straighten

# "similar" leaves the choice between plain and brief to the examples.
Tone = Literal["formal", "plain", "brief", "similar"]

EXAMPLE_WORDS = 14
EXAMPLE_CHARACTERS = 90


def shorten_example(text: str) -> str:
    """Manner shows within a few words, and each further one slows every request."""
    start = " ".join(without_marks(straighten(protect(text).text)).split()[:EXAMPLE_WORDS])
    return start[:EXAMPLE_CHARACTERS].replace("<", "").replace("|", "")


def lamp_prompt(sentence: str, examples: Sequence[str]) -> str:
    """The published method's prompt, which is the one that a model with no adapter follows."""
    request = (
        f"Paraphrase the following tweet without any explanation before or after it: {sentence}"
    )
    if not examples:
        return request
    quoted = " , and ".join(f'"{example}"' for example in examples)
    return f"{quoted}  are written by a person. Following the given patterns {request}"


def build_prompt(sentence: str, tone: Tone, examples: Sequence[str]) -> str:
    return f"{' '.join(map(shorten_example, examples))} | {tone}: {sentence}".lstrip()
