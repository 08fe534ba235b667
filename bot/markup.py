"""Showing members' text as text, within Discord's limits."""

import re
from collections.abc import Iterable
from difflib import SequenceMatcher

MESSAGE_LIMIT = 2000
FIELD_LIMIT = 1024
FENCE = "```"

# discord.utils.escape_markdown lets a second masked link on a line through.
_MARKUP = re.compile(r"(<a?:\w+:\d+>)|([\\*_~|`#\[\]<>@-]|:(?=/)|(?<=\d)\.(?= ))")
_OPENING_FENCE = re.compile(r"```(?:\w{1,20}(?=\n))?")


def plain(text: str) -> str:
    """On one line, with nothing left that Discord would format or link. Custom emoji stay."""
    return _MARKUP.sub(lambda found: found[1] or f"\\{found[2]}", " ".join(text.split()))


def shorten(text: str, limit: int) -> str:
    text = " ".join(text.split())
    return text if len(text) <= limit else text[: limit - 1] + "…"


def excerpt(text: str) -> str:
    return plain(shorten(text, 150))


def listing(items: Iterable[str], separator: str = "\n", limit: int = FIELD_LIMIT) -> str:
    """As many whole items as fit, and the number of the rest."""
    shown = list(items)
    total = len(shown)
    while True:
        rest = [f"and {total - len(shown)} more"] if len(shown) < total else []
        if len(text := separator.join(shown + rest)) <= limit:
            return text
        shown.pop()


def channel_list(channels: Iterable[str]) -> str:
    return listing((f"<#{channel}>" for channel in sorted(channels)), ", ", 600)


def split(text: str, limit: int = MESSAGE_LIMIT) -> list[str]:
    """Parts that each fit a message. A code block that is cut is closed and opened again."""
    parts = []
    room = limit - len(f"\n{FENCE}")
    while len(text) > limit:
        breaks = (text.rfind(mark, room // 2, room) for mark in ("\n\n", "\n", ". ", " "))
        cut = next((position + 1 for position in breaks if position > 0), room)
        head, text = text[:cut].rstrip(), text[cut:]
        fences = _OPENING_FENCE.findall(head)
        if len(fences) % 2:
            head, text = f"{head}\n{FENCE}", f"{fences[-1]}\n{text}"
        else:
            text = text.lstrip()
        parts.append(head)
    return [part for part in (*parts, text) if part.strip()]


def marked_changes(draft: str, rewrite: str) -> list[str]:
    """Runs of words: struck through if taken out, bold if brought in."""
    old, new = draft.split(), rewrite.split()
    runs = []
    for change, old_start, old_end, new_start, new_end in SequenceMatcher(
        None, old, new, autojunk=False
    ).get_opcodes():
        marked = [("~~", old[old_start:old_end]), ("**", new[new_start:new_end])]
        for mark, words in [("", new[new_start:new_end])] if change == "equal" else marked:
            # Short runs, so that a long text can be cut between any two.
            runs += [f"{mark}{plain(run)}{mark}" for run in split(" ".join(words), 500)]
    return runs
