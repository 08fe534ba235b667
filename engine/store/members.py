"""Members, and what each has agreed to."""

import builtins
import json
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from enum import StrEnum
from typing import TYPE_CHECKING

from engine.store.ownership import OF_MEMBER

if TYPE_CHECKING:
    from engine.store.store import Store

FILES = "files"
LIVE = "live"
# Never recorded: a member who pastes samples agrees by doing so.
TAUGHT = "taught"


def host_purpose(host: str) -> str:
    """The purpose of sending a member's text to one outside host."""
    return f"host:{host}"


class Giver(StrEnum):
    MEMBER = "member"
    OPERATOR = "operator"


@dataclass(frozen=True)
class Member:
    guild: str
    member: str
    generation: int  # raised by forgetting
    revision: int  # raised whenever their texts change
    paused: bool
    row_id: int  # what other tables refer to
    consents: Mapping[str, Giver]

    def allows(self, purpose: str) -> bool:
        if purpose == TAUGHT:
            return True
        return purpose in self.consents and not (purpose == LIVE and self.paused)


class Members:
    def __init__(self, store: Store) -> None:
        self._store = store

    def current(self, guild: str, member: str, generation: int | None = None) -> Member | None:
        """The member, if they have joined and were not forgotten since `generation` was read."""
        found = self._select("guild = ? AND member = ?", guild, member)
        return found[0] if found and generation in (None, found[0].generation) else None

    def list(self, guild: str) -> builtins.list[Member]:
        return self._select("guild = ?", guild)

    def guilds(self) -> builtins.list[str]:
        """The servers that have members."""
        rows = self._store.query("SELECT DISTINCT guild FROM members ORDER BY guild")
        return [guild for (guild,) in rows]

    def asked_to_be_forgotten(self, guild: str, member: str) -> bool:
        return self._forgetting(guild, member)[1]

    def anyone_forgotten(self, guild: str) -> bool:
        sql = "SELECT 1 FROM forgotten WHERE guild = ? AND on_request LIMIT 1"
        return bool(self._store.query(sql, (guild,)))

    def generation(self, guild: str, member: str) -> int:
        """How often they have been erased, whether or not they have joined."""
        return self._forgetting(guild, member)[0]

    def join(self, guild: str, member: str, purposes: Iterable[str], by: Giver) -> Member | None:
        """Record consent, adding to any given before.

        The operator cannot speak for someone who once asked to be forgotten: that returns None.
        """
        with self._store.transaction() as db:
            generation, on_request = self._forgetting(guild, member)
            if on_request and by != Giver.MEMBER:
                return None
            self._store.guilds.add(guild)
            db.execute(
                "INSERT OR IGNORE INTO members (guild, member, generation) VALUES (?, ?, ?)",
                (guild, member, generation),
            )
            db.executemany(
                """INSERT INTO consents (member_id, purpose, given_by)
                   SELECT id, ?, ? FROM members WHERE guild = ? AND member = ?
                   ON CONFLICT DO UPDATE SET given_by = 'member', given_at = excluded.given_at
                   WHERE excluded.given_by = 'member'""",
                [(purpose, by, guild, member) for purpose in purposes],
            )
            return self.current(guild, member)

    def withdraw(self, guild: str, member: str, purpose: str) -> None:
        with self._store.transaction() as db:
            sql = f"DELETE FROM consents WHERE purpose = ? AND {OF_MEMBER}"
            db.execute(sql, (purpose, guild, member))

    def set_paused(self, guild: str, member: str, paused: bool) -> None:
        """Stop or resume live collection. Their texts stay, and they can still restyle."""
        with self._store.transaction() as db:
            db.execute(
                "UPDATE members SET paused = ? WHERE guild = ? AND member = ?",
                (paused, guild, member),
            )

    def marker(self, guild: str, member: str) -> bytes:
        """All that stays of a forgotten member."""
        return self._store.cipher.digest("member", guild, member)

    def _forgetting(self, guild: str, member: str) -> tuple[int, bool]:
        rows = self._store.query(
            "SELECT generation, on_request FROM forgotten WHERE marker = ?",
            (self.marker(guild, member),),
        )
        return (rows[0][0], bool(rows[0][1])) if rows else (0, False)

    def _select(self, condition: str, *values: str) -> builtins.list[Member]:
        rows = self._store.query(
            f"""SELECT guild, member, generation, revision, paused, id,
                    (SELECT json_group_object(purpose, given_by) FROM consents
                     WHERE member_id = members.id)
                FROM members WHERE {condition} ORDER BY member""",
            values,
        )
        return [
            Member(
                guild,
                member,
                generation,
                revision,
                bool(paused),
                row_id,
                {purpose: Giver(giver) for purpose, giver in json.loads(consents).items()},
            )
            for guild, member, generation, revision, paused, row_id, consents in rows
        ]
