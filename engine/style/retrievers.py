"""Which of a member's texts go into the prompt."""

import random
import threading
from collections.abc import Callable
from typing import TYPE_CHECKING, Any
from weakref import WeakKeyDictionary

import numpy as np

from engine.settings import Settings
from engine.style.encoder import load_encoder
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
        self.count = settings.examples
        rankings: dict[str, Ranking] = {
            "style": lambda profile, _: profile.most_typical,
            "bm25": self._by_words,
            "semantic": self._by_meaning,
            "random": self._at_random,
            "none": lambda *_: [],
        }
        self._rank = rankings[settings.retriever]
        if settings.retriever == "semantic":
            self._encoder = load_encoder(settings.semantic_model)
        # In memory only, and gone with the profile: an index holds the member's words.
        self._indexes: WeakKeyDictionary[Profile, Any] = WeakKeyDictionary()
        self._lock = threading.Lock()

    def examples(self, profile: "Profile", draft: str) -> list[str]:
        return [profile.texts[index] for index in self._rank(profile, draft)[: self.count]]

    def _index(self, profile: "Profile", build: Callable[[list[str]], Any]) -> Any:
        with self._lock:
            if profile not in self._indexes:
                self._indexes[profile] = build(profile.texts)
            return self._indexes[profile]

    def _by_words(self, profile: "Profile", draft: str) -> list[int]:
        import bm25s

        def build(texts: list[str]) -> bm25s.BM25:
            index = bm25s.BM25()
            index.index([words(text) or [text] for text in texts], show_progress=False)
            return index

        return best_first(self._index(profile, build).get_scores(words(draft) or [draft]))

    def _by_meaning(self, profile: "Profile", draft: str) -> list[int]:
        vectors = self._index(profile, self._encoder.encode)
        return best_first(vectors @ self._encoder.encode([draft])[0])

    def _at_random(self, profile: "Profile", draft: str) -> list[int]:
        return random.Random(draft).sample(range(profile.count), min(self.count, profile.count))
