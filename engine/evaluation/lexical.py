"""What sets two collections of texts apart: Fightin' Words, and reading ease."""

import math
import re
from collections import Counter
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from engine.errors import LikemeError
from engine.ingest.jsonl import read_rows
from engine.text.english import words
from engine.text.sentences import split_sentences

LONGEST_PHRASE = 3
# The prior weighs as much as this share of the two collections together.
PRIOR_WEIGHT = 0.1
SIGNIFICANT_Z = 1.96
_VOWELS = re.compile(r"[aeiouy]+")
_SILENT_ENDING = re.compile(r"(?:[^aeiouyl]e|[aeiouyl]le|[^aeiouytd]ed|[^aeiouyscxzghl]es)$")


class Phrase(NamedTuple):
    text: str
    z: float  # above zero where the first collection favours it
    first: int
    second: int


def read_texts(path: Path) -> list[str]:
    """JSON Lines with an "output" or a "text", or else one text on each line."""
    if path.suffix.lower() == ".jsonl":
        found = [row.get("output", row.get("text")) for _, row in read_rows(path)]
    else:
        try:
            found = [*path.read_text("utf-8-sig").splitlines()]
        except UnicodeDecodeError:
            raise LikemeError(f"{path} is not UTF-8 text. Save it again as UTF-8.") from None
    if texts := [text for text in found if isinstance(text, str) and words(text)]:
        return texts
    raise LikemeError(
        f'{path} has no words. Give a .jsonl file whose rows have an "output" or a "text", or a '
        "text file with one text on each line."
    )


def phrases(texts: Sequence[str]) -> Counter[str]:
    return Counter(
        " ".join(found[start : start + length])
        for text in texts
        for found in (words(sentence.body) for sentence in split_sentences(text.replace("’", "'")))
        for length in range(1, LONGEST_PHRASE + 1)
        for start in range(len(found) - length + 1)
    )


def fightin_words(first: Sequence[str], second: Sequence[str]) -> list[Phrase]:
    """Monroe et al. 2008: log-odds with an informative Dirichlet prior. The first's come first."""
    counts = phrases(first), phrases(second)
    both = counts[0] + counts[1]
    if len(both) < 2:
        return []
    totals = [one.total() + PRIOR_WEIGHT * both.total() for one in counts]
    scored = []
    for text, together in both.items():
        ours, theirs = (one[text] + PRIOR_WEIGHT * together for one in counts)
        difference = math.log(ours / (totals[0] - ours)) - math.log(theirs / (totals[1] - theirs))
        z = difference / math.sqrt(1 / ours + 1 / theirs)
        scored.append(Phrase(text, z, counts[0][text], counts[1][text]))
    return sorted(scored, key=lambda phrase: (-phrase.z, phrase.text))


def syllables(word: str) -> int:
    """By spelling. Libraries that know better download a dictionary when they are first used."""
    return max(len(_VOWELS.findall(word)) - bool(_SILENT_ENDING.search(word)), 1)


def reading_ease(texts: Sequence[str]) -> float | None:
    """Flesch's score: higher is easier. None without words."""
    sentences = [found for t in texts for s in split_sentences(t) if (found := words(s.body))]
    if not (all_words := [word for sentence in sentences for word in sentence]):
        return None
    per_word = sum(map(syllables, all_words)) / len(all_words)
    return 206.835 - 1.015 * len(all_words) / len(sentences) - 84.6 * per_word
