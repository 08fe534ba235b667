import sqlite3
import sys
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing

import pytest

from engine.errors import LikemeError
from engine.store import Store


def test_no_text_title_or_vector_is_readable_on_disk(store, write, bytes_in):
    write("ana", "the marmalade is off", title="Breakfast ruined")
    [stored] = store.texts.recent("g", "ana")
    store.vectors.save("g", "ana", 0, "v1", {stored.id: b"vector-of-ana"})

    on_disk = bytes_in(store.home)
    assert (stored.text, stored.title) == ("the marmalade is off", "Breakfast ruined")
    assert not any(word in on_disk for word in (b"marmalade", b"Breakfast", b"vector-of-ana"))
    assert store.query("SELECT body FROM texts")[0][0].startswith(store.cipher.key_id)


@pytest.mark.skipif(sys.platform == "win32", reason="Windows has no mode bits")
def test_only_the_owner_can_read_the_key_and_folder(store, settings):
    assert settings.key_file.stat().st_mode & 0o777 == 0o600
    assert store.home.stat().st_mode & 0o777 == 0o700


@pytest.mark.parametrize(
    ("content", "message"),
    [(None, "key is not at"), ("ab" * 32, "holds another key"), ("oops", "is not a likeme key")],
)
def test_a_missing_or_wrong_key_changes_nothing(store, settings, write, bytes_in, content, message):
    write("ana", "hello")
    store.close()
    settings.key_file.unlink()
    if content:
        settings.key_file.write_text(content)
    before = store.path.read_bytes(), bytes_in(settings.key_file.parent)

    with pytest.raises(LikemeError, match=message):
        Store(store.home, settings.key_file)

    assert (store.path.read_bytes(), bytes_in(settings.key_file.parent)) == before


def test_a_key_that_went_through_notepad_still_works(store, settings, write):
    write("ana", "hello")
    settings.key_file.write_bytes(
        b"\xef\xbb\xbf" + settings.key_file.read_bytes().strip() + b"\r\n"
    )
    with closing(Store(store.home, settings.key_file)) as again:
        assert again.texts.recent("g", "ana")[0].text == "hello"


def test_a_database_from_a_newer_release_is_refused_untouched(store, settings):
    store.query("INSERT INTO migrations VALUES ('m999_future')")
    store.close()
    before = store.path.read_bytes()
    with pytest.raises(LikemeError, match=r"newer release.*m999_future"):
        Store(store.home, settings.key_file)
    assert store.path.read_bytes() == before


def test_a_file_that_is_no_database_is_named_and_kept(settings):
    settings.home.mkdir()
    (settings.home / "likeme.db").write_text("not a database " * 100)
    with pytest.raises(LikemeError, match=r"likeme\.db is damaged"):
        Store(settings.home, settings.key_file)
    assert (settings.home / "likeme.db").read_text() == "not a database " * 100
    assert not settings.key_file.exists()


def test_a_failed_transaction_undoes_those_nested_in_it(store, write, read):
    def write_then_fail():
        with store.transaction() as db:
            write("ana", "hello")
            db.execute("INSERT INTO guilds VALUES ('g')")

    with pytest.raises(sqlite3.IntegrityError):
        write_then_fail()
    assert (store.members.current("g", "ana"), read("ana")) == (None, [])


def test_threads_share_one_store(write, read):
    with ThreadPoolExecutor(4) as pool:
        list(pool.map(lambda number: write("ana", f"text {number}"), range(20)))
    assert set(read("ana")) == {f"text {number}" for number in range(20)}


@pytest.mark.parametrize("guild", ["..", ".", "a/../..", "/etc", "a\\b", "C:"])
def test_a_servers_weights_stay_inside_the_models_folder(store, guild):
    assert store.models_folder(guild).resolve().parent == store.home / "models"
