"""The folder in which a server's model is made. Forgetting deletes it, and it stays deleted."""

import secrets
import shutil
from collections.abc import Iterator
from contextlib import contextmanager

from engine.store import Store
from engine.store.files import files_lock
from engine.store.jobs import Options
from engine.store.registry import Card, Registry
from engine.training.origins import Material


class DataWithdrawnError(Exception):
    """Someone was forgotten, or Discord's permission withdrawn, since the data was read."""


class Workspace:
    """Named after its inputs, so that a checkpoint is resumed only with the same ones."""

    def __init__(self, store: Store, material: Material, inputs: str) -> None:
        self._store, self._material = store, material
        self._folder = store.models_folder(material.guild) / f"work-{inputs}"
        self.weights, self.converted = self._folder / "tuned.safetensors", self._folder / "int8"
        with files_lock(store.home):
            if not material.still_allowed(store):
                raise DataWithdrawnError
            self._folder.mkdir(parents=True, exist_ok=True)
            shutil.rmtree(self.converted, ignore_errors=True)

    def check(self) -> None:
        if not (self._material.still_allowed(self._store) and self._folder.exists()):
            raise DataWithdrawnError

    @contextmanager
    def locked(self) -> Iterator[None]:
        with files_lock(self._store.home):
            self.check()
            yield

    def register(self, options: Options, card: Card, live: bool) -> int:
        folder = self._folder.with_name(f"{options.task}-{secrets.token_hex(6)}")
        # Forgetting takes effect in a transaction, before it waits for the lock on the files.
        with files_lock(self._store.home), self._store.transaction():
            self.check()
            self.converted.rename(folder)
            return Registry(self._store).add(self._material.guild, folder, options, card, live)
