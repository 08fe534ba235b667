"""What is known of a member's style. Profiles live in memory and follow the store."""

import threading
from collections.abc import Container
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from cachetools import TTLCache

from engine.errors import LikemeError
from engine.redact import redact
from engine.store import Member, Store
from engine.style.encoder import Encoder
from engine.style.habits import Habits, observe
from engine.style.habits.tally import Tally
from engine.style.retrievers import nearest_to_mean
from engine.text.english import words

MIN_TEXTS = 5
# Style drifts, and the mean has long settled by then.
NEWEST_TEXTS = 2000
TEXTS_SEARCHED = 5000
PROFILES_KEPT = 128
SECONDS_KEPT = 3600


class TooFewTexts(LikemeError):  # noqa: N818
    pass


def wording_of(text: str) -> str:
    """The same for copies of a message that differ in case, marks or numbers."""
    return " ".join(words(text)) or text


@dataclass(frozen=True, eq=False)
class Profile:
    texts: list[str]  # distinct and redacted, newest first
    mean: np.ndarray  # of unit length
    most_typical: list[int]  # places in `texts`, nearest the mean first
    habits: Habits

    @property
    def count(self) -> int:
        return len(self.texts)

    def typical(self, count: int) -> list[str]:
        return [self.texts[place] for place in self.most_typical[:count]]

    def has_written(self, run: list[str]) -> bool:
        """Whether one of their texts holds these lower-case words in a row."""
        return f" {' '.join(run)} " in self._words

    @cached_property
    def _words(self) -> str:
        return "\n".join(f" {' '.join(words(text))} " for text in self.texts)


class Profiles:
    def __init__(self, store: Store, encoder: Encoder, held_out: Container[int] = ()) -> None:
        """The texts whose ids are `held_out` are passed over, for an evaluation to use."""
        self.store, self.encoder, self._held_out = store, encoder, held_out
        self._kept = TTLCache[tuple[str, str], tuple[Member, Profile]](PROFILES_KEPT, SECONDS_KEPT)
        self._lock = threading.Lock()

    def get(self, guild: str, member: str) -> Profile:
        now = self.store.members.current(guild, member)
        with self._lock:
            then, profile = self._kept.pop((guild, member), (None, None))
        if now is None:
            raise LikemeError(
                f"Nothing is known of {member!r} in server {guild!r}. `likeme members --guild` "
                "lists who is known; add someone with `likeme import --consented`, or have them "
                "join with /restyle on Discord."
            )
        if then is None or (then.row_id, then.generation) != (now.row_id, now.generation):
            profile = None
        if profile is None or then is None or then.revision != now.revision:
            profile = self._build(now, profile)
        with self._lock:
            self._kept[guild, member] = now, profile
        return profile

    def embed(self, guild: str, member: str) -> None:
        """Store the vectors that a profile will need, so that the first request is quick."""
        if found := self.store.members.current(guild, member):
            self._vectors(found, self._texts(found))

    def _build(self, member: Member, previous: Profile | None) -> Profile:
        texts = self._texts(member)
        if len(texts) < MIN_TEXTS:
            raise TooFewTexts(
                f"A rewrite needs {MIN_TEXTS} different messages to learn from, and there are "
                f"{len(texts)}. Add some with /style teach or `likeme import`."
            )
        vectors = self._vectors(member, texts)
        mean = vectors.mean(axis=0)
        old, new = set(previous.texts if previous else ()), set(texts.values())
        tally = previous.habits.tally if previous else Tally()
        return Profile(
            list(texts.values()),
            mean / np.linalg.norm(mean),
            nearest_to_mean(vectors),
            Habits(tally.changed(observe(new - old), observe(old - new))),
        )

    def _texts(self, member: Member) -> dict[int, str]:
        """Messages with the same words count once, so that spam cannot take a profile over."""
        distinct: dict[str, tuple[int, str]] = {}
        for stored in self.store.texts.recent(member.guild, member.member, TEXTS_SEARCHED):
            if stored.id not in self._held_out:
                distinct.setdefault(wording_of(stored.text), (stored.id, stored.text))
            if len(distinct) == NEWEST_TEXTS:
                break
        return {text_id: redact(text) for text_id, text in distinct.values()}

    def _vectors(self, member: Member, texts: dict[int, str]) -> np.ndarray:
        who, version = (member.guild, member.member), self.encoder.version
        stored = self.store.vectors.load(*who, version)
        if missing := [text_id for text_id in texts if text_id not in stored]:
            encoded = self.encoder.encode([texts[text_id] for text_id in missing])
            # A byte for each number is as good for a mean, in a quarter of the space.
            coarse = np.rint(127 * encoded / abs(encoded).max(axis=1, keepdims=True))
            fresh = dict(zip(missing, map(bytes, coarse.astype(np.int8)), strict=True))
            self.store.vectors.save(*who, member.generation, version, fresh)
            stored |= fresh
        rows = np.array([np.frombuffer(stored[text_id], np.int8) for text_id in texts], np.float32)
        return rows / np.linalg.norm(rows, axis=-1, keepdims=True)
