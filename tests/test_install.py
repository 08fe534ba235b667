"""What the files for installing promise. No image is built here."""

import os
import shutil
import subprocess
import sys
import tomllib
from pathlib import Path, PurePosixPath

import pytest
import yaml
from packaging.requirements import Requirement
from packaging.utils import canonicalize_name

from cli.demo import SERVER

ROOT = Path(__file__).parents[1]
SERVICE = yaml.safe_load((ROOT / "compose.yaml").read_text("utf-8"))["services"]["likeme"]


def test_every_dependency_is_pinned_within_its_bounds():
    project = tomllib.loads((ROOT / "pyproject.toml").read_text("utf-8"))["project"]
    lines = (ROOT / "constraints.txt").read_text("utf-8").splitlines()
    pins = [Requirement(line) for line in lines if not line.startswith("#")]
    versions = {canonicalize_name(pin.name): next(iter(pin.specifier)).version for pin in pins}
    extras = project["optional-dependencies"]
    for wanted in map(Requirement, [*project["dependencies"], *extras["dev"], *extras["ray"]]):
        assert versions[canonicalize_name(wanted.name)] in wanted.specifier, wanted


def test_compose_publishes_on_loopback_only():
    assert {port.split(":")[0] for port in SERVICE["ports"]} == {"127.0.0.1"}


@pytest.mark.skipif(sys.platform != "linux", reason="the volumes are Linux's default folders")
def test_a_fresh_home_with_just_the_volumes_serves_rewrites(engine, tmp_path):
    volumes = {
        name: PurePosixPath(target).relative_to("/home/likeme")
        for name, target in (volume.split(":") for volume in SERVICE["volumes"])
    }
    old, new = tmp_path / "old", tmp_path / "new"

    def likeme(home, *arguments):
        environment = {name: str(value) for name, value in SERVICE["environment"].items()}
        environment |= {"HOME": str(home), "PATH": os.defpath, "PYTHONPATH": str(ROOT)}
        command = [sys.executable, "-m", "cli", *arguments, "--guild", "friends"]
        offline = environment | {"HF_HUB_OFFLINE": "1"}
        return subprocess.check_output(command, env=offline, cwd=home, text=True)

    engine.rewriter.warm()
    (old / volumes["cache"]).mkdir(parents=True)
    (old / volumes["cache"] / "likeme").symlink_to(engine.settings.cache)
    likeme(old, "import", SERVER, "--consented")
    assert (old / volumes["key"] / "key").exists()
    for folder in volumes.values():
        shutil.copytree(old / folder, new / folder, symlinks=True)
    shutil.rmtree(old)

    draft = "I would like to apologize for the delay. I will arrive at 8."
    rewrite = likeme(new, "restyle", "--member", "jojo", draft)
    assert "8" in rewrite
    assert rewrite.strip() != draft
