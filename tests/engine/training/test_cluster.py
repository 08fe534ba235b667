"""A real Ray listens on every interface and probes the network, so it gets only a loopback."""

import json
import os
import secrets
import shutil
import subprocess
import sys
from importlib.util import find_spec
from pathlib import Path
from tempfile import TemporaryDirectory

import pytest
from safetensors.numpy import load_file

from engine.errors import LikemeError
from engine.settings import load_settings

# Its own process ids too, so that everything that Ray starts ends with it.
ISOLATED = "unshare --map-root-user --net --pid --fork --kill-child --mount-proc".split()
SETTINGS = {
    "GRPC_ENABLE_FORK_SUPPORT": "0",  # as docs/training.md starts the cluster
    "RAY_USAGE_STATS_ENABLED": "0",
    "RAY_AUTH_TOKEN": secrets.token_hex(32),
    "HF_HUB_OFFLINE": "1",
}
SCRIPT = """
import fcntl, json, socket, struct, subprocess, sys
from dataclasses import replace
from pathlib import Path

assert [name for _, name in socket.if_nameindex()] == ["lo"]
SET_FLAGS, UP = 0x8914, 1
fcntl.ioctl(socket.socket(), SET_FLAGS, struct.pack("16sH22x", b"lo", UP))
base, folder = sys.argv[1], Path(sys.argv[2])
head = "start --head --num-cpus=1 --node-ip-address=127.0.0.1 --include-dashboard=false"
head += " --disable-usage-stats --object-store-memory=100000000"
subprocess.run(
    [sys.executable, "-m", "ray.scripts.scripts", *head.split(), "--temp-dir", sys.argv[3]],
    check=True,
)

from engine.training.cluster import train_on_cluster
from engine.training.fine_tune import train_rewording
from engine.training.recipes import WORDING_RECIPE, Run
from engine.training.wording_pairs import Pair

steps, recipe = [], replace(WORDING_RECIPE, batch_size=2, learning_rate=0.01)
pairs, run = [Pair("Greetings.", "Hey.")] * 20, Run(watch=steps.append)
work = base, pairs, folder / "adapter", recipe, run
losses, _ = train_on_cluster("ray://127.0.0.1:10001", train_rewording, *work)
(folder / "seen").write_text(json.dumps([losses, steps[-1].done, "torch" in sys.modules]))
"""


def can_isolate():
    return shutil.which("unshare") and not subprocess.run([*ISOLATED, "true"]).returncode


@pytest.mark.skipif(not find_spec("ray"), reason="the ray extra is not installed")
def test_an_adapter_is_trained_on_ray_and_comes_back(tiny_t5, tmp_path):
    if not can_isolate():
        pytest.skip("no network namespace can be made here to keep Ray off the network")
    # Ray's sockets need a short path.
    with TemporaryDirectory() as short:
        subprocess.run(
            [*ISOLATED, sys.executable, "-c", SCRIPT, tiny_t5, tmp_path, short],
            env=os.environ | SETTINGS,
            cwd=Path(__file__).parents[3],
            check=True,
            timeout=300,
        )
    losses, done, trained_here = json.loads((tmp_path / "seen").read_text())
    assert (len(losses), done, trained_here) == (10, 1, False)
    assert losses[-1] < losses[0]
    assert all(part.any() for part in load_file(tmp_path / "adapter").values())


def test_a_cluster_needs_a_name_for_the_privacy_notice(settings, monkeypatch):
    monkeypatch.setenv("LIKEME_RAY_ADDRESS", "ray://127.0.0.1:10001")
    with pytest.raises(LikemeError, match="LIKEME_RAY_NAME"):
        load_settings()
