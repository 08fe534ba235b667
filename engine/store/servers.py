"""The servers that the bot is in: their managers' settings, and the channels it learns from."""

import time
from collections.abc import Iterator, Mapping
from contextlib import contextmanager

from pydantic import BaseModel

from engine.store.store import Store


class ServerSettings(BaseModel):
    open_channels: bool = True  # learn from those that everyone can read
    channels: dict[str, bool] = {}  # exceptions, either way
    roles: set[str] = set()  # who may use the bot; everyone if empty
    post_button: bool = False

    def learns_from(self, channel: str, is_open: bool) -> bool:
        return self.channels.get(channel, self.open_channels and is_open)


class Servers:
    def __init__(self, store: Store) -> None:
        self._store = store

    def settings(self, guild: str) -> ServerSettings:
        rows = self._store.query("SELECT settings FROM servers WHERE guild = ?", (guild,))
        return ServerSettings.model_validate_json(rows[0][0]) if rows else ServerSettings()

    @contextmanager
    def changing(self, guild: str) -> Iterator[ServerSettings]:
        with self._store.transaction() as db:
            settings = self.settings(guild)
            yield settings
            self._store.guilds.add(guild)
            db.execute(
                """INSERT INTO servers (guild, settings) VALUES (?, ?)
                   ON CONFLICT DO UPDATE SET settings = excluded.settings""",
                (guild, settings.model_dump_json()),
            )

    def learned_channels(self, guild: str) -> dict[str, bool]:
        """Each with whether the bot can read it."""
        sql = "SELECT channel, readable FROM learned_channels WHERE guild = ?"
        return {channel: bool(readable) for channel, readable in self._store.query(sql, (guild,))}

    def set_learned_channels(self, guild: str, channels: Mapping[str, bool]) -> None:
        with self._store.transaction() as db:
            db.execute("DELETE FROM learned_channels WHERE guild = ?", (guild,))
            db.executemany(
                "INSERT INTO learned_channels VALUES (?, ?, ?)",
                [(guild, *entry) for entry in channels.items()],
            )

    def mark_present(self, guild: str) -> bool:
        """False for a server that nobody has joined or set up, of which nothing is stored."""
        with self._store.transaction() as db:
            return bool(
                db.execute(
                    """INSERT INTO servers (guild) SELECT id FROM guilds WHERE id = ?
                       ON CONFLICT DO UPDATE SET removed_at = NULL""",
                    (guild,),
                ).rowcount
            )

    def mark_removed(self, guild: str) -> None:
        with self._store.transaction() as db:
            db.execute(
                "UPDATE servers SET removed_at = coalesce(removed_at, ?) WHERE guild = ?",
                (time.time(), guild),
            )

    def removal_times(self) -> dict[str, float | None]:
        """Only servers that the bot has been in, so never a corpus."""
        return dict(self._store.query("SELECT guild, removed_at FROM servers"))
