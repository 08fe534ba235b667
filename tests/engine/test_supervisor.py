import signal
import sys

import pytest

from engine import supervisor

# Counts its starts in a file, and needs the operator at the fourth.
DYING = f"""
import pathlib, sys
starts = pathlib.Path(sys.argv[1])
starts.write_text(starts.read_text() + "x")
sys.exit({supervisor.NEEDS_SETUP} if len(starts.read_text()) == 4 else 1)
"""
SLEEPING = "import time; time.sleep(600)"
STUBBORN = """
import os, signal, time
signal.signal(signal.SIGTERM, signal.SIG_IGN)
os.kill(os.getppid(), signal.SIGTERM)
time.sleep(600)
"""


async def test_a_dying_part_is_restarted_ever_more_slowly_until_it_needs_the_operator(
    tmp_path, monkeypatch, caplog
):
    monkeypatch.setattr(supervisor, "FIRST_WAIT_SECONDS", 0.01)
    monkeypatch.setattr(supervisor, "LONGEST_WAIT_SECONDS", 0.03)
    starts = tmp_path / "starts"
    starts.touch()
    parts = {
        "bot": [sys.executable, "-c", DYING, str(starts)],
        "other": [sys.executable, "-c", SLEEPING],
    }
    assert await supervisor.supervise(parts) is False
    assert caplog.messages == [
        *(f"The bot ended with status 1. Restarting in {s} s." for s in (0.01, 0.02, 0.03)),
        "The bot cannot run until the error above is fixed.",
    ]


@pytest.mark.skipif(sys.platform == "win32", reason="SIGTERM cannot be caught there")
async def test_a_part_that_ignores_the_request_to_stop_is_killed(monkeypatch):
    monkeypatch.setattr(supervisor, "STOP_SECONDS", 0.1)
    handler = signal.getsignal(signal.SIGTERM)
    assert await supervisor.supervise({"bot": [sys.executable, "-c", STUBBORN]}) is True
    assert signal.getsignal(signal.SIGTERM) == handler
