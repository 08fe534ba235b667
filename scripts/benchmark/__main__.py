"""Time likeme and print Markdown tables. Name PARTS to run only those.

Use a quiet Linux machine. It exits with 1 if a target is missed.
"""

import os
import platform
import sys
import time

import click

from scripts.benchmark.measuring import in_new_process, rows_of
from scripts.benchmark.report import table

PARTS = {
    "starting": "Starting a command",
    "rewriting": "Warm rewrites",
    "headlines": "Warm headlines",
    "growing": "Large members and many servers",
    "importing": "Importing and forgetting",
    "crowd": "Discord: many members at once",
    "pages": "The admin's pages",
    "running": "`likeme run`, all processes together",
    "training": "Training",
}


@click.command(help=__doc__)
@click.argument("parts", nargs=-1, type=click.Choice(list(PARTS)))
@click.option(
    "--scale",
    "scales",
    multiple=True,
    type=click.IntRange(1),
    default=(1, 10),
    show_default=True,
    help="How many times the usual size. It may be given more than once.",
)
def main(parts: tuple[str, ...], scales: tuple[int, ...]) -> None:
    os.environ["HF_HUB_DISABLE_PROGRESS_BARS"] = "1"
    started, missed = time.monotonic(), 0
    machine = f"{os.cpu_count()} cores, {platform.machine()}, Python {platform.python_version()}"
    click.echo(f"{machine}; load {os.getloadavg()[0]:.1f} at the start.")
    for part in parts or PARTS:
        rows = in_new_process(rows_of, part, scales)
        click.echo(f"\n### {PARTS[part]}\n\n{table(rows)}")
        missed += sum(not row.is_met for row in rows)
    click.echo(f"\nIt took {time.monotonic() - started:.0f} s. Targets missed: {missed}.")
    sys.exit(1 if missed else 0)


if __name__ == "__main__":
    main()
