"""A text with the title that its author gave it, and the fixed split of such texts."""

import hashlib
import html
from collections.abc import Iterable, Sequence
from typing import Literal, NamedTuple

import regex

from engine.store import StoredText
from engine.store.feedback import Preference
from engine.style.profiles import wording_of

Split = Literal["train", "validation", "test"]
HELD_OUT_PERCENT = 15  # for each of validation and test
TAG = regex.compile(r"</?(?:p|br|b|i|em|strong|a|span|div|img|ul|li)\b[^<>]*>")
# GNews cuts a text short in the middle of a word, with "... [1419 chars]".
CUT_OFF = regex.compile(r"\s*\S*(?:\.\.\.|…)\s*\[\+?\d+ chars\]\Z")


class Article(NamedTuple):
    author: str
    text: str
    title: str

    @property
    def split(self) -> Split:
        """By the title's words, so that it never changes and a reprint falls on the same side."""
        digest = hashlib.sha256(wording_of(self.title).encode()).digest()
        part = int.from_bytes(digest[:4]) % 100 // HELD_OUT_PERCENT
        return "test" if part == 0 else "validation" if part == 1 else "train"


def titled_by(
    member: str, given: Sequence[Preference], texts: Iterable[StoredText]
) -> list[Article]:
    """The titles that a member picked or edited, newest first, and then those of their texts."""
    return [
        *(Article(member, one.draft, one.preferred) for one in reversed(given)),
        *(Article(member, one.text, one.title) for one in texts if one.title),
    ]


def cleaned(text: str) -> str:
    """Of what a news site's feed leaves in."""
    return " ".join(CUT_OFF.sub("", TAG.sub(" ", html.unescape(text))).split())


def distinct(articles: Iterable[Article]) -> list[Article]:
    """The first of those with the same words. One whose text is only its title teaches nothing."""
    kept: dict[str, Article] = {}
    for article in articles:
        if article.text and article.title and wording_of(article.text) != wording_of(article.title):
            kept.setdefault(wording_of(article.text), article)
    return list(kept.values())
