"""`likeme import` with its embeddings, the same import again, and then a forget."""

from collections.abc import Iterator, Sequence

from scripts.benchmark.measuring import new_home, timed_command
from scripts.benchmark.report import Row
from scripts.benchmark.samples import FIRST_MEMBER, GUILD, write_export

MESSAGES, MEMBERS = 10_000, 10
IMPORT = ("import", "--guild", GUILD, "--consented")
FORGET = ("forget", "--guild", GUILD, "--member", FIRST_MEMBER, "--yes")


def measure(scales: Sequence[int]) -> Iterator[Row]:
    for suffix, kind in ((".jsonl", "JSON Lines"), (".csv", "an exporter's CSV")):
        with new_home() as folder:
            export = write_export(folder / f"export{suffix}", MESSAGES, MEMBERS)
            yield timed_command(f"{MESSAGES:,} messages from {kind}", *IMPORT, export)
    for scale in scales:
        with new_home() as folder:
            size = f"{scale * MESSAGES:,} messages"
            export = write_export(folder / "export.json", scale * MESSAGES, scale * MEMBERS)
            yield timed_command(f"{size} from an exporter's JSON", *IMPORT, export)
            yield timed_command(f"The same {size} again", *IMPORT, export)
            yield timed_command(f"`likeme backup` of {size}", "backup", folder)
            yield timed_command(f"`likeme forget` of one member, among {size}", *FORGET)
