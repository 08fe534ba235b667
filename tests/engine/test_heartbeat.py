import os
import time

from engine import heartbeat
from engine.heartbeat import beating, pulse


def test_a_part_is_alive_until_it_stops_or_falls_silent(tmp_path):
    assert pulse(tmp_path, "bot") == (False, None)
    with beating(tmp_path, "bot"):
        assert pulse(tmp_path, "bot").alive
        assert not pulse(tmp_path, "worker").alive
    assert not pulse(tmp_path, "bot").alive

    (killed := tmp_path / "worker.heartbeat").write_bytes(b"\0")
    long_ago = int(time.time()) - heartbeat.SILENT_SECONDS - 1
    os.utime(killed, (long_ago, long_ago))
    assert pulse(tmp_path, "worker") == (False, long_ago)
