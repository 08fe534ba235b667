import io
import json
import sys
import zipfile
from contextlib import closing

import pytest

from engine.errors import LikemeError
from engine.jobs import import_task
from engine.jobs import worker as workers
from engine.jobs.import_task import Choices, queue_import
from engine.store.jobs import Jobs
from engine.store.uploads import Uploads
from tests.voices import LOWER, teach

ROWS = "".join(json.dumps({"member": "ana", "text": text}) + "\n" for text in LOWER).encode()


def upload(page, files):
    for name, content in files.items():
        page.file_uploader[0].upload(name, content)
    page.checkbox[0].check()
    return page.choose("text_input", "Into server", "new").press("Import")


def traces(store, guild, job):
    return Uploads(store).waiting(job), store.scratch_folder(guild, job).exists()


def test_an_upload_waits_encrypted_is_imported_and_leaves_nothing(
    store, open_page, do_jobs, monkeypatch
):
    monkeypatch.setattr("engine.store.uploads.PIECE_BYTES", 200)
    with zipfile.ZipFile(packed := io.BytesIO(), "w") as archive:
        archive.writestr("inside.jsonl", ROWS)
    page = upload(open_page("data"), {"ana's chat.zip": packed.getvalue()})
    on_disk = b"".join(path.read_bytes() for path in store.home.glob("likeme.db*"))
    assert traces(store, "new", 1) == (True, False)
    assert [word for word in (b"tmrw", b"chat.zip") if word in on_disk] == []

    do_jobs()
    assert "Added 48 texts of 1 member from 1 file." in page.run().words
    assert page.sidebar.selectbox[0].value == "new"
    assert traces(store, "new", 1) == (False, False)


def test_a_broken_file_is_named_and_the_rest_is_kept(store, open_page, do_jobs):
    page = upload(open_page("data"), {"good.jsonl": ROWS, "ben.jsonl": ROWS + b"{oops\n"})
    (job,) = do_jobs()
    assert (job.state, store.texts.count("new", "ana")) == ("failed", 48)
    assert '">ben.jsonl, line 49: ' in page.run().words
    assert "ben" not in job.result

    store.erasure.forget("new", "ben")
    assert "ben.jsonl" not in page.run().words


def test_a_forget_deletes_what_waits(engine, store, do_jobs):
    teach(engine, "ana", LOWER[:1])
    number = queue_import(store, "g", [("chat.jsonl", io.BytesIO(ROWS))], Choices(consented=True))
    store.scratch_folder("g", number).mkdir()
    store.erasure.forget("g", "ana")
    assert traces(store, "g", number) == (False, False)
    assert "Upload it again" in do_jobs()[0].result


def test_cancelling_deletes_the_upload_and_what_was_unpacked(engine, store, monkeypatch):
    monkeypatch.setattr(workers, "COMMAND", (sys.executable, "-c", "import time; time.sleep(600)"))
    number = queue_import(store, "g", [("chat.jsonl", io.BytesIO(ROWS))], Choices())
    with closing(workers.Worker(engine)) as worker:
        worker.tick()
        store.scratch_folder("g", number).mkdir()
        Jobs(store).cancel(number)
        worker.tick()
        assert traces(store, "g", number) == (False, False)


def test_a_files_name_cannot_leave_its_folder(store, do_jobs):
    names = ("../../up.jsonl", "..\\up.jsonl", "界" * 999 + ".jsonl")
    number = queue_import(store, "g", [(name, io.BytesIO(ROWS)) for name in names], Choices())
    assert {"0/_.._up.jsonl", "1/_up.jsonl"} < {name for name, _ in Uploads(store).pieces(number)}
    assert "from 3 files" in do_jobs()[0].result


@pytest.mark.parametrize(
    ("guild", "content", "remedy"),
    [(" ", ROWS, "Give its id"), ("g", b"", "not empty"), ("g", bytes(2**21), "likeme import")],
    ids=["no server", "empty", "too large"],
)
def test_a_bad_upload_is_refused_with_a_remedy(store, monkeypatch, guild, content, remedy):
    monkeypatch.setattr(import_task, "MOST_MEGABYTES", 1)
    with pytest.raises(LikemeError, match=remedy):
        queue_import(store, guild, [("chat.jsonl", io.BytesIO(content))], Choices())
    assert store.guilds.list() == []
