"""Recognising one message in its several spellings: live, exported with an id, or without."""

import re
import sqlite3
import unicodedata
from datetime import UTC, datetime, timedelta
from enum import IntEnum
from typing import NamedTuple

from engine.store.cipher import Cipher
from engine.store.records import NewText, Origin

EPOCH = datetime(1970, 1, 1, tzinfo=UTC)
MILLISECOND = timedelta(milliseconds=1)
DISCORD_EPOCH_MS = 1_420_070_400_000
SECOND = 1000
MINUTE = 60 * SECOND
# Every time zone is a whole number of quarter hours, and at most 14 hours, from UTC.
ZONE_STEP = 15 * MINUTE
ZONE_REACH = 14 * 60 * MINUTE
# Keeps the work for one text small when a file gives thousands the same time.
MOST_CANDIDATES = 200

_CUSTOM_EMOJI = re.compile(r"<a?(:\w+:)\d+>")
# Exporters spell these out as a name or a date, which cannot be turned back.
_SPELLED_OUT = re.compile(r"<(?:@[!&]?|#|t:-?)\d+(?::\w)?>")


class KnownBy(IntEnum):
    MESSAGE_ID = 0
    TIME = 1  # or by its words alone, if it has no time either
    LOCAL_TIME = 2


class Identity(NamedTuple):
    member_id: int
    known_by: int
    message_id: str | None
    sent_at: int | None
    fingerprint: bytes


class Match(NamedTuple):
    id: int
    known_by: int
    origin: str
    deleted: int
    untitled: int


_MATCH = "id, known_by, origin, deleted, title IS NULL"


def moment_of(message_id: str) -> int | None:
    """The millisecond in a Discord id: all that ties it to a row of an exporter's CSV."""
    is_discord_id = message_id.isdecimal() and len(message_id) <= 20
    return (int(message_id) >> 22) + DISCORD_EPOCH_MS if is_discord_id else None


def normalise(text: str) -> str:
    if "<" in text:
        text = _CUSTOM_EMOJI.sub(r"\1", text)
    return " ".join(unicodedata.normalize("NFC", text).split())


def fingerprint(cipher: Cipher, guild: str, member: str, text: str) -> bytes:
    return cipher.digest("text", guild, member, normalise(text))


def identify(cipher: Cipher, guild: str, member_id: int, new: NewText) -> Identity:
    known_by = KnownBy.LOCAL_TIME if new.time_is_local else KnownBy.TIME
    sent_at = None
    if new.time:
        time = new.time if new.time.tzinfo else new.time.replace(tzinfo=UTC)
        sent_at = (time - EPOCH) // MILLISECOND
        # A data package drops the milliseconds, but its ids still have them.
        if new.message_id and not sent_at % SECOND:
            moment = moment_of(new.message_id) or 0
            sent_at = moment if 0 <= moment - sent_at < SECOND else sent_at
    return Identity(
        member_id,
        int(KnownBy.MESSAGE_ID if new.message_id else known_by),
        new.message_id or None,
        sent_at,
        fingerprint(cipher, guild, new.member, new.text),
    )


def kinds_stored(db: sqlite3.Connection, member_id: int) -> set[int]:
    sql = "SELECT 1 FROM texts WHERE member_id = ? AND known_by = ? LIMIT 1"
    return {int(kind) for kind in KnownBy if db.execute(sql, (member_id, kind)).fetchone()}


def find_stored(
    db: sqlite3.Connection, cipher: Cipher, new: NewText, identity: Identity, kinds: set[int]
) -> Match | None:
    """The row that holds this message. `kinds` are the ways its author's rows are known."""
    if identity.message_id:
        row = db.execute(
            f"SELECT {_MATCH} FROM texts WHERE member_id = ? AND message_id = ?",
            (identity.member_id, identity.message_id),
        ).fetchone()
    else:
        row = _same_time_and_words(db, identity, identity.known_by)
    for kind in sorted(kinds):
        if row is None and kind != identity.known_by:
            row = _same_time_and_words(db, identity, kind) or _near_in_time(
                db, cipher, new, identity, kind
            )
    return Match(*row) if row else None


def _same_time_and_words(db: sqlite3.Connection, identity: Identity, kind: int) -> tuple | None:
    return db.execute(
        f"""SELECT {_MATCH} FROM texts
            WHERE member_id = ? AND known_by = ? AND sent_at IS ? AND fingerprint = ?""",
        (identity.member_id, kind, identity.sent_at, identity.fingerprint),
    ).fetchone()


def _near_in_time(
    db: sqlite3.Connection, cipher: Cipher, new: NewText, identity: Identity, kind: int
) -> tuple | None:
    """The same message from a source that rounds its time or spells out its mentions."""
    if identity.sent_at is None:
        return None
    zone_unknown = KnownBy.LOCAL_TIME in (kind, identity.known_by)
    precision, reach = (MINUTE, ZONE_REACH) if zone_unknown else (SECOND, 0)
    start = identity.sent_at - identity.sent_at % precision
    candidates = db.execute(
        f"""SELECT sent_at, fingerprint, body, {_MATCH} FROM texts
            WHERE member_id = :member AND known_by = :kind
                AND sent_at >= :start AND sent_at < :end
                AND (sent_at - :start) % {ZONE_STEP} < :precision LIMIT {MOST_CANDIDATES}""",
        {
            "member": identity.member_id,
            "kind": kind,
            "start": start - reach,
            "end": start + reach + precision,
            "precision": precision,
        },
    ).fetchall()
    for sent_at, stored_fingerprint, body, *row in candidates:
        if stored_fingerprint == identity.fingerprint:
            return tuple(row)
        if Origin.DISCORD_API not in (new.origin, Match(*row).origin):
            continue
        # Nobody sends two messages in one millisecond, so other words mean an edit.
        if sent_at == identity.sent_at and sent_at % SECOND:
            return tuple(row)
        if body is None:
            # A deleted message has no words left to compare.
            if "@" in new.text or "#" in new.text:
                return tuple(row)
        elif _spelled_out(stored := cipher.decrypt(body), new.text) or _spelled_out(
            new.text, stored
        ):
            return tuple(row)
    return None


def _spelled_out(live: str, exported: str) -> bool:
    """Whether `exported` is `live` with names where that has `<@456>` and the like."""
    if not _SPELLED_OUT.search(live):
        return False
    first, *middle, last = _SPELLED_OUT.split(normalise(live))
    exported = normalise(exported)
    return (
        exported.startswith(first)
        and exported.endswith(last)
        and all(part in exported for part in middle)
        and ("@" in exported or "#" in exported or "<t:" in live)
    )
