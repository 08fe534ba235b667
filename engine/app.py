"""The few objects that every interface calls, each built on first use."""

from collections.abc import Iterator
from contextlib import closing, contextmanager
from functools import cached_property
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from engine.rewrite.rewriter import Rewriter
    from engine.settings import Settings
    from engine.store import Store
    from engine.style.profiles import Profiles


class Engine:
    """Imports are deferred, so that a command pays only for the parts that it uses.

    The parts are safe to share between threads. Touch each once before starting threads.
    """

    def __init__(self, settings: Settings) -> None:
        self.settings = settings

    @cached_property
    def store(self) -> Store:
        from engine.store import Store

        return Store(self.settings.home, self.settings.key_file)

    @cached_property
    def profiles(self) -> Profiles:
        from engine.style.encoder import load_encoder
        from engine.style.profiles import Profiles

        return Profiles(self.store, load_encoder(self.settings.style_model))

    @cached_property
    def rewriter(self) -> Rewriter:
        from engine.rewrite.rewriter import Rewriter

        return Rewriter(self.settings, self.profiles)

    @contextmanager
    def scratch(self) -> Iterator[Engine]:
        """The same settings over an empty store, for texts that must stay out of the real one."""
        with TemporaryDirectory() as folder:
            places = {"home": Path(folder, "data"), "key_file": Path(folder, "key")}
            with closing(Engine(self.settings.model_copy(update=places))) as engine:
                yield engine

    def close(self) -> None:
        if "store" in self.__dict__:
            self.store.close()
