"""Keeping likeme's processes running."""

import asyncio
import logging
import signal
import subprocess
import time
from collections.abc import Mapping, Sequence
from contextlib import suppress

from engine.stopping import stop_event

# The exit status of a part that needs the operator (sysexits' EX_CONFIG).
NEEDS_SETUP = 78
# Discord resets a token after 1,000 logins in a day. These allow 288 for a part that keeps dying.
FIRST_WAIT_SECONDS = 5.0
LONGEST_WAIT_SECONDS = 300.0
HEALTHY_SECONDS = 3600.0
STOP_SECONDS = 30.0

log = logging.getLogger(__name__)


async def supervise(parts: Mapping[str, Sequence[str]]) -> bool:
    """Run each command until told to stop. False if one needs the operator, which stops all."""
    with stop_event() as stop:
        keepers = [_keep_running(name, command, stop) for name, command in parts.items()]
        return all(await asyncio.gather(*keepers))


async def _keep_running(name: str, command: Sequence[str], stop: asyncio.Event) -> bool:
    wait_seconds = FIRST_WAIT_SECONDS
    while not stop.is_set():
        started = time.monotonic()
        status = await _run_once(command, stop)
        if status == NEEDS_SETUP:
            log.error("The %s cannot run until the error above is fixed.", name)
            stop.set()
            return False
        if stop.is_set():
            break
        if time.monotonic() - started >= HEALTHY_SECONDS:
            wait_seconds = FIRST_WAIT_SECONDS
        log.warning("The %s ended with status %d. Restarting in %g s.", name, status, wait_seconds)
        with suppress(TimeoutError):
            await asyncio.wait_for(stop.wait(), wait_seconds)
        wait_seconds = min(2 * wait_seconds, LONGEST_WAIT_SECONDS)
    return True


async def _run_once(command: Sequence[str], stop: asyncio.Event) -> int:
    # On Windows only a process in a group of its own can be sent Ctrl+Break.
    flags = getattr(subprocess, "CREATE_NEW_PROCESS_GROUP", 0)
    process = await asyncio.create_subprocess_exec(*command, creationflags=flags)
    ended, stopping = asyncio.create_task(process.wait()), asyncio.create_task(stop.wait())
    await asyncio.wait([ended, stopping], return_when=asyncio.FIRST_COMPLETED)
    stopping.cancel()
    with suppress(ProcessLookupError):
        if not ended.done():
            process.send_signal(getattr(signal, "CTRL_BREAK_EVENT", signal.SIGTERM))
            await asyncio.wait([ended], timeout=STOP_SECONDS)
        if not ended.done():
            process.kill()
    return await ended
