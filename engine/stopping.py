"""Being told to stop, on every platform."""

import asyncio
import signal
from collections.abc import Iterator
from contextlib import contextmanager

# Windows has no SIGTERM between processes; there a supervisor sends Ctrl+Break.
_SIGNALS = [getattr(signal, name, None) for name in ("SIGINT", "SIGTERM", "SIGBREAK")]


@contextmanager
def stop_event() -> Iterator[asyncio.Event]:
    """Set by Ctrl+C or a request to terminate. Windows lacks `loop.add_signal_handler`."""
    loop, stop = asyncio.get_running_loop(), asyncio.Event()
    previous = {
        number: signal.signal(number, lambda *_: loop.call_soon_threadsafe(stop.set))
        for number in filter(None, _SIGNALS)
    }
    try:
        yield stop
    finally:
        for number, handler in previous.items():
            signal.signal(number, handler)
