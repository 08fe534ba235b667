"""What the operator is not shown: a member's drafts, rewrites, and texts made from their edits."""

from engine.chat.export import everything_of, json_line
from engine.redact import redact
from engine.store import Store
from engine.store.feedback import Feedback
from engine.text.english import words
from engine.ticl.corrections import corrections


class PrivateTexts:
    """An edit is stored like any other text, and a prompt may hold only a piece of it.

    So a text counts as private if all of its words are in one edit, which errs towards hiding.
    """

    def __init__(self, store: Store, guild: str, member: str) -> None:
        given = [one for one in Feedback(store).of(guild, member) if one.kind == "edit"]
        titles = Feedback(store).of(guild, member, "headline")  # one that was picked counts too
        edits = [f"{one.preferred} {redact(one.preferred)}" for one in (*given, *titles)]
        edits += [example.text for example in corrections(given)]
        self._edits = [set(words(edit)) for edit in edits]

    def __contains__(self, text: str) -> bool:
        if not self._edits:
            return False
        found = set(words(text))
        return any(found <= edit for edit in self._edits)


def operators_export(store: Store, guild: str, member: str) -> bytes:
    """The member's own export, less what is private to them."""
    private = PrivateTexts(store, guild, member)
    return b"".join(
        json_line(one)
        for one in everything_of(store, guild, member)
        if one["record"] == "membership" or (one["record"] == "text" and one["text"] not in private)
    )
