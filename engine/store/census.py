"""How much is stored of each member, counted without reading any text."""

import threading
from collections import Counter
from dataclasses import dataclass, field

from cachetools import LRUCache, cached

from engine.store.members import Member
from engine.store.records import Origin
from engine.store.store import Store

MEMBERS_KEPT = 50_000


@dataclass
class Holding:
    origins: Counter[Origin] = field(default_factory=Counter)
    channels: Counter[str] = field(default_factory=Counter)  # threads count for their channel
    titled: int = 0
    newest: float = 0  # seconds since 1970, or 0 if no text has a time

    @property
    def texts(self) -> int:
        return self.origins.total()


def census(store: Store, guild: str) -> dict[str, Holding]:
    return {member.member: _holding(store, member) for member in store.members.list(guild)}


# By revision, so that on a busy server only those who have written since are counted again.
@cached(
    LRUCache(MEMBERS_KEPT),
    key=lambda store, member: (store.home, member.row_id, member.revision),
    lock=threading.Lock(),
)
def _holding(store: Store, member: Member) -> Holding:
    holding = Holding()
    for origin, channel, count, titled, newest in store.query(
        """SELECT origin, coalesce(parent_channel, channel), count(*), count(title), max(sent_at)
           FROM texts WHERE member_id = ? AND NOT deleted GROUP BY 1, 2""",
        (member.row_id,),
    ):
        holding.origins[Origin(origin)] += count
        if channel:
            holding.channels[channel] += count
        holding.titled += titled
        holding.newest = max(holding.newest, (newest or 0) / 1000)
    return holding
