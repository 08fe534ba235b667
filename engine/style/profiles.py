"""What is known of a member's style. Profiles live in memory and follow the store."""

import threading
from collections.abc import Container
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np
from cachetools import TTLCache

from engine.errors import LikemeError
from engine.redact import redact
from engine.store import Member, Store, StoredText
from engine.style.encoder import Encoder
from engine.style.habits import Habits, observe
from engine.style.habits.tally import Tally
from engine.style.retrievers import nearest_to_mean
from engine.text.english import words

MIN_TEXTS = 5
# Style drifts, and the mean has long settled by then.
NEWEST_TEXTS = 2000
# The longer search is for a member who repeats themselves a lot.
TEXTS_SEARCHED_FIRST, TEXTS_SEARCHED = 2300, 5000
# So few are quicker to encode than to find among all the stored vectors.
FEW_TEXTS = 20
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


class Kept(NamedTuple):
    member: Member  # as they were when it was built
    profile: Profile
    vectors: np.ndarray  # int8, a row for each text


class Profiles:
    def __init__(self, store: Store, encoder: Encoder, held_out: Container[int] = ()) -> None:
        """The texts whose ids are `held_out` are passed over, for an evaluation to use."""
        self.store, self.encoder, self._held_out = store, encoder, held_out
        self._kept = TTLCache[tuple[str, str], Kept](PROFILES_KEPT, SECONDS_KEPT)
        self._lock = threading.Lock()

    def get(self, guild: str, member: str) -> Profile:
        now = self.store.members.current(guild, member)
        with self._lock:
            kept = self._kept.pop((guild, member), None)
        if now is None:
            raise LikemeError(
                f"Nothing is known of {member!r} in server {guild!r}. `likeme members --guild` "
                "lists who is known; add someone with `likeme import --consented`, or have them "
                "join with /restyle on Discord."
            )
        if kept and (kept.member.row_id, kept.member.generation) != (now.row_id, now.generation):
            kept = None
        if kept is None or kept.member.revision != now.revision:
            kept = self._build(now, kept)
        with self._lock:
            self._kept[guild, member] = kept
        return kept.profile

    def embed(self, guild: str, member: str) -> None:
        """Store the vectors that a profile will need, so that the first request is quick."""
        if found := self.store.members.current(guild, member):
            self._vectors(found, self._texts(found, ()), {})

    def _build(self, member: Member, previous: Kept | None) -> Kept:
        """Most requests follow a new message, so what is known of the other texts is reused."""
        known = dict(zip(previous.profile.texts, previous.vectors, strict=True)) if previous else {}
        texts = self._texts(member, known)
        if len(texts) < MIN_TEXTS:
            raise TooFewTexts(
                f"A rewrite needs {MIN_TEXTS} different messages to learn from, and there are "
                f"{len(texts)}. Add some with /style teach or `likeme import`."
            )
        coarse = self._vectors(member, texts, known)
        vectors = coarse.astype(np.float32)
        vectors /= np.linalg.norm(vectors, axis=-1, keepdims=True)
        mean = vectors.mean(axis=0)
        old, new = set(known), set(texts.values())
        tally = previous.profile.habits.tally if previous else Tally()
        habits = Habits(tally.changed(observe(new - old), observe(old - new)))
        profile = Profile(
            list(texts.values()), mean / np.linalg.norm(mean), nearest_to_mean(vectors), habits
        )
        return Kept(member, profile, coarse)

    def _texts(self, member: Member, redacted: Container[str]) -> dict[int, str]:
        """Messages with the same words count once, so that spam cannot take a profile over."""
        for limit in (TEXTS_SEARCHED_FIRST, TEXTS_SEARCHED):
            distinct: dict[str, StoredText] = {}
            recent = self.store.texts.recent(member.guild, member.member, limit)
            for stored in recent:
                if stored.id not in self._held_out and len(distinct) < NEWEST_TEXTS:
                    distinct.setdefault(wording_of(stored.text), stored)
            if len(distinct) == NEWEST_TEXTS or len(recent) < limit:
                break
        return {
            one.id: one.text if one.text in redacted else redact(one.text)
            for one in distinct.values()
        }

    def _vectors(
        self, member: Member, texts: dict[int, str], known: dict[str, np.ndarray]
    ) -> np.ndarray:
        who, version = (member.guild, member.member), self.encoder.version
        rows = {text_id: known[text] for text_id, text in texts.items() if text in known}
        if not known or len(texts) - len(rows) > FEW_TEXTS:
            stored = self.store.vectors.load(*who, version)
            rows |= {one: np.frombuffer(stored[one], np.int8) for one in texts if one in stored}
        if missing := [text_id for text_id in texts if text_id not in rows]:
            encoded = self.encoder.encode([texts[text_id] for text_id in missing])
            # A byte for each number is as good for a mean, in a quarter of the space.
            coarse = np.rint(127 * encoded / abs(encoded).max(axis=1, keepdims=True))
            fresh = dict(zip(missing, coarse.astype(np.int8), strict=True))
            raw = {text_id: row.tobytes() for text_id, row in fresh.items()}
            self.store.vectors.save(*who, member.generation, version, raw)
            rows |= fresh
        return np.array([rows[text_id] for text_id in texts])
