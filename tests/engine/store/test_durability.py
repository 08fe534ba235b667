"""Real processes, killed while they write."""

import json
import random
import subprocess
import sys
import time
from contextlib import closing

import pytest

from engine.errors import LikemeError
from engine.store import Store

# Writes as the bot (one message) or the worker (vectors) does, and prints what was acknowledged.
WRITER = """
import itertools, pathlib, sys, time
from engine.store import *
home, key, role, run = sys.argv[1:]
store = Store(pathlib.Path(home), pathlib.Path(key))
store.members.join("g", role, [LIVE], Giver.MEMBER)
for number in itertools.count():
    text = f"{run}-{number}"
    store.texts.add("g", [NewText(role, text, Origin.DISCORD_API)], LIVE)
    if role == "worker":
        [newest] = store.texts.recent("g", role, 1)
        store.vectors.save("g", role, 0, "v1", {newest.id: text.encode()})
    print(text, flush=True)
    time.sleep(0.005)
"""
LIKEME = "from cli.main import main; main()"
# Small batches, so that kills fall between and inside them.
IMPORTER = f"from engine.ingest import importer; importer.BATCH_TEXTS = 50; {LIKEME}"
ROWS = 6000


def start(script, *arguments):
    command = [sys.executable, "-c", script, *map(str, arguments)]
    return subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True)


@pytest.fixture
def import_arguments(settings, tmp_path):
    rows = (json.dumps({"member": "ana", "text": f"line {number}"}) for number in range(ROWS))
    (tmp_path / "rows.jsonl").write_text("\n".join(rows))
    return "import", tmp_path / "rows.jsonl", "--guild", "g", "--consented"


def test_kills_lose_no_acknowledged_write_and_a_rerun_completes(settings, import_arguments, likeme):
    chance = random.Random(0)
    acknowledged = {"bot": [], "worker": []}
    for run in range(4):
        # In the first run all three also race to make the key and the schema.
        writers = {
            role: start(WRITER, settings.home, settings.key_file, role, run)
            for role in acknowledged
        }
        importer = start(IMPORTER, *import_arguments)
        try:
            with closing(Store(settings.home, settings.key_file)) as store:
                target = min(store.texts.count("g", "ana") + 1, ROWS)
                for role, writer in writers.items():
                    acknowledged[role] += writer.stdout.readline().split()
                while store.texts.count("g", "ana") < target and importer.poll() is None:
                    time.sleep(0.005)
            time.sleep(chance.uniform(0, 0.05))
        finally:
            for process in (importer, *writers.values()):
                process.kill()
        assert importer.communicate()[1] == ""
        for role, writer in writers.items():
            with writer:
                acknowledged[role] += writer.stdout.read().split("\n")[:-1]
                assert writer.stderr.read() == ""

    assert likeme(*import_arguments).exit_code == 0
    with closing(Store(settings.home, settings.key_file)) as store:
        assert store.query("PRAGMA integrity_check") == [("ok",)]
        assert store.query("PRAGMA foreign_key_check") == []
        for role, texts in acknowledged.items():
            assert len(texts) >= 4
            assert set(texts) <= {stored.text for stored in store.texts.recent("g", role)}
        vectors = store.vectors.load("g", "worker", "v1").values()
        assert set(acknowledged["worker"]) <= {vector.decode() for vector in vectors}
        imported = sorted(stored.text for stored in store.texts.recent("g", "ana"))
        assert imported == sorted(f"line {number}" for number in range(ROWS))


def test_a_full_database_refuses_the_whole_batch_and_keeps_the_rest(store, write, read):
    write("ana", "acknowledged")
    store.query("PRAGMA max_page_count = 1")  # raised by SQLite to the present size
    with pytest.raises(LikemeError, match="Free some space"):
        write("ana", "small", "large " * 50_000)
    assert read("ana") == ["acknowledged"]


@pytest.mark.skipif(sys.platform == "win32", reason="limits the size of files with setrlimit")
def test_an_import_that_fills_the_disk_says_so_and_can_be_rerun(
    store, write, read, import_arguments, likeme
):
    write("bo", "acknowledged")
    store.close()
    limit = "import resource; resource.setrlimit(resource.RLIMIT_FSIZE, (400_000, 400_000))"
    importer = start(f"{limit}; {IMPORTER}", *import_arguments)
    errors = importer.communicate()[1]

    assert (importer.returncode, errors.count("\n")) == (1, 1)
    assert "Free some space" in errors
    assert 0 < store.texts.count("g", "ana") < ROWS
    assert likeme(*import_arguments).exit_code == 0
    assert (read("bo"), store.texts.count("g", "ana")) == (["acknowledged"], ROWS)
