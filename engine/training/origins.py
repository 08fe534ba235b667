"""The one place that decides what weights may learn from. Training reads text only here."""

from dataclasses import dataclass

from engine.errors import LikemeError
from engine.redact import redact
from engine.rewrite.request import Task
from engine.store import Member, Origin, Store, StoredText
from engine.store.feedback import Feedback, Preference
from engine.store.permissions import Permissions
from engine.store.registry import Registry
from engine.style.profiles import NEWEST_TEXTS, wording_of

WAYS_FORWARD = (
    "Either import writing that members give you outside Discord, such as their data packages "
    "(`likeme import`), or get Discord's permission and record it (`likeme permission --record`)."
)


class Declined(LikemeError):  # noqa: N818
    """The job cannot be done as things are. Nothing is broken."""


@dataclass(frozen=True)
class Material:
    guild: str
    members: list[Member]
    texts: dict[str, list[StoredText]]  # by member: distinct, newest first
    feedback: dict[str, list[Preference]]
    barred: int  # texts left out for their origin
    permitted: bool
    erasures: int

    def counts(self) -> dict[str, int]:
        return {
            "texts": sum(map(len, self.texts.values())),
            "texts_barred": self.barred,
            "feedback": sum(map(len, self.feedback.values())),
        }

    def too_little(self, reason: str) -> Declined:
        if self.barred:
            return Declined(
                f"{reason} {self.barred:,} texts came through Discord, whose policy bars training "
                f"on them without its permission. {WAYS_FORWARD}"
            )
        more = "Import more with `likeme import`." if self.permitted else WAYS_FORWARD
        return Declined(f"{reason} {more}")

    def still_allowed(self, store: Store) -> bool:
        def is_current(then: Member) -> bool:
            return store.members.current(self.guild, then.member, then.generation) is not None

        return (
            Registry(store).erasures(self.guild) == self.erasures
            and all(map(is_current, self.members))
            and (not self.permitted or Permissions(store).of(self.guild) is not None)
        )


def trainable(store: Store, guild: str, task: Task = "restyle") -> Material:
    """What holds a secret or contact detail is left out.

    Raises Declined where there is nothing to restyle. Headlines can still learn from articles.
    """
    erasures, permitted = Registry(store).erasures(guild), Permissions(store).of(guild) is not None
    members, texts, feedback, barred = store.members.list(guild), {}, {}, 0
    for name in (member.member for member in members):
        distinct: dict[str, StoredText] = {}
        for stored in store.texts.recent(guild, name, titled=task == "headline"):
            if not (permitted or stored.origin == Origin.OWN):
                barred += 1
            elif len(distinct) < NEWEST_TEXTS and _is_harmless(
                f"{stored.text}\n{stored.title or ''}"
            ):
                distinct.setdefault(wording_of(stored.text), stored)
        texts[name] = list(distinct.values())
        # Feedback comes through interactions, so it is Discord's too.
        given = Feedback(store).of(guild, name, task) if permitted else []
        feedback[name] = [one for one in given if _is_harmless(f"{one.draft}\n{one.preferred}")]
    material = Material(guild, members, texts, feedback, barred, permitted, erasures)
    if task == "restyle" and not any(texts.values()):
        raise material.too_little("Nothing here may be trained on.")
    return material


def _is_harmless(text: str) -> bool:
    return redact(text) == text
