"""Invented writing habits, which show the style encoder more variety than its corpora hold."""

import random
import re
import string
from collections.abc import Callable, Mapping, Sequence
from functools import partial

from engine.style.feature_words import BARE_CONTRACTIONS, CONTRACTIONS, MANNER_WORDS

Habit = Callable[[str], str]

_EMOTICONS = (":)", ":D", ":P", ";)", ":(", ":/", ":-)", "=)", "xD", "^^", "<3", ":O", ":p", "-_-")
_EMOJI = "😀😂😅😊😉😍😭😢😮😛🙂🙁🤔👍🙏🔥💀✨❤🎉"
_SHORT_FORMS = {
    "you": "u", "your": "ur", "are": "r", "and": "n", "please": "pls", "thanks": "thx",
    "because": "cuz", "people": "ppl", "though": "tho", "what": "wat", "about": "abt",
    "really": "rly", "sorry": "sry", "why": "y", "going to": "gonna", "want to": "wanna",
}  # fmt: skip
_DIGIT_FORMS = {
    "to": "2", "too": "2", "for": "4", "before": "b4", "later": "l8r", "great": "gr8",
    "wait": "w8", "today": "2day", "someone": "some1", "anyone": "any1", "tonight": "2nite",
}  # fmt: skip
_COMMON_WORDS = sorted(word for word in MANNER_WORDS if len(word) > 2 and word.isalpha())


def _replace(pattern: str, replacement: str) -> Habit:
    return partial(re.compile(pattern).sub, replacement)


def _respell(spellings: Mapping[str, str]) -> Habit:
    pattern = re.compile(rf"\b(?:{'|'.join(spellings)})\b(?!')", re.IGNORECASE | re.ASCII)

    def respelled(match: re.Match[str]) -> str:
        spelling = spellings[match[0].lower()]
        return spelling.capitalize() if match[0][0].isupper() else spelling

    return partial(pattern.sub, respelled)


def _sentence_case(text: str) -> str:
    return re.sub(r"(?:^|[.?!] )[a-z]|\bi\b", lambda match: match[0].upper(), text)


def _ending_with(mark: str) -> Habit:
    return lambda text: text.rstrip(".!") + mark if text.rstrip(".!")[-1:].isalnum() else text


def _appending(tails: Sequence[str], rng: random.Random) -> Habit:
    return lambda text: f"{text} {rng.choice(tails)}"


def contrasts(rng: random.Random) -> dict[str, list[Habit]]:
    """For each choice that a writer makes, the ways to make it."""
    expand = _respell({short: full for full, short in CONTRACTIONS.items()})
    contract = _respell(CONTRACTIONS)
    bare = {form: form.replace("'", "") for form in CONTRACTIONS.values()}
    return {
        "contractions": [expand, contract],
        "apostrophes": [
            _respell({bare[form]: form for form in bare if bare[form] in BARE_CONTRACTIONS}),
            _respell(bare),
            _replace("'", "’"),
        ],
        "short forms": [str, _respell(_SHORT_FORMS)],
        "digits": [str, _respell(_DIGIT_FORMS)],
        "case": [str.lower, _sentence_case],
        "ending": [_ending_with(mark) for mark in ("", ".", "..", "...", "!", "!!", "~")],
        "pauses": [_replace(", ", pause) for pause in (", ", " ", ",", ".. ", "...", " - ", ". ")],
        "spacing": [_replace(r" ?([,?!]+)", spaced) for spaced in (r"\1", r" \1")],
        "questions": [_replace(r"\?+", marks) for marks in ("?", "??", "???", "")],
        "faces": [_appending(_EMOTICONS, rng), _appending(_EMOJI, rng)],
    }


def restyled(authors: Mapping[str, Sequence[str]], rng: random.Random) -> dict[str, list[str]]:
    """The same messages in an invented dialect, of which each author takes their own part."""
    choices = contrasts(rng)
    particles = [_invent_word(rng) for _ in range(20)]
    spellings = {word: [_misspell(word, rng) for _ in range(2)] for word in _COMMON_WORDS}
    return {
        author: list(map(_invent_author(choices, particles, spellings, rng), texts))
        for author, texts in authors.items()
    }


def _invent_author(
    choices: Mapping[str, Sequence[Habit]],
    particles: Sequence[str],
    spellings: Mapping[str, Sequence[str]],
    rng: random.Random,
) -> Habit:
    """A few habits, each kept at its own rate, as nobody is wholly consistent."""
    habits = [rng.choice(ways) for name, ways in choices.items() if name != "faces"]
    faces = rng.sample(rng.choice([_EMOTICONS, _EMOJI]), 2)
    own_spellings = {word: rng.choice(spellings[word]) for word in rng.sample(_COMMON_WORDS, 60)}
    rates = [
        (_respell(own_spellings), rng.choice([0, 0.8])),
        (_appending(rng.sample(particles, 3), rng), rng.choice([0, 0.15, 0.3])),
        *((habit, rng.uniform(0.5, 1)) for habit in habits if rng.random() < 0.25),
        (_appending(faces, rng), rng.choice([0, 0, 0.1, 0.3])),
    ]

    def restyle(text: str) -> str:
        for habit, rate in rates:
            if rng.random() < rate:
                text = habit(text)
        return text

    return restyle


def _invent_word(rng: random.Random) -> str:
    return "".join(rng.choices(string.ascii_lowercase, k=rng.randint(2, 5)))


def _misspell(word: str, rng: random.Random) -> str:
    without_vowels = word[0] + re.sub("[aeiou]", "", word[1:])
    return rng.choice([without_vowels, word[:-1], word + word[-1], word[:-1] + "z"])


def style_or_content_triples(
    texts: Sequence[str], count: int, rng: random.Random
) -> list[tuple[str, str, str]]:
    """A text, another text that makes one choice alike, and the first with that choice changed."""
    choices = list(contrasts(rng).values())
    triples = []
    for index in range(count):
        own, other = rng.sample(choices[index % len(choices)], 2)
        versions = ((own(text), other(text)) for text in (rng.choice(texts) for _ in range(60)))
        affected = (pair for pair in versions if pair[0] != pair[1])
        if (anchor := next(affected, None)) and (unrelated := next(affected, None)):
            triples.append((anchor[0], unrelated[0], anchor[1]))
    return triples
