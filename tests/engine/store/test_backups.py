import shutil
import threading
import zipfile
from contextlib import closing
from itertools import count

import pytest

from engine.errors import LikemeError
from engine.store import FILES, Giver, Outcome, Store
from engine.store.backups import back_up
from engine.store.restoring import Restored, restore


@pytest.fixture
def backup(store, write, tmp_path):
    write("ana", "first of ana", message_id="1")
    write("ana", "second of ana", message_id="2")
    write("bo-the-forgotten", "first of bo")
    write("cy", "first of cy", guild="other")
    for guild in ("g", "other"):
        (store.models_folder(guild) / "restyle").mkdir(parents=True)
        (store.models_folder(guild) / "restyle" / "model.bin").write_text(f"weights of {guild}")
    back_up(store, tmp_path / "backup.zip")
    return tmp_path / "backup.zip"


def contents(store):
    sql = "SELECT name FROM sqlite_master WHERE type = 'table' AND name != 'members'"
    tables = [name for (name,) in store.query(sql) if not name.startswith("sqlite")]
    return {table: store.query(f"SELECT * FROM {table}") for table in tables}


def test_a_backup_and_the_key_bring_everything_back_elsewhere(store, settings, backup, tmp_path):
    home, key = tmp_path / "elsewhere", tmp_path / "copied.key"
    with pytest.raises(LikemeError, match="key is not at"):
        restore(backup, home, key)
    assert not key.exists()
    assert not (home / "likeme.db").exists()

    shutil.copy(settings.key_file, key)
    assert restore(backup, home, key) == Restored(members=3, left_out=0)

    with closing(Store(home, key)) as restored:
        assert contents(restored) == contents(store)
        assert restored.texts.recent("other", "cy")[0].text == "first of cy"
        assert (restored.models_folder("g") / "restyle/model.bin").read_text() == "weights of g"


def test_a_backup_holds_neither_text_nor_key(store, settings, backup):
    assert b"first of" not in backup.read_bytes()
    assert settings.key_file.read_bytes().strip() not in backup.read_bytes()
    assert not list(backup.parent.glob("backup.zip.*"))


def test_restoring_over_live_data_does_not_undo_a_forget(
    store, settings, backup, write, read, bytes_in
):
    store.erasure.forget("g", "bo-the-forgotten")

    assert restore(backup, store.home, settings.key_file) == Restored(members=2, left_out=1)

    assert read("ana") == ["second of ana", "first of ana"]
    assert store.members.join("g", "bo-the-forgotten", [FILES], Giver.OPERATOR) is None
    on_disk = bytes_in(store.home)
    assert b"bo-the-forgotten" not in on_disk
    assert (b"weights of g" in on_disk, b"weights of other" in on_disk) == (False, True)


def test_nor_does_it_for_someone_who_has_joined_again(store, settings, backup, write, read):
    store.erasure.forget("g", "ana")
    write("ana", "a fresh start")
    restore(backup, store.home, settings.key_file)
    assert read("ana") == []


def test_nor_does_it_bring_back_a_deleted_message(store, settings, backup, write, read):
    store.texts.delete("g", ["1"])
    restore(backup, store.home, settings.key_file)
    assert read("ana") == ["second of ana"]
    assert write("ana", "first of ana", message_id="1") == [Outcome.DELETED]


def test_a_running_process_sees_a_new_revision_and_no_reused_id(
    store, settings, backup, write, read
):
    write("ana", "after the backup")
    revision, newest = store.members.current("g", "ana").revision, store.texts.recent("g", "ana")[0]

    restore(backup, store.home, settings.key_file)

    assert "after the backup" not in read("ana")
    assert store.members.current("g", "ana").revision > revision
    write("ana", "after the restore")
    assert store.texts.recent("g", "ana")[0].id > newest.id


def test_a_backup_is_consistent_while_others_write(store, settings, write, tmp_path):
    stop = threading.Event()

    def write_pairs():
        for number in count():
            with store.transaction():
                write("ana", f"question {number}")
                write("bo", f"answer {number}")
            if stop.is_set():
                return

    writer = threading.Thread(target=write_pairs)
    writer.start()
    try:
        while store.texts.count("g", "bo") < 5 and writer.is_alive():
            stop.wait(0.01)
        back_up(store, tmp_path / "busy.zip")
    finally:
        stop.set()
        writer.join()

    restore(tmp_path / "busy.zip", tmp_path / "copy", settings.key_file)
    with closing(Store(tmp_path / "copy", settings.key_file)) as copy:
        assert copy.query("PRAGMA integrity_check") == [("ok",)]
        assert copy.texts.count("g", "ana") == copy.texts.count("g", "bo") >= 5


def test_a_damaged_or_foreign_backup_changes_nothing(store, settings, backup, tmp_path):
    before = contents(store)
    whole = backup.read_bytes()
    (tmp_path / "cut.zip").write_bytes(whole[:5000])
    (tmp_path / "flipped.zip").write_bytes(whole[:5000] + b"????" + whole[5004:])
    with zipfile.ZipFile(tmp_path / "photos.zip", "w") as archive:
        archive.writestr("cat.png", "")
    for name in ("cut.zip", "flipped.zip", "photos.zip"):
        with pytest.raises(LikemeError, match="Nothing was changed"):
            restore(tmp_path / name, store.home, settings.key_file)
    assert contents(store) == before
    assert not (store.home / "restoring").exists()


def test_a_backup_never_overwrites_nor_lies_in_the_data_folder(store, backup, tmp_path):
    for target, message in [
        (backup, "already exists"),
        (store.home / "backup.zip", "inside the data folder"),
        (tmp_path / "missing" / "backup.zip", "No backup was made"),
    ]:
        with pytest.raises(LikemeError, match=message):
            back_up(store, target)
