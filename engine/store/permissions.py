"""The operator's record that Discord permits training on a server's messages."""

from engine.store.store import Store


class Permissions:
    def __init__(self, store: Store) -> None:
        self._store = store

    def of(self, guild: str) -> str | None:
        """Where the permission can be found, in the operator's words."""
        sql = "SELECT reference FROM training_permissions WHERE guild = ?"
        return next((reference for (reference,) in self._store.query(sql, (guild,))), None)

    def record(self, guild: str, reference: str) -> None:
        with self._store.transaction() as db:
            db.execute(
                "INSERT OR REPLACE INTO training_permissions (guild, reference) VALUES (?, ?)",
                (guild, reference),
            )

    def withdraw(self, guild: str) -> None:
        """As with forgetting, the server's models stop serving at once and their files go."""
        with self._store.transaction() as db:
            if db.execute("DELETE FROM training_permissions WHERE guild = ?", (guild,)).rowcount:
                db.execute("DELETE FROM models WHERE guild = ?", (guild,))
                db.execute("INSERT INTO unfinished_erasures (guild) VALUES (?)", (guild,))
        self._store.erasure.scrub()
