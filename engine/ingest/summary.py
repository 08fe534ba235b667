"""What an import did."""

from collections import Counter
from dataclasses import dataclass, field

from engine.ingest.reading import Skip
from engine.store import Outcome
from engine.text.english import counted

_HINTS: dict[Outcome | Skip, str] = {
    Outcome.NO_CONSENT: "they can join on Discord; if they have agreed, add --consented",
    Skip.OTHER_SERVER: "--all-servers takes a data package's other servers too",
    Skip.NO_AUTHOR_ID: "they may be someone who was forgotten; give it with --author NAME ID",
}


@dataclass
class Summary:
    counts: Counter[Outcome | Skip] = field(default_factory=Counter)
    members: set[str] = field(default_factory=set)  # those who gained texts
    files_read: int = 0
    passed_over: list[str] = field(default_factory=list)  # files that hold no texts, and why
    problems: list[str] = field(default_factory=list)  # any of these makes the import a failure

    def describe(self) -> str:
        skipped = self.counts.copy()
        added, made_own = skipped.pop(Outcome.ADDED, 0), skipped.pop(Outcome.MADE_OWN, 0)
        lines = [
            f"Added {counted(added, 'text')} of {counted(len(self.members), 'member')} "
            f"from {counted(self.files_read, 'file')}."
        ]
        if made_own:
            lines.append(f"Marked {counted(made_own, 'stored text')} as own.")
        if skipped:
            lines.append(f"Skipped {skipped.total():,}:")
        for reason, count in skipped.most_common():
            hint = f" ({_HINTS[reason]})" if reason in _HINTS else ""
            lines.append(f"{count:>11,}  {reason}{hint}")
        return "\n".join(lines)
