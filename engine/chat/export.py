"""A copy of everything that is stored about one member of one server."""

import json
from collections.abc import Iterator
from dataclasses import asdict
from typing import Any, get_args

from engine.rewrite.request import Task
from engine.store import Store
from engine.store.avoided import AvoidedWords
from engine.store.drafts import Drafts
from engine.store.feedback import Feedback


def export_files(store: Store, guild: str, member: str, most_bytes: int) -> list[bytes]:
    """JSON Lines, in as many files as the size limit needs."""
    files = [bytearray()]
    for line in map(json_line, everything_of(store, guild, member)):
        if files[-1] and len(files[-1]) + len(line) > most_bytes:
            files.append(bytearray())
        files[-1] += line
    return [bytes(file) for file in files if file]


def json_line(record: dict[str, Any]) -> bytes:
    return (json.dumps(record, ensure_ascii=False, default=str) + "\n").encode()


def everything_of(store: Store, guild: str, member: str) -> Iterator[dict[str, Any]]:
    owner = store.members.current(guild, member)
    if owner is None:
        return
    yield {
        "record": "membership",
        "server": guild,
        "user": member,
        "consents": dict(owner.consents),
        "paused": owner.paused,
        "avoid": sorted(AvoidedWords(store).of(guild, member)),
    }
    for text in store.texts.recent(guild, member):
        yield {"record": "text", **asdict(text)}
    for task in get_args(Task):
        for preference in Feedback(store).of(guild, member, task):
            yield {"record": "feedback", **preference.model_dump(mode="json")}
    for draft in Drafts(store).recent(guild, member):
        fields = {"task", "text", "strength", "method", "rewrite"}
        yield {"record": "draft", **draft.model_dump(mode="json", include=fields)}
