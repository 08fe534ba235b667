"""These walk the schema, so they cover tables added later without being told of them."""

import os
import subprocess
import sys
from contextlib import closing

import pytest

from engine.errors import LikemeError
from engine.store import FILES, Giver, Store, database

MEMBER = "424242424242424242"
# Tables that hang from nothing, each holding nothing of a member but a keyed hash.
ROOTS = {"guilds", "migrations", "key_in_use", "forgotten", "unfinished_erasures", "nights"}


def tables(store):
    sql = "SELECT name FROM sqlite_master WHERE type = 'table' AND name NOT LIKE 'sqlite%'"
    return [name for (name,) in store.query(sql)]


def cascades(store, table):
    """The columns by which a table's rows go with those of another, and that other.

    A row may belong to no server, but a row of a member's table must belong to a member.
    """
    return dict(
        store.query(
            """SELECT "from", "table" FROM pragma_foreign_key_list(:table)
               JOIN pragma_table_info(:table) ON name = "from"
               WHERE on_delete = 'CASCADE' AND ("notnull" OR pk OR "table" = 'guilds')""",
            {"table": table},
        )
    )


def hangs_from(store, table, root):
    parents = set(cascades(store, table).values()) - {table}
    return root in parents or any(hangs_from(store, parent, root) for parent in parents)


def members_tables(store):
    return [table for table in tables(store) if hangs_from(store, table, "members")]


def plant_everywhere(store, guild):
    """Give the member a row in every table that can hold one. Returns the values planted."""
    member = store.members.join(guild, MEMBER, [], Giver.MEMBER)
    keys, planted = {"guilds": guild, "members": member.row_id}, []
    store.query("PRAGMA ignore_check_constraints = ON")
    for table in ["evaluations", *members_tables(store)]:
        parents, row = cascades(store, table), {}
        for name, kind, is_key in store.query(
            f"SELECT name, type, pk FROM pragma_table_info('{table}')"
        ):
            if name in parents:
                row[name] = keys[parents[name]]
            elif name == "given_by":  # read back as an enum
                row[name] = Giver.MEMBER
            elif table == "evaluations" and kind == "TEXT":  # its scores stay, unlike its samples
                row[name] = ""
            elif kind in ("TEXT", "BLOB"):
                planted.append(os.urandom(12).hex().encode())
                row[name] = planted[-1].decode() if kind == "TEXT" else planted[-1]
            elif not is_key:
                row[name] = 0
        [(keys[table], *_)] = store.query(
            f"INSERT INTO {table} ({', '.join(f'[{name}]' for name in row)}) "
            f"VALUES ({', '.join('?' * len(row))}) RETURNING *",
            list(row.values()),
        )
    weights = store.models_folder(guild) / "restyle"
    weights.mkdir(parents=True)
    planted.append(os.urandom(12))
    (weights / "model.bin").write_bytes(planted[-1])
    return planted


def test_every_table_goes_with_its_member_or_server(store):
    assert {t for t in tables(store) if not hangs_from(store, t, "guilds")} == ROOTS
    for table in set(tables(store)) - {"members", *members_tables(store)}:
        columns = [
            name for (name,) in store.query(f"SELECT name FROM pragma_table_info('{table}')")
        ]
        assert not [c for c in columns if c.startswith(("member", "user", "author"))], table


@pytest.mark.parametrize(
    "erase",
    [
        lambda erasure: erasure.forget("g", MEMBER),
        lambda erasure: erasure.forget_everywhere(MEMBER),
        lambda erasure: erasure.remove_guild("g"),
    ],
    ids=["forget", "everywhere", "server"],
)
def test_no_table_or_file_keeps_a_trace(store, settings, write, read, bytes_in, erase):
    traces = [MEMBER.encode(), *plant_everywhere(store, "g")]
    # Interleaved and of mixed sizes, so that pages split and leave stale copies behind.
    for number in range(30):
        write(MEMBER, *(f"{number} {line} " * (1 + line * 40) for line in range(8)))
        write("bo", f"stays {number}", guild="other")
    for body, digest in store.query("SELECT body, fingerprint FROM texts WHERE member_id = 1"):
        traces += [body[4:24], digest]
    assert all(trace in bytes_in(store.home) for trace in traces[:40])

    # Another open connection stands for the running bot, and keeps the write-ahead log in place.
    with closing(Store(store.home, settings.key_file)) as bot:
        erase(store.erasure)
        on_disk = bytes_in(store.home)
        assert bot.members.current("g", MEMBER) is None

    assert [trace for trace in traces if trace in on_disk] == []
    left = {t: store.query(f"SELECT count(*) FROM {t}")[0][0] for t in members_tables(store)}
    assert {table: rows for table, rows in left.items() if rows} == {"consents": 2, "texts": 30}
    assert len(read("bo", "other")) == 30


def test_other_members_and_other_servers_weights_stay(store, write, read):
    write("ana", "one", "two")
    write("bo", "three")
    store.models_folder("other").mkdir(parents=True)
    assert store.erasure.forget("g", "ana") == 2
    assert read("bo") == ["three"]
    assert store.models_folder("other").exists()


def test_a_removed_server_can_be_imported_again_but_for_the_forgotten(store, write):
    write("ana", "one")
    write("bo", "two")
    store.erasure.forget("g", "ana")
    store.erasure.remove_guild("g")
    assert store.guilds.list() == []
    assert store.members.join("g", "ana", [FILES], Giver.OPERATOR) is None
    assert store.members.join("g", "bo", [FILES], Giver.OPERATOR).generation == 1


def test_a_forget_that_was_killed_is_finished_at_the_next_start(store, settings, bytes_in):
    traces = [MEMBER.encode(), *plant_everywhere(store, "g")]
    script = f"""
import os, pathlib, sys
from engine.store import Store
store = Store(*map(pathlib.Path, sys.argv[1:]))
store.erasure.scrub = lambda: os._exit(9)
store.erasure.forget("g", "{MEMBER}")
"""
    assert (
        subprocess.run([sys.executable, "-c", script, store.home, settings.key_file]).returncode
        == 9
    )
    assert store.members.current("g", MEMBER) is None
    assert store.models_folder("g").exists()

    with closing(Store(store.home, settings.key_file)):
        on_disk = bytes_in(store.home)
    assert [trace for trace in traces if trace in on_disk] == []


def test_a_stuck_reader_is_reported_and_the_scrub_resumed(
    store, settings, write, bytes_in, monkeypatch
):
    write(MEMBER, "hello")
    monkeypatch.setattr(database, "BUSY_SECONDS", 0.05)
    with closing(Store(store.home, settings.key_file)) as other, store.connection() as reader:
        reader.execute("BEGIN")
        reader.execute("SELECT * FROM texts").fetchall()
        with pytest.raises(LikemeError, match="traces of it are still on disk"):
            other.erasure.forget("g", MEMBER)
        reader.execute("COMMIT")

        other.erasure.resume()
        assert MEMBER.encode() not in bytes_in(store.home)
