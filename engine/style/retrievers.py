"""Which of a member's texts go into the prompt."""

import logging
import random
import threading
from collections.abc import Callable
from functools import cached_property
from typing import TYPE_CHECKING, Any
from weakref import WeakKeyDictionary

import numpy as np

from engine.settings import Settings
from engine.style.encoder import Encoder, load_encoder
from engine.text.english import words

if TYPE_CHECKING:
    from engine.style.profiles import Profile

Ranking = Callable[["Profile", str], list[int]]


def best_first(scores: np.ndarray) -> list[int]:
    return list(np.argsort(-scores, kind="stable").tolist())


def nearest_to_mean(vectors: np.ndarray) -> list[int]:
    return best_first(vectors @ vectors.mean(axis=0))


class Retriever:
    def __init__(self, settings: Settings) -> None:
        self._settings = settings
        self._rankings: dict[str, Ranking] = {
            "style": lambda profile, _: profile.most_typical,
            "bm25": self._by_words,
            "semantic": self._by_meaning,
            "random": self._at_random,
            "none": lambda *_: [],
        }
        # In memory only, and gone with the profile: an index holds the member's words.
        self._indexes: WeakKeyDictionary[Profile, dict[str, Any]] = WeakKeyDictionary()
        self._lock = threading.Lock()

    def examples(
        self, profile: Profile, draft: str, name: str | None = None, count: int | None = None
    ) -> list[str]:
        """By default with the retriever and the count of the settings."""
        ranked = self._rankings[name or self._settings.retriever](profile, draft)
        return [profile.texts[index] for index in ranked[: count or self._settings.examples]]

    @cached_property
    def _encoder(self) -> Encoder:
        return load_encoder(self._settings.semantic_model)

    def _index(self, profile: Profile, name: str, build: Callable[[list[str]], Any]) -> Any:
        with self._lock:
            indexes = self._indexes.setdefault(profile, {})
            if name not in indexes:
                indexes[name] = build(profile.texts)
            return indexes[name]

    def _by_words(self, profile: Profile, draft: str) -> list[int]:
        import bm25s

        logging.getLogger("bm25s").setLevel(logging.WARNING)  # importing it turns debugging on

        def build(texts: list[str]) -> bm25s.BM25:
            index = bm25s.BM25()
            index.index([words(text) or [text] for text in texts], show_progress=False)
            return index

        return best_first(self._index(profile, "bm25", build).get_scores(words(draft) or [draft]))

    def _by_meaning(self, profile: Profile, draft: str) -> list[int]:
        vectors = self._index(profile, "semantic", self._encoder.encode)
        return best_first(vectors @ self._encoder.encode([draft])[0])

    def _at_random(self, profile: Profile, draft: str) -> list[int]:
        return random.Random(draft).sample(range(profile.count), profile.count)
