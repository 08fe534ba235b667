"""What is known of how a member titles things."""

import threading
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass

import numpy as np
from cachetools import TTLCache

from engine.articles.article import Article, titled_by
from engine.headline.manner import Manner, manner_of_chat, manner_of_titles
from engine.redact import redact
from engine.store.feedback import Feedback
from engine.style.encoder import Encoder
from engine.style.habits import Habits
from engine.style.habits.tally import Tally
from engine.style.profiles import PROFILES_KEPT, SECONDS_KEPT, Profile, Profiles, TooFewTexts
from engine.style.retrievers import nearest_to_mean

NEWEST_TITLES = 100
CHAT_MESSAGES = 60


@dataclass(frozen=True, eq=False)
class TitleProfile(Profile):
    """Its `texts` are titles, so retrievers and the check for copies work on them unchanged."""

    posts: dict[str, str]  # by title
    manner: Manner
    chat: Sequence[str]  # typical messages, which stand in while there are no titles


def title_profile(
    titled: Sequence[Article], encoder: Encoder, chat: Sequence[str] = ()
) -> TitleProfile:
    """`titled` is newest first."""
    posts: dict[str, str] = {}
    for _, text, title in titled[:NEWEST_TITLES]:
        posts.setdefault(" ".join(redact(title).split()), text)
    titles = list(posts)
    vectors = encoder.encode(titles or list(chat) or ["Title"])
    mean = vectors.mean(axis=0)
    return TitleProfile(
        titles,
        mean / np.linalg.norm(mean),
        nearest_to_mean(vectors) if titles else [],
        Habits(Tally()),
        posts,
        manner_of_titles(titles) if titles else manner_of_chat(chat),
        chat,
    )


class TitleProfiles:
    def __init__(self, profiles: Profiles) -> None:
        self._profiles, self._store = profiles, profiles.store
        self._kept = TTLCache[tuple[str, str], tuple[object, TitleProfile]](
            PROFILES_KEPT, SECONDS_KEPT
        )
        self._lock = threading.Lock()

    def get(self, guild: str, member: str) -> TitleProfile:
        """Unlike a rewrite, a title can be made for a member with no texts at all."""
        now = self._store.members.current(guild, member)
        preferred = Feedback(self._store).of(guild, member, "headline")
        with self._lock:
            then, profile = self._kept.pop((guild, member), (None, None))
        if profile is None or then != (now, len(preferred)):
            stored = self._store.texts.recent(guild, member, NEWEST_TITLES, titled=True)
            titled = titled_by(member, preferred, stored)
            chat = [] if titled else self._chat(guild, member)
            profile = title_profile(titled, self._profiles.encoder, chat)
        with self._lock:
            self._kept[guild, member] = (now, len(preferred)), profile
        return profile

    def _chat(self, guild: str, member: str) -> list[str]:
        """Raises LikemeError for someone who is not known."""
        with suppress(TooFewTexts):
            return self._profiles.get(guild, member).typical(CHAT_MESSAGES)
        return [redact(stored.text) for stored in self._store.texts.recent(guild, member)]
