"""The schema: every module here is a migration, run once, in name order. Append, never edit."""

import importlib
import pkgutil
from pathlib import Path

from engine.errors import LikemeError
from engine.store.cipher import Cipher, load_cipher
from engine.store.database import Database


def prepare(database: Database, key_file: Path) -> Cipher:
    """Check the database's version and key, and only then apply what it lacks."""
    if not _pending(database):
        return load_cipher(key_file, _key_id(database))

    # Imported here because they would double the start-up time of every quick command.
    import sqlite_utils
    from filelock import FileLock

    # Processes that start together must not both switch the journal or make a key.
    with FileLock(database.path.with_name("migration.lock")):
        cipher = load_cipher(key_file, _key_id(database))
        database.query("PRAGMA journal_mode = WAL")
        with database.transaction() as connection:
            db = sqlite_utils.Database(connection, execute_plugins=False)
            for name in _pending(database):
                importlib.import_module(f"{__name__}.{name}").apply(db)
                connection.execute("INSERT INTO migrations VALUES (?)", (name,))
            connection.execute("INSERT OR IGNORE INTO key_in_use VALUES (?)", (cipher.key_id,))
    return cipher


def _pending(database: Database) -> list[str]:
    known = {module.name for module in pkgutil.iter_modules(__path__)}
    applied = set()
    if _has_schema(database):
        applied = {name for (name,) in database.query("SELECT name FROM migrations")}
    if unknown := applied - known:
        raise LikemeError(
            f"{database.path} was written by a newer release of likeme (it has "
            f"{', '.join(sorted(unknown))}). Upgrade likeme. Nothing was changed."
        )
    return sorted(known - applied)


def _has_schema(database: Database) -> bool:
    return bool(database.query("SELECT 1 FROM sqlite_master WHERE name = 'migrations'"))


def _key_id(database: Database) -> bytes | None:
    return database.query("SELECT id FROM key_in_use")[0][0] if _has_schema(database) else None
