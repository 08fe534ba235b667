"""Deciding which messages are stored, for live events and for history alike."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

from engine.chat.desk import Desk
from engine.chat.echoes import bare, resembles
from engine.store import LIVE, NewText, Store
from engine.store.drafts import Drafts
from engine.store.identity import normalise
from engine.store.messages import Messages
from engine.store.outputs import Outputs
from engine.store.pauses import Pauses
from engine.store.servers import Servers


class Channel(NamedTuple):
    is_open: bool  # everyone can read it, and it is not age-restricted
    readable: bool  # by the bot


class Collector:
    def __init__(self, store: Store, desk: Desk) -> None:
        self._store = store
        self._drafts = Drafts(store)
        self._messages = Messages(store)
        self._outputs = Outputs(store)
        self._pauses = Pauses(store)
        self._servers = Servers(store)
        self._desk = desk

    def take(
        self, guild: str, member: str, messages: Sequence[NewText], generation: int | None = None
    ) -> int:
        """Add a member's new messages and update edited ones. Returns how many of them count."""
        author = self._store.members.current(guild, member, generation)
        # Most messages are by people who have not joined; those need no write lock.
        if not messages or not author or LIVE not in author.consents:
            return 0
        with self._store.transaction():
            learned = self._servers.learned_channels(guild)
            pauses = self._pauses.of(guild, member)
            rewrites = self._recent_rewrites(guild, member)
            new, known = [], 0
            for message in messages:
                message_id = message.message_id
                if not message_id or (message.parent_channel or message.channel) not in learned:
                    continue
                stored = self._messages.text(guild, member, message_id)
                if stored is None:
                    paused = any(int(message_id) in pause for pause in pauses)
                    if not paused and not self._is_echo(guild, message, rewrites):
                        new.append(message)
                    continue
                known += 1
                if normalise(stored) != normalise(message.text):
                    # The old words must go even where the new ones may not be stored.
                    unwanted = author.paused or self._is_echo(guild, message, rewrites)
                    self._store.texts.edit(guild, message_id, "" if unwanted else message.text)
            self._store.texts.add(guild, new, LIVE, {member: author.generation})
        return known + len(new)

    def update_channels(self, guild: str, channels: Mapping[str, Channel]) -> set[str]:
        """Apply the server's settings to its channels as they are now.

        One that leaves the list takes its texts along. Returns those that can newly be read.
        """
        with self._store.transaction():
            if not self._servers.mark_present(guild):
                return set()
            settings = self._servers.settings(guild)
            before = self._servers.learned_channels(guild)
            now = {
                name: channel.readable
                for name, channel in channels.items()
                if settings.learns_from(name, channel.is_open)
            }
            for name in before.keys() - now.keys():
                self._store.texts.remove_channel(guild, name, deleted=name not in channels)
            if now != before:
                self._servers.set_learned_channels(guild, now)
        return {name for name, readable in now.items() if readable and not before.get(name)}

    def _recent_rewrites(self, guild: str, member: str) -> set[str]:
        drafts = self._desk.held(guild, member) + self._drafts.recent(guild, member)
        return {draft.rewrite.text for draft in drafts if draft.rewrite}

    def _is_echo(self, guild: str, message: NewText, rewrites: set[str]) -> bool:
        words = bare(message.text)
        if self._outputs.has(guild, message.member, words):
            return True
        if not resembles(message.text, rewrites):
            return False
        # Catching up meets this message again after the draft has expired.
        self._outputs.add(guild, message.member, [words])
        return True
