"""A text on its way into the store, and on its way out."""

from dataclasses import dataclass
from datetime import datetime
from enum import StrEnum


class Origin(StrEnum):
    OWN = "own"
    DISCORD_API = "discord-api"


@dataclass(slots=True)
class NewText:
    member: str
    text: str
    origin: Origin
    message_id: str | None = None
    time: datetime | None = None  # UTC unless it says otherwise
    channel: str | None = None  # a thread's own id, for a message in a thread
    parent_channel: str | None = None  # the channel or forum that holds the thread
    title: str | None = None
    time_is_local: bool = False  # to the minute, in a zone that the file does not name


@dataclass(frozen=True, slots=True)
class StoredText:
    id: int  # never reused, and new after an edit
    text: str
    title: str | None
    origin: Origin
    channel: str | None
    message_id: str | None
    time: datetime | None


class Outcome(StrEnum):
    """What became of a new text, in the words of an import's summary."""

    ADDED = "added"
    MADE_OWN = "already stored, now marked as own"
    DUPLICATE = "already stored"
    DELETED = "deleted on Discord"
    EMPTY = "no text"
    NO_CONSENT = "author has not joined"
    FORGOTTEN = "author asked to be forgotten"
