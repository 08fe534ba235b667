"""Which of likeme's processes are alive. Each touches a file in the data folder."""

import logging
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Literal, NamedTuple

from engine.errors import LikemeError

BEAT_SECONDS = 10
SILENT_SECONDS = 3 * BEAT_SECONDS
Part = Literal["bot", "worker"]

log = logging.getLogger(__name__)


class Pulse(NamedTuple):
    alive: bool
    last_seen: float | None  # None if it has never run


def _file(home: Path, part: Part) -> Path:
    return home / f"{part}.heartbeat"


def pulse(home: Path, part: Part) -> Pulse:
    try:
        status = _file(home, part).stat()
    except OSError:
        return Pulse(False, None)
    # A clean stop empties the file. A killed process is known only by its silence.
    return Pulse(
        status.st_size > 0 and time.time() - status.st_mtime < SILENT_SECONDS, status.st_mtime
    )


@contextmanager
def beating(home: Path, part: Part, chore: Callable[[], None] = lambda: None) -> Iterator[None]:
    """`chore` runs at each beat, and once more at the end."""
    stop = threading.Event()

    def mark(alive: bool) -> None:
        with suppress(OSError):  # a full disk is reported by whatever needs the space
            with _file(home, part).open("ab") as file:
                file.truncate(alive)
            _file(home, part).touch()

    def repeat(action: Callable[[], None]) -> None:
        while not stop.wait(BEAT_SECONDS):
            action()

    def do_chore() -> None:
        try:
            chore()
        except LikemeError as error:
            log.warning("%s", error)

    mark(True)
    # Apart, so that a chore that waits for the database does not look like death.
    threads = [
        threading.Thread(target=repeat, args=(action,), daemon=True)
        for action in (lambda: mark(True), do_chore)
    ]
    for thread in threads:
        thread.start()
    try:
        yield
    finally:
        stop.set()
        threads[0].join()
        do_chore()
        mark(False)
