"""Replacing the data with a backup's, without undoing what has been erased since."""

import shutil
import sqlite3
from contextlib import closing
from dataclasses import dataclass
from pathlib import Path

from engine.errors import LikemeError
from engine.store.backups import unpack
from engine.store.deletions import Deletions
from engine.store.erasure import STAGING_NAME
from engine.store.files import files_lock
from engine.store.store import MODELS_NAME, Store

# These describe the live database, or must outlive a restore.
_NOT_REPLACED = {"migrations", "key_in_use", "forgotten", "unfinished_erasures"}


@dataclass(frozen=True)
class Restored:
    members: int
    left_out: int  # members of the backup who have been forgotten since


def restore(backup: Path, home: Path, key_file: Path) -> Restored:
    """The rows change in one transaction, so running processes see the old data or the new."""
    staging = home / STAGING_NAME
    try:
        home.mkdir(parents=True, exist_ok=True, mode=0o700)
        with files_lock(home):
            try:
                unpack(backup, staging)
                # The backup is opened first: a missing key must be reported, not made anew.
                with (
                    closing(Store(staging, key_file)) as old,
                    closing(_open(home, key_file)) as live,
                ):
                    return _restore(old, live)
            finally:
                shutil.rmtree(staging, ignore_errors=True)
    except OSError as error:
        raise LikemeError(
            f"Restoring failed: {error}. Check the permissions and free space, and run it again."
        ) from error


def _open(home: Path, key_file: Path) -> Store:
    try:
        return Store(home, key_file)
    except LikemeError as error:
        raise LikemeError(
            f"The backup is sound, but the data already in {home} cannot be opened. To restore "
            f"anyway, move that folder away or set LIKEME_HOME to a new one. ({error})"
        ) from error


def _restore(old: Store, live: Store) -> Restored:
    members = [member for guild in old.members.guilds() for member in old.members.list(guild)]
    live.query("ATTACH ? AS backup", (str(old.path),))
    with live.transaction() as db:
        # The live weights go too, even if this process dies before it can delete them.
        db.execute("INSERT INTO main.unfinished_erasures (guild) SELECT id FROM main.guilds")
        _replace_rows(db)
        for member in members:
            if member.generation < live.members.generation(member.guild, member.member):
                db.execute("DELETE FROM main.members WHERE id = ?", (member.row_id,))
                db.execute(
                    "INSERT INTO main.unfinished_erasures (guild) VALUES (?)", (member.guild,)
                )
        for guild in live.guilds.list():
            _delete_again(live, db, guild)
    live.query("DETACH backup")
    live.erasure.scrub_under_lock()

    left_out = [m for m in members if not live.members.current(m.guild, m.member, m.generation)]
    shutil.rmtree(live.home / MODELS_NAME, ignore_errors=True)
    for guild in {member.guild for member in members} - {member.guild for member in left_out}:
        if old.models_folder(guild).exists():
            (live.home / MODELS_NAME).mkdir(exist_ok=True)
            shutil.move(old.models_folder(guild), live.models_folder(guild))
    return Restored(len(members) - len(left_out), len(left_out))


def _replace_rows(db: sqlite3.Connection) -> None:
    """Both databases have had every migration, so this covers tables added later too."""
    listed = db.execute(
        "SELECT name FROM main.sqlite_master WHERE type = 'table' AND name NOT LIKE 'sqlite%'"
    )
    tables = [name for (name,) in listed if name not in _NOT_REPLACED]
    (revision,) = db.execute("SELECT coalesce(max(revision), 0) FROM main.members").fetchone()
    deletions = db.execute("SELECT guild, marker FROM main.deletions").fetchall()
    db.execute("PRAGMA defer_foreign_keys = ON")
    for table in tables:
        db.execute(f"DELETE FROM main.[{table}]")
    for table in tables:
        columns = ", ".join(f"[{row[1]}]" for row in db.execute(f"PRAGMA table_info([{table}])"))
        db.execute(f"INSERT INTO main.[{table}] ({columns}) SELECT {columns} FROM backup.[{table}]")
    db.execute(
        """INSERT INTO main.forgotten SELECT * FROM backup.forgotten WHERE true
           ON CONFLICT DO UPDATE SET generation = max(generation, excluded.generation),
                                     on_request = on_request OR excluded.on_request"""
    )
    db.executemany("INSERT OR IGNORE INTO main.guilds VALUES (?)", {row[:1] for row in deletions})
    db.executemany("INSERT OR IGNORE INTO main.deletions VALUES (?, ?)", deletions)
    # No profile that a running process has cached may look current.
    db.execute("UPDATE main.members SET revision = revision + ? + 1", (revision,))


def _delete_again(live: Store, db: sqlite3.Connection, guild: str) -> None:
    """Take out the messages and channels that were deleted on Discord after the backup."""
    deletions = Deletions(db, live.cipher, guild)
    rows = db.execute(
        """SELECT id, known_by, origin, message_id, sent_at, channel, parent_channel
           FROM main.texts
           WHERE member_id IN (SELECT id FROM main.members WHERE guild = ?) AND NOT deleted""",
        (guild,),
    )
    covered = [(text_id,) for text_id, *place in rows if deletions.cover(*place)]
    db.executemany("DELETE FROM main.texts WHERE id = ?", covered)
