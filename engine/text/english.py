"""Which words are everyday English, from a list that scripts/build_word_list.py counts."""

import re
from functools import cache, lru_cache
from pathlib import Path

WORD_LIST = Path(__file__).with_name("data") / "common-words.txt"
PAIR_LIST = WORD_LIST.with_name("common-pairs.txt")
WORD = re.compile(r"[^\W\d_]+(?:['’][^\W\d_]+)?")
SUFFIX = re.compile(r"(?:'s|ing|ed|es|ly|er|s|d)$")
UNKNOWN_RANK = 1_000_000
NO_SUBJECT = re.compile(
    r"(?i)\W*(?:(?:sorry|oh no|yeah|yes|ok),? )?(?:just |really |still )?"
    r"(?:(?:don'?t|didn'?t) (?:think|know|have|want|see|really|like)|can'?t|couldn'?t|haven'?t"
    r"|won'?t|gonna|gotta|going to|been"
    r"|got|forgot|left|wish|think|need|was|am|will|might|had|late|very)\b"
)


@cache
def word_ranks() -> dict[str, int]:
    """Commonest first. A word that is usually capitalised is listed so."""
    return {word: rank for rank, word in enumerate(WORD_LIST.read_text("utf-8").split())}


@cache
def common_pairs() -> frozenset[str]:
    """The commonest words, each beside the neighbours that it most often has."""
    return frozenset(PAIR_LIST.read_text("utf-8").splitlines())


def rank(word: str) -> int:
    return word_ranks().get(word, UNKNOWN_RANK)


def is_common(word: str) -> bool:
    """True for a lower-case word or its inflection, false for names and other languages."""
    known = word_ranks()
    stem = SUFFIX.sub("", word)
    return word in known or (len(stem) > 3 and (stem in known or stem + "e" in known))


def words(text: str) -> list[str]:
    return WORD.findall(text.lower())


def counted(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


def lacks_subject(sentence: str) -> bool:
    """As in "don't think so" and "forgot my keys"."""
    return bool(NO_SUBJECT.match(sentence)) and not sentence.rstrip().endswith("?")


@lru_cache(maxsize=256)
def looks_english(sentence: str) -> bool:
    """Names say nothing about the language, so capitalised words count only in its favour."""
    votes = [
        is_common(word.lower())
        for word in WORD.findall(sentence)
        if not word[0].isupper() or (len(word) > 3 and is_common(word.lower())) or word == "I"
    ] or [is_common(word) for word in words(sentence)]
    return sum(votes) > len(votes) * 0.65
