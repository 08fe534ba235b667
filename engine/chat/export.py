"""A copy of everything that is stored about one member of one server."""

import json
from collections.abc import Iterator
from dataclasses import asdict
from typing import Any, get_args

from engine.chat.records import Records
from engine.rewrite.request import Task


def export_files(records: Records, guild: str, member: str, most_bytes: int) -> list[bytes]:
    """JSON Lines, in as many files as the size limit needs."""
    files = [bytearray()]
    for line in map(json_line, everything_of(records, guild, member)):
        if files[-1] and len(files[-1]) + len(line) > most_bytes:
            files.append(bytearray())
        files[-1] += line
    return [bytes(file) for file in files if file]


def json_line(record: dict[str, Any]) -> bytes:
    return (json.dumps(record, ensure_ascii=False, default=str) + "\n").encode()


def everything_of(records: Records, guild: str, member: str) -> Iterator[dict[str, Any]]:
    owner = records.store.members.current(guild, member)
    if owner is None:
        return
    yield {
        "record": "membership",
        "server": guild,
        "user": member,
        "consents": dict(owner.consents),
        "paused": owner.paused,
        "avoid": sorted(records.avoided.of(guild, member)),
    }
    for text in records.store.texts.recent(guild, member):
        yield {"record": "text", **asdict(text)}
    for task in get_args(Task):
        for preference in records.feedback.of(guild, member, task):
            yield {"record": "feedback", **preference.model_dump(mode="json")}
    for draft in records.drafts.recent(guild, member):
        fields = {"task", "text", "strength", "method", "rewrite"}
        yield {"record": "draft", **draft.model_dump(mode="json", include=fields)}
