"""What training needs of this machine, and what the machine has to spare."""

import json
import shutil
import subprocess
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

import psutil

from engine.errors import LikemeError
from engine.training.origins import Declined

CGROUPS, OWN_CGROUPS = Path("/sys/fs/cgroup"), Path("/proc/self/cgroup")
# The folder, the limit, the use, and the part of it that is only cache: version 2, then 1.
CGROUP_FILES = (
    ("", "memory.max", "memory.current", "inactive_file"),
    ("memory", "memory.limit_in_bytes", "memory.usage_in_bytes", "total_inactive_file"),
)
# What torch adds to a job that has started.
FIXED_BYTES = 0.35e9
# Converting holds two copies in fp32. A full fine-tune has gradients, AdamW's two moments and
# larger activations too.
BYTES_PER_WEIGHT, BYTES_PER_TRAINED_WEIGHT = 10, 34
DETECTOR_BYTES = 2.25e9  # with PPO's second decoder and its batches
BUSY_PERCENT = 20


def free_memory() -> float:
    return min([psutil.virtual_memory().available, *_room_in_cgroups()])


def _room_in_cgroups() -> Iterator[int]:
    """A container's or a service's limit, which the machine's own figures do not show."""
    lines = OWN_CGROUPS.read_text().splitlines() if OWN_CGROUPS.exists() else []
    groups = [Path(line.split(":", 2)[2].lstrip("/")) for line in lines]
    for group in {level for own in groups for level in (own, *own.parents)}:
        for mount, limit, used, cached in CGROUP_FILES:
            folder = CGROUPS / mount / group
            with suppress(OSError, ValueError):  # no such group, or a limit of "max"
                room = int((folder / limit).read_text()) - int((folder / used).read_text())
                counts = dict(map(str.split, (folder / "memory.stat").read_text().splitlines()))
                yield room + int(counts.get(cached, 0))


def weight_count(base: str) -> int:
    """From the configuration alone, before the model is downloaded or torch imported."""
    from huggingface_hub import hf_hub_download

    try:
        path = Path(base, "config.json")
        config = json.loads(
            (path if path.exists() else Path(hf_hub_download(base, path.name))).read_bytes()
        )
        layer = 6 * config["d_kv"] * config["num_heads"] + 3 * config["d_ff"]
        return int(2 * config["d_model"] * (config["vocab_size"] + config["num_layers"] * layer))
    except (OSError, ValueError, KeyError) as error:
        raise LikemeError(
            f"{base} is not a Flan-T5 that can be reached. Check its name, and the connection to "
            "huggingface.co."
        ) from error


def require_memory(base: str, every_weight: bool, more: float = 0) -> None:
    each = BYTES_PER_TRAINED_WEIGHT if every_weight else BYTES_PER_WEIGHT
    needed, free = FIXED_BYTES + more + each * weight_count(base), free_memory()
    if needed > free:
        raise Declined(
            f"Tuning {base} needs about {needed / 1e9:.1f} GB of memory, and {free / 1e9:.1f} GB "
            "is free. Free some, raise the container's limit, or choose a smaller model."
        )


def gpu_is_busy() -> bool:
    if not (command := shutil.which("nvidia-smi")):
        return False
    query = [command, "--id=0", "--query-gpu=utilization.gpu", "--format=csv,noheader,nounits"]
    try:
        return int(subprocess.check_output(query, timeout=10)) >= BUSY_PERCENT
    except OSError, ValueError, subprocess.SubprocessError:
        return False
