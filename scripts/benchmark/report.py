"""A measurement with its targets, and a Markdown table of them."""

from collections.abc import Sequence
from dataclasses import dataclass

from tabulate import tabulate

GB = 10**9


@dataclass
class Row:
    what: str
    seconds: float
    memory: int | None = None  # bytes, at the peak
    baseline: float | None = None  # seconds that `transformers` takes for the same
    within: float | None = None  # the target for seconds
    fits: int | None = None  # for memory
    times: float | None = None  # for the ratio to the baseline

    @property
    def ratio(self) -> float | None:
        return self.baseline and self.baseline / self.seconds

    @property
    def targets(self) -> dict[str, bool]:
        found = {}
        if self.within:
            found[duration(self.within)] = self.seconds <= self.within
        if self.times:
            found[f"{self.times:g}×"] = self.ratio is not None and self.ratio >= self.times
        if self.fits:
            found[f"{self.fits / GB:g} GB"] = self.memory is not None and self.memory <= self.fits
        return found

    @property
    def is_met(self) -> bool:
        return all(self.targets.values())


def duration(seconds: float) -> str:
    return f"{1000 * seconds:.0f} ms" if seconds < 1 else f"{seconds:.1f} s"


def table(rows: Sequence[Row]) -> str:
    columns: dict[str, list[object]] = {
        "What": [row.what for row in rows],
        "Time": [duration(row.seconds) for row in rows],
        "Against `transformers`": [row.ratio and f"{row.ratio:.1f}×" for row in rows],
        "Peak memory": [row.memory and f"{row.memory / 1e6:,.0f} MB" for row in rows],
        "Target": [
            ", ".join(f"{name} {'met' if met else 'MISSED'}" for name, met in row.targets.items())
            for row in rows
        ],
    }
    filled = {title: cells for title, cells in columns.items() if any(cells)}
    return tabulate(filled, "keys", "github")
