"""A rewrite that the member edited is a failed attempt, and their edit is the example."""

from collections.abc import Sequence
from difflib import SequenceMatcher

from engine.redact import redact
from engine.store.feedback import Preference
from engine.text.protect import protect
from engine.ticl.passages import cut
from engine.ticl.prompt import Example, Mistake

NEWEST_CORRECTIONS = 3
LONGEST_CORRECTION = 600
CHANGES_NAMED = 4


def corrections(preferences: Sequence[Preference]) -> list[Example]:
    """Newest first, and only the last edit of each draft."""
    examples: dict[str, Example] = {}
    for preference in reversed(preferences):
        if preference.kind != "edit" or len(examples) == NEWEST_CORRECTIONS:
            continue
        texts = [*map(_as_shown, (preference.draft, preference.shown, preference.preferred))]
        draft, shown, edited = texts
        if all(texts) and shown != edited and max(map(len, texts)) <= LONGEST_CORRECTION:
            mistake = Mistake(attempt=shown, explanation=describe_edit(shown, edited))
            examples.setdefault(draft, Example(task=draft, text=edited, mistakes=(mistake,)))
    return list(examples.values())


def _as_shown(text: str) -> str:
    pieces = cut(protect(text))
    return redact("".join(piece.lead + piece.shown + piece.gap for piece in pieces)).strip()


def describe_edit(shown: str, edited: str) -> str:
    """The edit speaks for itself, so no explainer is asked and it counts at once."""
    before, after = shown.split(), edited.split()
    changes = []
    for change, start, end, new_start, new_end in SequenceMatcher(
        None, before, after
    ).get_opcodes():
        old, new = " ".join(before[start:end]), " ".join(after[new_start:new_end])
        if change != "equal":
            wordings = {"delete": f'removed "{old}"', "insert": f'added "{new}"'}
            changes.append(wordings.get(change, f'changed "{old}" to "{new}"'))
    return f"The author {', '.join(changes[:CHANGES_NAMED]) or 'changed the spacing'}."
