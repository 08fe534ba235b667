"""How a member types a title: its case, its length and its closing mark."""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from statistics import median
from typing import Literal

import regex

from engine.headline.post import Post
from engine.text.english import is_common
from engine.text.sentences import ASKS

Case = Literal["sentence", "lower", "title", "every word", "upper"]

# Discord's limit for the name of a thread.
MAX_TITLE_CHARACTERS = 100
CHAT_WORDS = (4, 8)
MINOR = frozenset("a an and as at but by for from in of on or the to vs with".split())
# Not a part of a file's name, a version or an identifier.
PLAIN_WORD = regex.compile(r"(?<![\w'/#\\]|\w?\.(?=\w))\p{L}+(?:'\p{L}+)?(?![\w/\\(]|\.\w)")
PRONOUN_I = regex.compile(r"(?i)i(?:'\w+)?")


@dataclass(frozen=True)
class Manner:
    case: Case = "sentence"
    words: float = 7
    ending: str = ""  # of a title that asks nothing
    marks_questions: bool = True

    def typed(self, title: str) -> str:
        """`title` is in sentence case."""
        body = title.rstrip("?!. ")
        asks = "?" in title[len(body) :]
        ending = "?" * self.marks_questions if asks else self.ending * body[-1:].isalnum()
        return PLAIN_WORD.sub(self._cased, body) + ending

    def _cased(self, match: regex.Match[str]) -> str:
        word, is_first = match[0], match.start() == 0
        if self.case == "upper":
            return word.upper()
        if word[1:] != word[1:].lower():  # as in iPhone
            return word
        if self.case == "lower":
            opens_name = regex.match(r" (?!I\b)\p{Lu}\p{Ll}", match.string[match.end() :])
            plain = PRONOUN_I.fullmatch(word) or (
                is_first and (word.endswith("ing") or not opens_name)
            )
            return word.lower() if plain else word
        major = self.case == "title" and word not in MINOR
        return (
            word[0].upper() + word[1:] if is_first or major or self.case == "every word" else word
        )


def manner_of_titles(titles: Sequence[str]) -> Manner:
    questions = [title for title in titles if title.endswith("?") or ASKS.match(title)]
    statements = [title for title in titles if title not in questions]
    case: Case = _commonest(filter(None, map(_case_of, titles)), "sentence")
    minor = [w for title in titles for w in title.split()[1:] if w.lower() in MINOR]
    if case == "title" and _commonest((word.istitle() for word in minor), False):
        case = "every word"
    return Manner(
        case,
        median(len(title.split()) for title in titles),
        _commonest((title[-1] if title[-1] in ".!" else "" for title in statements), ""),
        # "How we won" looks like a question too, so a few marked ones settle it.
        len(questions) < 3 or sum("?" in title for title in questions) > len(questions) / 10,
    )


def manner_of_chat(messages: Sequence[str]) -> Manner:
    """People who close every message with a full stop still leave it off a title."""
    if not messages:
        return Manner()
    manner = manner_of_titles(messages)
    words = min(max(manner.words, CHAT_WORDS[0]), CHAT_WORDS[1])
    return replace(manner, words=words, ending=manner.ending.strip("."))


def _commonest[Vote](votes: Iterable[Vote], default: Vote) -> Vote:
    return next((vote for vote, _ in Counter(votes).most_common(1)), default)


def _case_of(title: str) -> Case | None:
    first, *rest = PLAIN_WORD.findall(title) or [""]
    telling = [word for word in rest if is_common(word.lower()) and word.lower() not in MINOR]
    if first.islower():
        return "lower"
    if not telling:
        return None
    if title.isupper():
        return "upper"
    return "title" if sum(w[0].isupper() for w in telling) > 0.7 * len(telling) else "sentence"


def in_sentence_case(title: str, post: Post) -> str:
    """Each word as the post spells it, so that the model copies words and habits set the case."""
    spellings: dict[str, str] = {}
    for sentence in post.sentences:
        for match in PLAIN_WORD.finditer(sentence):
            word, lower = match[0], match[0].lower()
            if match.start() or not (word.istitle() and is_common(lower)):
                spellings[lower] = word if spellings.get(lower) != lower else lower

    def spelled(match: regex.Match[str]) -> str:
        word, lower = match[0], match[0].lower()
        if PRONOUN_I.fullmatch(word):
            return word.capitalize()
        plain = is_common(lower) and (title.isupper() or len(word) == 1 or not word.isupper())
        return lower if lower in MINOR else spellings.get(lower, lower if plain else word)

    return Manner().typed(PLAIN_WORD.sub(spelled, " ".join(title.replace("’", "'").split())))
