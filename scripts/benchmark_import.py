"""Time `likeme import` on generated messages, embeddings included, and then a forget.

python scripts/benchmark_import.py --messages 1000000 --format exporter-json
"""

import csv
import json
import os
import random
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from contextlib import suppress
from datetime import UTC, datetime, timedelta
from pathlib import Path
from typing import IO, Any

import click
import psutil

from engine.store.identity import DISCORD_EPOCH_MS

GUILD = "700000000000000001"
FIRST_MEMBER = 800_000_000_000_000_000
VOCABULARY = (
    "i you we it the a that this is was not just so and but lol ok yeah no idk think know got get "
    "going later today tomorrow game build server fixed broken works again really pretty good bad "
    "weird anyone here there why how when thanks sorry :) 🙂 haha maybe after before dinner 3 10"
)


def generate(count: int, members: int) -> Iterator[dict[str, Any]]:
    chance = random.Random(0)
    words = VOCABULARY.split()
    sent = datetime(2024, 1, 1, tzinfo=UTC)
    for _ in range(count):
        sent += timedelta(milliseconds=chance.randint(1, 60_000))
        member = str(FIRST_MEMBER + chance.randrange(members))
        yield {
            "id": str((round(sent.timestamp() * 1000) - DISCORD_EPOCH_MS) << 22),
            "type": "Default",
            "timestamp": sent.isoformat(timespec="milliseconds"),
            "timestampEdited": None,
            "isPinned": False,
            "content": " ".join(chance.choices(words, k=chance.randint(3, 22))),
            "author": {
                "id": member,
                "name": f"user{member[-4:]}",
                "isBot": False,
                "roles": [{"id": GUILD, "name": "regular", "color": None, "position": 1}],
                "avatarUrl": f"https://cdn.discordapp.com/avatars/{member}/0.png?size=512",
            },
            "attachments": [],
            "embeds": [],
            "reactions": [],
            "mentions": [],
        }


def write_jsonl(file: IO[str], messages: Iterator[dict[str, Any]]) -> None:
    for message in messages:
        print(
            json.dumps({"member": message["author"]["id"], "text": message["content"]}), file=file
        )


def write_exporter_json(file: IO[str], messages: Iterator[dict[str, Any]]) -> None:
    file.write(f'{{"guild": {{"id": "{GUILD}"}}, "channel": {{"id": "1"}}, "messages": [\n')
    for number, message in enumerate(messages):
        file.write((",\n" if number else "") + json.dumps(message, indent=2))
    file.write("\n]}\n")


def write_exporter_csv(file: IO[str], messages: Iterator[dict[str, Any]]) -> None:
    rows = csv.writer(file, quoting=csv.QUOTE_ALL)
    rows.writerow(["AuthorID", "Author", "Date", "Content", "Attachments", "Reactions"])
    for message in messages:
        author = message["author"]
        rows.writerow(
            [author["id"], author["name"], message["timestamp"], message["content"], "", ""]
        )


WRITERS = {
    "jsonl": write_jsonl,
    "exporter-json": write_exporter_json,
    "exporter-csv": write_exporter_csv,
}


def measure(label: str, folder: Path, *arguments: str) -> None:
    places = {"LIKEME_HOME": str(folder / "home"), "LIKEME_KEY_FILE": str(folder / "key")}
    command = [sys.executable, "-c", "from cli.main import main; main()", *arguments]
    started, cpu, memory = time.monotonic(), 0.0, 0
    process = psutil.Popen(command, env=os.environ | places, stdout=subprocess.PIPE, text=True)
    while process.poll() is None:
        with suppress(psutil.Error):
            cpu, memory = sum(process.cpu_times()[:2]), max(memory, process.memory_info().rss)
        time.sleep(0.05)
    seconds = time.monotonic() - started
    if process.returncode:
        sys.exit(f"{label} failed.")
    print(f"{label}: {seconds:.1f} s, {cpu:.1f} s of CPU, {memory / 1e6:.0f} MB at most")
    print(f"  {process.stdout.readline().strip()}")


@click.command(help=__doc__)
@click.option("--messages", default=1_000_000, show_default=True)
@click.option("--members", default=500, show_default=True)
@click.option("--format", "file_format", type=click.Choice(list(WRITERS)), default="exporter-json")
def main(messages: int, members: int, file_format: str) -> None:
    with tempfile.TemporaryDirectory() as temporary:
        folder = Path(temporary)
        export = folder / "export"
        with export.open("w", encoding="utf-8", newline="") as file:
            WRITERS[file_format](file, generate(messages, members))
        print(f"{messages:,} messages as {file_format}: {export.stat().st_size / 1e6:.0f} MB")
        for label in ("import", "the same again"):
            measure(label, folder, "import", str(export), "--guild", GUILD, "--consented")
        print(f"database: {(folder / 'home' / 'likeme.db').stat().st_size / 1e6:.0f} MB")
        measure("forget", folder, "forget", "--guild", GUILD, f"--member={FIRST_MEMBER}", "--yes")


if __name__ == "__main__":
    main()
