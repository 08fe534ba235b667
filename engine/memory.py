"""Giving memory back to the system."""

import ctypes
import gc
from contextlib import suppress


def release_memory() -> None:
    """Between a job's stages. glibc keeps what was freed, and the next stage would add to it."""
    gc.collect()
    with suppress(AttributeError, OSError, TypeError):  # another C library
        ctypes.CDLL(None).malloc_trim(0)
