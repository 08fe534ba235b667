"""Connections and transactions on one SQLite file, from any thread and any process."""

import sqlite3
import threading
import weakref
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from engine.errors import LikemeError

# Forgetting rewrites the whole file, and other writers wait for that.
BUSY_SECONDS = 120

_NO_ROOM = "could not be written. Free some space on its disk and try again"
_DAMAGED = "is damaged, or is not a database. Move it away and run `likeme restore BACKUP`"
_NO_ACCESS = "cannot be written. Check the permissions of the file and its folder"
_REMEDIES = {
    sqlite3.SQLITE_FULL: _NO_ROOM,
    sqlite3.SQLITE_IOERR: _NO_ROOM,
    sqlite3.SQLITE_CORRUPT: _DAMAGED,
    sqlite3.SQLITE_NOTADB: _DAMAGED,
    sqlite3.SQLITE_CANTOPEN: _NO_ACCESS,
    sqlite3.SQLITE_READONLY: _NO_ACCESS,
    sqlite3.SQLITE_BUSY: "is kept busy by another process. Try again when that has finished",
}


class _Connection(sqlite3.Connection):
    """Unlike its base it can be weakly referenced, so it closes when its thread ends."""

    def __del__(self) -> None:
        self.close()


class Database:
    def __init__(self, path: Path) -> None:
        self.path = path
        self._local = threading.local()
        self._connections: weakref.WeakSet[_Connection] = weakref.WeakSet()
        self._connections_lock = threading.Lock()

    @contextmanager
    def connection(self) -> Iterator[sqlite3.Connection]:
        """This thread's connection, with the failures that an operator can fix explained."""
        try:
            yield getattr(self._local, "connection", None) or self._connect()
        except sqlite3.DatabaseError as error:
            remedy = _REMEDIES.get(getattr(error, "sqlite_errorcode", 0) & 0xFF)
            if remedy is None:
                raise
            raise LikemeError(f"{self.path} {remedy} (SQLite: {error}).") from error

    @contextmanager
    def transaction(self) -> Iterator[sqlite3.Connection]:
        """All or nothing, and on disk at exit. A nested one is part of the outermost."""
        with self.connection() as db:
            if db.in_transaction:
                yield db
                return
            # A deferred transaction that reads and then writes fails at once under another writer.
            db.execute("BEGIN IMMEDIATE")
            with db:
                yield db

    def query(self, sql: str, parameters: Sequence[Any] | Mapping[str, Any] = ()) -> list[Any]:
        """All rows at once: a cursor left open would keep deleted data in the write-ahead log."""
        with self.connection() as db:
            return db.execute(sql, parameters).fetchall()

    def close(self) -> None:
        with self._connections_lock:
            for connection in list(self._connections):
                connection.close()
            self._local = threading.local()

    def _connect(self) -> sqlite3.Connection:
        connection = sqlite3.connect(
            self.path,
            timeout=BUSY_SECONDS,
            isolation_level=None,
            check_same_thread=False,  # for close() alone
            factory=_Connection,
        )
        for pragma in (
            "foreign_keys = ON",
            "secure_delete = ON",
            "synchronous = FULL",
            "cache_size = -65536",
            "journal_size_limit = 67108864",
        ):
            connection.execute(f"PRAGMA {pragma}")
        with self._connections_lock:
            self._connections.add(connection)
        self._local.connection = connection
        return connection
