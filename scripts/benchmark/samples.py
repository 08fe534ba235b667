"""Drafts and chat to measure with. All of it is model-written."""

import csv
import json
import random
from collections.abc import Iterator
from datetime import UTC, datetime, timedelta
from itertools import count, islice
from pathlib import Path
from typing import IO, Any

from engine.store.identity import DISCORD_EPOCH_MS
from engine.training.corpus import read_rewordings

GUILD = "700000000000000001"
FIRST_MEMBER = 800_000_000_000_000_000
# Written for timing alone: nothing is trained, tuned or scored on them.
DRAFTS = Path(__file__).with_name("drafts.txt").read_text("utf-8").splitlines()

Message = dict[str, Any]


def chat(seed: int = 0) -> Iterator[str]:
    """Endless messages of two sentences, hardly any of them alike."""
    chance = random.Random(seed)
    sentences = [row.brief for row in read_rewordings() if "X" not in row.brief]
    while True:
        text = " ".join(chance.sample(sentences, 2))
        yield text.lower().rstrip(".") + chance.choice(["", "", "", " lol", " :)", " 🙂"])


def write_export(path: Path, messages: int, members: int, seed: int = 0) -> Path:
    """In the format that its suffix stands for. Another seed gives other messages."""
    with path.open("w", encoding="utf-8", newline="") as file:
        WRITERS[path.suffix](file, islice(_exported(members, seed), messages))
    return path


def _exported(members: int, seed: int) -> Iterator[Message]:
    sent = datetime(2020, 1, 1, tzinfo=UTC) + timedelta(milliseconds=seed)
    for number, text in zip(count(), chat(seed)):
        sent += timedelta(seconds=30)
        member = str(FIRST_MEMBER + number % members)
        yield {
            "id": str((round(sent.timestamp() * 1000) - DISCORD_EPOCH_MS) << 22),
            "type": "Default",
            "timestamp": sent.isoformat(timespec="milliseconds"),
            "timestampEdited": None,
            "isPinned": False,
            "content": text,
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


def _write_jsonl(file: IO[str], messages: Iterator[Message]) -> None:
    for message in messages:
        print(
            json.dumps({"member": message["author"]["id"], "text": message["content"]}), file=file
        )


def _write_exporter_json(file: IO[str], messages: Iterator[Message]) -> None:
    file.write(f'{{"guild": {{"id": "{GUILD}"}}, "channel": {{"id": "1"}}, "messages": [\n')
    for number, message in enumerate(messages):
        file.write((",\n" if number else "") + json.dumps(message, indent=2))
    file.write("\n]}\n")


def _write_exporter_csv(file: IO[str], messages: Iterator[Message]) -> None:
    rows = csv.writer(file, quoting=csv.QUOTE_ALL)
    rows.writerow(["AuthorID", "Author", "Date", "Content", "Attachments", "Reactions"])
    for message in messages:
        author = message["author"]
        rows.writerow(
            [author["id"], author["name"], message["timestamp"], message["content"], "", ""]
        )


WRITERS = {".jsonl": _write_jsonl, ".json": _write_exporter_json, ".csv": _write_exporter_csv}
