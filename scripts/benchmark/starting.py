"""Whole commands from a cold process, with the models converted already."""

import json
from collections.abc import Iterator, Sequence
from itertools import cycle

from scripts.benchmark.importing import IMPORT, MEMBERS
from scripts.benchmark.measuring import likeme, new_home, timed_command
from scripts.benchmark.report import GB, Row
from scripts.benchmark.samples import DRAFTS, FIRST_MEMBER, GUILD, write_export

MESSAGES_OF_EACH = 200
RESTYLE = ("restyle", "--guild", GUILD)
ONE_OFF = (*RESTYLE, "--member", FIRST_MEMBER, DRAFTS[0])


def median_of_three(what: str, *arguments: object, within: float) -> Row:
    runs = [timed_command(what, *arguments, within=within) for _ in range(3)]
    return sorted(runs, key=lambda row: row.seconds)[1]


def measure(scales: Sequence[int]) -> Iterator[Row]:
    with new_home() as folder:
        yield median_of_three("`likeme --help`", "--help", within=0.5)
        for scale in scales:
            members = scale * MEMBERS
            export = write_export(folder / "chat.jsonl", members * MESSAGES_OF_EACH, members)
            likeme(*IMPORT, export)
            what = f"`likeme members`, with {members}"
            yield median_of_three(what, "members", "--guild", GUILD, within=0.5)
        likeme(*ONE_OFF)  # converts the models, if this machine has not yet
        yield median_of_three("`likeme restyle`, one draft", *ONE_OFF, within=4)

        rows = zip(cycle(range(FIRST_MEMBER, FIRST_MEMBER + MEMBERS)), DRAFTS, strict=False)
        batch = folder / "batch.jsonl"
        batch.write_text("\n".join(json.dumps({"member": m, "text": text}) for m, text in rows))
        what = f"`likeme restyle --batch`, {len(DRAFTS)} drafts"
        yield timed_command(what, *RESTYLE, "--batch", batch, fits=GB)
        yield timed_command("`likeme demo`", "demo")
