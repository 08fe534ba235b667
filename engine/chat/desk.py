"""Where drafts lie between one press of a button and the next."""

import threading
from collections.abc import Iterable
from datetime import UTC, datetime
from typing import Literal

from cachetools import TTLCache

from engine.chat.echoes import bare
from engine.errors import LikemeError
from engine.store import TAUGHT, NewText, Origin, Outcome, Store
from engine.store.drafts import Draft, Drafts
from engine.store.feedback import Feedback, Preference
from engine.store.outputs import Outputs

HELD_SECONDS = 60 * 60
MOST_HELD = 2000


class Desk:
    """Stores a member's own draft. Any other is only held in memory, for an hour."""

    def __init__(self, store: Store) -> None:
        self._store = store
        self._drafts = Drafts(store)
        self._feedback = Feedback(store)
        self._outputs = Outputs(store)
        self._held: TTLCache[str, Draft] = TTLCache(MOST_HELD, HELD_SECONDS)
        self._lock = threading.Lock()

    def keep(self, draft: Draft, shown: Iterable[str] = ()) -> Draft:
        """`shown` are the bot's own words for it, which must never be learned from."""
        with self._store.transaction():
            generation = self._store.members.generation(draft.guild, draft.member)
            if draft.generation is None:
                draft = draft.updated(generation=generation)
            elif draft.generation != generation:
                return draft
            self._outputs.add(draft.guild, draft.member, map(bare, shown))
            stored = not draft.foreign and self._drafts.save(draft)
        with self._lock:
            if stored:
                self._held.pop(draft.id, None)
            else:
                self._held[draft.id] = draft
        return draft

    def get(self, guild: str, member: str, draft_id: str) -> Draft | None:
        held = [draft for draft in self.held(guild, member) if draft.id == draft_id]
        return held[0] if held else self._drafts.get(guild, member, draft_id)

    def require(self, guild: str, member: str, draft_id: str) -> Draft:
        if draft := self.get(guild, member, draft_id):
            return draft
        raise LikemeError(
            "I no longer have that draft. Yours are kept for a day, and someone else's message "
            "for an hour or until I restart. Ask again to start afresh."
        )

    def waiting(self, guild: str, member: str) -> list[Draft]:
        held = [draft for draft in self.held(guild, member) if draft.waiting]
        return held + self._drafts.waiting(guild, member)

    def held(self, guild: str, member: str) -> list[Draft]:
        owner = (guild, member, self._store.members.generation(guild, member))
        with self._lock:
            drafts = list(self._held.values())
        return [draft for draft in drafts if (draft.guild, draft.member, draft.generation) == owner]

    def prefer(self, draft: Draft, kind: Literal["edit", "choice"], preferred: str) -> bool:
        """Record feedback on a rewrite. False where nothing may be stored."""
        guild, member = draft.guild, draft.member
        with self._store.transaction():
            owner = self._store.members.current(guild, member, draft.generation)
            if draft.foreign or not draft.rewrite or not owner:
                return False
            preference = Preference(
                kind=kind,
                draft=draft.text,
                shown=draft.rewrite.text,
                preferred=preferred,
                method=draft.method,
                time=datetime.now(UTC),
                task=draft.task,
            )
            self._feedback.add(guild, member, preference)
            if kind == "edit" and draft.task == "restyle":
                self.teach(guild, member, [preferred])
        return True

    def teach(self, guild: str, member: str, samples: Iterable[str]) -> int:
        # With a time they count as the newest texts, so a long history cannot crowd them out.
        now = datetime.now(UTC)
        texts = [NewText(member, sample, Origin.DISCORD_API, time=now) for sample in samples]
        return self._store.texts.add(guild, texts, TAUGHT).count(Outcome.ADDED)

    def tidy(self) -> None:
        """Drop what has expired, and what belonged to someone since forgotten."""
        self._drafts.delete_expired()
        with self._lock:
            self._held.expire()
            for draft in list(self._held.values()):
                if draft.generation != self._store.members.generation(draft.guild, draft.member):
                    self._held.pop(draft.id, None)
