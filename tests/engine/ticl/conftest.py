from pathlib import Path

import pytest

import cli
from engine.ingest.jsonl import read_rows
from engine.store import FILES, Giver, NewText, Origin, host_purpose
from tests.scripted_llm import llm, settings

__all__ = ["llm", "settings"]

DEMO = [row for _, row in read_rows(Path(cli.__file__).with_name("demo.jsonl"))]


@pytest.fixture
def texts():
    """Two of the demo's members, who write very differently."""
    first, second, *_ = dict.fromkeys(row["member"] for row in DEMO)
    return {
        name: [row["text"] for row in DEMO if row["member"] == theirs]
        for name, theirs in (("ana", first), ("ben", second))
    }


@pytest.fixture
def join(store, settings, texts):
    """A message's id is its member's name and its place among their texts."""

    def join(member, own=None, agreed=True):
        purposes = [FILES, host_purpose(settings.llm_host)] if agreed else [FILES]
        store.members.join("g", member, purposes, Giver.MEMBER)
        new = [
            NewText(member, text, Origin.OWN, f"{member}{place}", channel="chat")
            for place, text in enumerate(own or texts[member])
        ]
        store.texts.add("g", new, FILES)

    return join


@pytest.fixture
def failing(llm):
    """A model whose every trial fails in a new way, and which says why."""

    def script(call):
        if call.form == "Verdict":
            return {"same_style": False, "explanation": f"Fault of {call.tagged('attempt')[0]}."}
        if call.form == "Guidance":
            return {"instruction": f"Guide {call.body['seed']}."}
        if call.form == "Choice":
            return {"closer": "A"}
        if call.task is None:
            return f"{call.tagged('message')[0].upper()}."
        return f"attempt {call.body['seed']}"

    llm.script = script
    return script
