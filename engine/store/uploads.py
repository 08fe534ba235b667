"""Files that wait, encrypted, for their import job, and the notes that the job leaves."""

from collections.abc import Iterator, Mapping
from functools import partial
from typing import IO

from engine.store.store import Store

PIECE_BYTES = 2**20


class Uploads:
    """Triggers delete a file when its job ends, and both when anyone in the server is forgotten."""

    def __init__(self, store: Store) -> None:
        self._store, self._cipher = store, store.cipher

    def add(self, job: int, files: Mapping[str, IO[bytes]]) -> None:
        with self._store.transaction() as db:
            for name, file in files.items():
                for piece in iter(partial(file.read, PIECE_BYTES), b""):
                    db.execute(
                        "INSERT INTO uploads (job_id, name, piece) VALUES (?, ?, ?)",
                        (job, self._cipher.encrypt(name), self._cipher.seal(piece)),
                    )

    def pieces(self, job: int) -> Iterator[tuple[str, bytes]]:
        """Each with its file's name, in order."""
        sql = "SELECT id, name, piece FROM uploads WHERE job_id = ? AND id > ? ORDER BY id LIMIT 1"
        last = 0
        while rows := self._store.query(sql, (job, last)):
            [(last, name, piece)] = rows
            yield self._cipher.decrypt(name), self._cipher.unseal(piece)

    def waiting(self, job: int) -> bool:
        return bool(self._store.query("SELECT 1 FROM uploads WHERE job_id = ? LIMIT 1", (job,)))

    def leave_notes(self, job: int, notes: str) -> None:
        """Unless the upload has gone: then they might name someone who was forgotten."""
        with self._store.transaction() as db:
            if self.waiting(job):
                sql = "INSERT OR REPLACE INTO import_notes VALUES (?, ?)"
                db.execute(sql, (job, self._cipher.encrypt(notes)))

    def notes(self, job: int) -> str:
        rows = self._store.query("SELECT notes FROM import_notes WHERE job_id = ?", (job,))
        return self._cipher.decrypt(rows[0][0]) if rows else ""
