"""Members' texts: adding, reading, editing and deleting."""

import sqlite3
from collections.abc import Iterable, Mapping, Sequence
from typing import TYPE_CHECKING

from engine.store.deletions import Deletions
from engine.store.identity import (
    EPOCH,
    MILLISECOND,
    Identity,
    KnownBy,
    Match,
    find_stored,
    fingerprint,
    identify,
    kinds_stored,
    moment_of,
    normalise,
)
from engine.store.ownership import IN_GUILD, OF_MEMBER
from engine.store.records import NewText, Origin, Outcome, StoredText

if TYPE_CHECKING:
    from engine.store.store import Store


class Texts:
    def __init__(self, store: Store) -> None:
        self._store = store
        self._cipher = store.cipher

    def recent(
        self, guild: str, member: str, limit: int | None = None, *, titled: bool = False
    ) -> list[StoredText]:
        """Newest first. Texts without a time come last, the latest added first."""
        rows = self._store.query(
            f"""SELECT id, body, title, origin, channel, message_id, sent_at FROM texts
                WHERE id IN (SELECT id FROM texts WHERE {OF_MEMBER} AND NOT deleted
                             {"AND title IS NOT NULL" * titled}
                             ORDER BY sent_at DESC, id DESC LIMIT ?)
                ORDER BY sent_at DESC, id DESC""",
            (guild, member, -1 if limit is None else limit),
        )
        decrypt = self._cipher.decrypt
        return [
            StoredText(
                text_id,
                decrypt(body),
                title and decrypt(title),
                Origin(origin),
                channel,
                message_id,
                None if sent_at is None else EPOCH + sent_at * MILLISECOND,
            )
            for text_id, body, title, origin, channel, message_id, sent_at in rows
        ]

    def count(self, guild: str, member: str) -> int:
        sql = f"SELECT count(*) FROM texts WHERE {OF_MEMBER} AND NOT deleted"
        return self._store.query(sql, (guild, member))[0][0]

    def add(
        self,
        guild: str,
        texts: Sequence[NewText],
        purpose: str,
        generations: Mapping[str, int] | None = None,
    ) -> list[Outcome]:
        """Store a batch in one transaction, and say what became of each text, in order.

        Work that takes a while passes the `generations` that it read at its start, so that a
        member who was forgotten meanwhile gets nothing back, even if they have joined again.
        """
        by_author: dict[str, list[int]] = {}
        for position, new in enumerate(texts):
            by_author.setdefault(new.member, []).append(position)
        outcomes: dict[int, Outcome] = {}
        with self._store.transaction() as db:
            deletions = Deletions(db, self._cipher, guild)
            for name, positions in by_author.items():
                author = self._store.members.current(guild, name, (generations or {}).get(name))
                if author and author.allows(purpose):
                    theirs = [texts[position] for position in positions]
                    results = self._add_theirs(db, guild, author.row_id, theirs, deletions)
                    outcomes.update(zip(positions, results, strict=True))
                elif self._store.members.asked_to_be_forgotten(guild, name):
                    outcomes.update(dict.fromkeys(positions, Outcome.FORGOTTEN))
                else:
                    outcomes.update(dict.fromkeys(positions, Outcome.NO_CONSENT))
        return [outcomes[position] for position in range(len(texts))]

    def edit(self, guild: str, message_id: str, text: str) -> None:
        """Replace a stored message's words with those from Discord."""
        if not text.strip():
            self.delete(guild, [message_id])
            return
        with self._store.transaction() as db:
            row = db.execute(
                f"""SELECT texts.id, member_id, member, body FROM texts
                    JOIN members ON members.id = member_id
                    WHERE {IN_GUILD} AND message_id = ? AND NOT deleted""",
                (guild, message_id),
            ).fetchone()
            # Discord also reports an edit when it only adds a link's preview.
            if row is None or normalise(self._cipher.decrypt(row[3])) == normalise(text):
                return
            text_id, member_id, member, _ = row
            # The old words count as deleted: an export without ids would bring them back.
            db.execute(
                """INSERT INTO texts (member_id, known_by, sent_at, fingerprint, origin, deleted)
                   SELECT member_id, ?, sent_at, fingerprint, origin, 1 FROM texts WHERE id = ?""",
                (KnownBy.TIME, text_id),
            )
            new_fingerprint = fingerprint(self._cipher, guild, member, text)
            self._replace(db, text_id, new_fingerprint, self._cipher.encrypt(text))
            _raise_revisions(db, [member_id])

    def retitle(self, guild: str, message_id: str, title: str) -> None:
        """A forum post was renamed. Whatever was made from its old title goes."""
        with self._store.transaction() as db:
            for text_id, member_id, old_fingerprint, body, old in db.execute(
                f"""SELECT id, member_id, fingerprint, body, title FROM texts
                    WHERE {IN_GUILD} AND message_id = ? AND title IS NOT NULL""",
                (guild, message_id),
            ).fetchall():
                if self._cipher.decrypt(old) != title:
                    sealed = self._cipher.encrypt(title)
                    db.execute("UPDATE texts SET title = ? WHERE id = ?", (sealed, text_id))
                    self._replace(db, text_id, old_fingerprint, body)
                    _raise_revisions(db, [member_id])

    def delete(self, guild: str, message_ids: Iterable[str]) -> None:
        """Delete messages for good, stored or not."""
        with self._store.transaction() as db:
            deletions = Deletions(db, self._cipher, guild)
            for message_id in message_ids:
                deletions.mark_message(message_id)
                columns = f"SELECT id, member_id, fingerprint FROM texts WHERE {IN_GUILD}"
                rows = db.execute(
                    f"""{columns} AND NOT deleted AND message_id = ? UNION ALL
                        {columns} AND NOT deleted AND known_by = ? AND sent_at = ?
                        AND origin = ?""",
                    (
                        *(guild, message_id),
                        *(guild, KnownBy.TIME, moment_of(message_id), Origin.DISCORD_API),
                    ),
                ).fetchall()
                for text_id, member_id, old_fingerprint in rows:
                    self._replace(db, text_id, old_fingerprint, None)
                    _raise_revisions(db, [member_id])

    def remove_channel(self, guild: str, channel: str, *, deleted: bool = False) -> None:
        """Remove the texts of a thread, or of a channel and its threads.

        They can be collected again later, unless the channel was `deleted` on Discord.
        """
        with self._store.transaction() as db:
            if deleted:
                Deletions(db, self._cipher, guild).mark_channel(channel)
            rows = db.execute(
                f"""DELETE FROM texts WHERE {IN_GUILD} AND NOT deleted
                    AND ? IN (channel, parent_channel) RETURNING member_id""",
                (guild, channel),
            ).fetchall()
            _raise_revisions(db, {member_id for (member_id,) in rows})

    def _add_theirs(
        self,
        db: sqlite3.Connection,
        guild: str,
        member_id: int,
        texts: list[NewText],
        deletions: Deletions,
    ) -> list[Outcome]:
        changes_before = db.total_changes
        kinds = kinds_stored(db, member_id)
        outcomes = []
        for new in texts:
            identity = identify(self._cipher, guild, member_id, new)
            if not new.text.strip():
                outcomes.append(Outcome.EMPTY)
            elif deletions.cover(
                identity.known_by,
                new.origin,
                new.message_id,
                identity.sent_at,
                new.channel,
                new.parent_channel,
            ):
                outcomes.append(Outcome.DELETED)
            elif stored := find_stored(db, self._cipher, new, identity, kinds):
                outcomes.append(self._merge(db, stored, new, identity))
            else:
                self._insert(db, new, identity)
                outcomes.append(Outcome.ADDED)
            kinds.add(identity.known_by)
        if db.total_changes != changes_before:
            _raise_revisions(db, [member_id])
        return outcomes

    def _insert(self, db: sqlite3.Connection, new: NewText, identity: Identity) -> None:
        db.execute(
            """INSERT INTO texts (member_id, known_by, message_id, sent_at, fingerprint,
                                  origin, channel, parent_channel, body, title)
               VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?)""",
            (
                *identity,
                str(new.origin),
                new.channel,
                new.parent_channel,
                self._cipher.encrypt(new.text),
                self._cipher.encrypt(new.title) if new.title else None,
            ),
        )

    def _merge(
        self, db: sqlite3.Connection, stored: Match, new: NewText, identity: Identity
    ) -> Outcome:
        """Keep the stored words, and take what only this copy of the message knows."""
        if stored.deleted:
            return Outcome.DELETED
        if identity.message_id and stored.known_by != KnownBy.MESSAGE_ID:
            db.execute(
                "UPDATE texts SET known_by = ?, message_id = ?, sent_at = ? WHERE id = ?",
                (identity.known_by, identity.message_id, identity.sent_at, stored.id),
            )
        if new.channel:
            db.execute(
                """UPDATE texts SET channel = :channel, parent_channel = :parent WHERE id = :id
                   AND (channel IS NULL OR parent_channel IS NULL AND :parent IS NOT NULL)""",
                {"channel": new.channel, "parent": new.parent_channel, "id": stored.id},
            )
        if new.title and stored.untitled:
            title = self._cipher.encrypt(new.title)
            db.execute("UPDATE texts SET title = ? WHERE id = ?", (title, stored.id))
        if new.origin == Origin.OWN and stored.origin != Origin.OWN:
            db.execute("UPDATE texts SET origin = ? WHERE id = ?", (Origin.OWN, stored.id))
            return Outcome.MADE_OWN
        return Outcome.DUPLICATE

    def _replace(
        self, db: sqlite3.Connection, text_id: int, new_fingerprint: bytes, body: bytes | None
    ) -> None:
        """Delete and insert, so that whatever was made from the old words goes with them."""
        (kept,) = db.execute(
            """DELETE FROM texts WHERE id = ? RETURNING
               member_id, known_by, message_id, sent_at, channel, parent_channel, title""",
            (text_id,),
        ).fetchall()
        db.execute(
            """INSERT INTO texts (member_id, known_by, message_id, sent_at, channel, parent_channel,
                                  title, fingerprint, origin, body, deleted)
               VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)""",
            (*kept[:-1], body and kept[-1], new_fingerprint, Origin.DISCORD_API, body, not body),
        )


def _raise_revisions(db: sqlite3.Connection, member_ids: Iterable[int]) -> None:
    db.executemany(
        "UPDATE members SET revision = revision + 1 WHERE id = ?",
        [(member_id,) for member_id in member_ids],
    )
