"""Changing files safely, whatever else runs and whenever a process is killed."""

import os
from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager
from pathlib import Path


def files_lock(home: Path, wait_seconds: float = -1) -> AbstractContextManager[object]:
    """Held, across processes, while a data folder's files are scrubbed, copied or replaced."""
    from filelock import FileLock

    return FileLock(home / "files.lock", timeout=wait_seconds)


@contextmanager
def write_whole(target: Path) -> Iterator[Path]:
    """Yield an empty file that only its owner can read, and give it the target's name at exit."""
    partial = target.with_name(target.name + ".partial")
    partial.unlink(missing_ok=True)
    partial.touch(mode=0o600)
    try:
        yield partial
        with partial.open("r+b") as written:
            os.fsync(written.fileno())
        partial.replace(target)
    finally:
        partial.unlink(missing_ok=True)
    if os.name == "posix":
        # The new name is on disk only once its folder is.
        folder = os.open(target.parent, os.O_RDONLY)
        try:
            os.fsync(folder)
        finally:
            os.close(folder)
