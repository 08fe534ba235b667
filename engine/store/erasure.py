"""Forgetting a member or a server, so that nothing can be recovered even with the key."""

import shutil
from contextlib import suppress
from typing import TYPE_CHECKING

from engine.errors import LikemeError
from engine.store.files import files_lock

if TYPE_CHECKING:
    from engine.store.store import Store

# Where a restore unpacks its backup. One that was killed leaves members' data there.
STAGING_NAME = "restoring"


class Erasure:
    """Rows go in one transaction, which takes effect at once; then the files are scrubbed.

    Scrubbing rewrites the database and takes seconds, so call these off the event loop and
    outside any transaction. If it is cut short, the next process to open the store finishes it.
    """

    def __init__(self, store: Store) -> None:
        self._store = store

    def forget(self, guild: str, member: str) -> int:
        """Erase a member from one server, and its tuned weights. Returns how many texts went."""
        return self._forget([guild], member)

    def forget_everywhere(self, member: str) -> int:
        """The same, in every server known here, so that no export of any brings them in."""
        return self._forget(self._store.guilds.list(), member)

    def remove_guild(self, guild: str) -> None:
        """Erase a server. Its members did not ask for that, so they can be imported again."""
        with self._store.transaction() as db:
            for member in self._store.members.list(guild):
                self._mark(guild, member.member, on_request=False)
            db.execute("DELETE FROM guilds WHERE id = ?", (guild,))
            db.execute("INSERT INTO unfinished_erasures (guild) VALUES (?)", (guild,))
        self.scrub()

    def resume(self) -> None:
        """Finish what a killed process left, unless one is at it or the disk is still full."""
        if self._unfinished() or (self._store.home / STAGING_NAME).exists():
            # The lock's Timeout is an OSError.
            with suppress(OSError, LikemeError):
                self.scrub(wait_seconds=0)

    def scrub(self, wait_seconds: float = -1) -> None:
        with files_lock(self._store.home, wait_seconds):
            shutil.rmtree(self._store.home / STAGING_NAME, ignore_errors=True)
            self.scrub_under_lock()

    def scrub_under_lock(self) -> None:
        unfinished = self._unfinished()
        if not unfinished:
            return
        try:
            for _, guild in unfinished:
                if (weights := self._store.models_folder(guild)).exists():
                    shutil.rmtree(weights)
                scratch = self._store.scratch_folder(guild, "*")
                for folder in scratch.parent.glob(scratch.name):
                    shutil.rmtree(folder, ignore_errors=True)
            self._rewrite_database()
        except (OSError, LikemeError) as error:
            raise LikemeError(
                f"The data is out of use, but traces of it are still on disk: {error} "
                "They are erased the next time that likeme starts or forgets someone."
            ) from error
        with self._store.transaction() as db:
            db.execute("DELETE FROM unfinished_erasures WHERE id <= ?", (unfinished[-1][0],))

    def _forget(self, guilds: list[str], member: str) -> int:
        texts = 0
        with self._store.transaction() as db:
            for guild in guilds:
                texts += self._store.texts.count(guild, member)
                self._mark(guild, member, on_request=True)
                if db.execute(
                    "DELETE FROM members WHERE guild = ? AND member = ?", (guild, member)
                ).rowcount:
                    db.execute("INSERT INTO unfinished_erasures (guild) VALUES (?)", (guild,))
        self.scrub()
        return texts

    def _mark(self, guild: str, member: str, on_request: bool) -> None:
        with self._store.transaction() as db:
            db.execute(
                """INSERT INTO forgotten VALUES (?, ?, 1, ?) ON CONFLICT DO UPDATE SET
                   generation = generation + 1, on_request = on_request OR excluded.on_request""",
                (self._store.members.marker(guild, member), guild, on_request),
            )

    def _unfinished(self) -> list[tuple[int, str]]:
        return self._store.query("SELECT id, guild FROM unfinished_erasures ORDER BY id")

    def _rewrite_database(self) -> None:
        # secure_delete clears a row where it lies, but not the copies that splitting a page left.
        self._store.query("VACUUM")
        [(blocked, _, _)] = self._store.query("PRAGMA wal_checkpoint(TRUNCATE)")
        if blocked:
            raise LikemeError("another process is still reading an old state of the database.")
