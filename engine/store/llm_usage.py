"""Calls and tokens at the LLM endpoint, by day, counted across all processes."""

from datetime import UTC, datetime
from typing import NamedTuple

from engine.store.store import Store


class Usage(NamedTuple):
    calls: int = 0
    tokens_in: int = 0
    tokens_out: int = 0

    @property
    def tokens(self) -> int:
        return self.tokens_in + self.tokens_out

    def plus(self, other: Usage) -> Usage:
        return Usage(*(mine + theirs for mine, theirs in zip(self, other, strict=True)))

    def __str__(self) -> str:
        return f"{self.calls:,} calls, {self.tokens_in:,} tokens in and {self.tokens_out:,} out"


class Reservation(NamedTuple):
    row_id: int
    usage: Usage


def _today() -> str:
    return datetime.now(UTC).date().isoformat()


class LlmUsage:
    def __init__(self, store: Store) -> None:
        self._store = store

    def today(self) -> Usage:
        (totals,) = self._store.query(
            "SELECT total(calls), total(tokens_in), total(tokens_out) FROM llm_usage WHERE day = ?",
            (_today(),),
        )
        return Usage(*map(int, totals))

    def days(self, guild: str, count: int) -> dict[str, Usage]:
        """One server's, on the latest days that it made a call."""
        rows = self._store.query(
            """SELECT day, calls, tokens_in, tokens_out FROM llm_usage WHERE guild = ?
               ORDER BY day DESC LIMIT ?""",
            (guild, count),
        )
        return {day: Usage(*used) for day, *used in rows}

    def reserve(self, guild: str | None, most: Usage, cap: int) -> Reservation | None:
        """Count a call before it is made, so that calls in flight cannot pass the cap together."""
        with self._store.transaction() as db:
            if self.today().tokens + most.tokens > cap:
                return None
            # A server that was removed meanwhile is counted as none.
            owner = (_today(), guild if guild in self._store.guilds.list() else None)
            (row_id,) = (
                db.execute(
                    "SELECT id FROM llm_usage WHERE day = ? AND guild IS ?", owner
                ).fetchone()
                or db.execute(
                    "INSERT INTO llm_usage (day, guild) VALUES (?, ?) RETURNING id", owner
                ).fetchall()[0]
            )
            self.settle(Reservation(row_id, Usage()), most)
            return Reservation(row_id, most)

    def settle(self, reservation: Reservation, used: Usage) -> None:
        change = [now - then for now, then in zip(used, reservation.usage, strict=True)]
        with self._store.transaction() as db:
            db.execute(
                """UPDATE llm_usage SET calls = calls + ?, tokens_in = tokens_in + ?,
                                        tokens_out = tokens_out + ? WHERE id = ?""",
                (*change, reservation.row_id),
            )
