import os
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing

import psutil
import pytest

from engine.jobs import worker as workers
from engine.jobs.nightly import start_night
from engine.jobs.worker import Worker
from engine.store.files import files_lock
from engine.store.jobs import Jobs, Options
from tests.voices import LOWER, teach


@pytest.fixture
def jobs(engine):
    for guild in "abc":
        teach(engine, "ana", LOWER[:6], guild)
    return Jobs(engine.store)


@pytest.fixture
def worker(engine, monkeypatch):
    """Its jobs never end by themselves."""
    monkeypatch.setattr(workers, "COMMAND", (sys.executable, "-c", "import time; time.sleep(600)"))
    with closing(Worker(engine)) as worker:
        yield worker


def states(jobs):
    return [job.state for job in jobs.latest(10)]


def eventually(condition):
    deadline = time.monotonic() + 120
    while not (result := condition()):
        assert time.monotonic() < deadline
        time.sleep(0.02)
    return result


def test_two_workers_never_take_the_same_job(engine, jobs, worker):
    engine.settings.ray_address = "ray://never-contacted"
    for guild, minutes in (("a", 1), ("a", 2), ("b", 1), ("c", 1), ("c", 1)):
        jobs.add(guild, Options(minutes=minutes))
    with closing(Worker(engine)) as rival, ThreadPoolExecutor() as pool:
        list(pool.map(lambda one: [one.tick() for _ in range(5)], (worker, rival)))
        assert sorted([*worker._children, *rival._children]) == [1, 3, 4]
        assert states(jobs) == ["running", "queued", "running", "running"]


def test_cancelling_ends_the_process_and_starts_the_next(jobs, worker, likeme):
    first, _ = (jobs.add(guild, Options()) for guild in "ab")
    worker.tick()
    assert states(jobs) == ["running", "queued"]
    process = worker._children[first].process
    assert "cancelled" in likeme("jobs", first, "--cancel").stdout
    worker.tick()
    assert (process.poll() is not None, states(jobs)) == (True, ["cancelled", "running"])
    worker.close()
    assert [(job.state, job.deaths) for job in jobs.open()] == [("queued", 0)]


def test_a_killed_job_is_resumed_twice_and_then_fails(jobs, worker):
    number = jobs.add("a", Options())
    worker.tick()
    for state in ("running", "running", "failed"):
        worker._children[number].process.kill()
        worker._children[number].process.wait()
        worker.tick()
        assert states(jobs) == [state]
    assert "lack of memory" in jobs.get(number).result


@pytest.mark.skipif(os.name == "nt", reason="the stand-in for nvidia-smi is a shell script")
def test_only_the_night_waits_for_a_busy_gpu(engine, jobs, worker, tmp_path, monkeypatch):
    (smi := tmp_path / "nvidia-smi").write_text("#!/bin/sh\necho 97\n")
    smi.chmod(0o755)
    monkeypatch.setenv("PATH", f"{tmp_path}:{os.environ['PATH']}")
    start_night(engine)
    asked = jobs.add("a", Options())
    worker.tick()
    assert states(jobs) == ["queued", "queued", "queued", "running"]
    jobs.finish(asked, "cancelled", "")
    smi.write_text("#!/bin/sh\necho 0\n")
    worker._gpu_busy_until = 0
    worker.tick()
    assert states(jobs) == ["running", "queued", "queued", "cancelled"]


@pytest.mark.skipif(os.name == "nt", reason="priorities have other values there")
def test_a_killed_workers_job_ends_with_it_and_is_not_left_running(engine, jobs, likeme):
    number = jobs.add("a", Options())
    with (
        files_lock(engine.store.home),  # holds the job up at its first write
        subprocess.Popen([sys.executable, "-m", "cli", "worker"]) as process,
    ):
        try:
            children = psutil.Process(process.pid).children
            (child,) = eventually(lambda: [c for c in children() if c.nice() == 19])
            assert "running" in likeme("jobs").stdout
        finally:
            process.kill()
        eventually(lambda: not child.is_running() or child.status() == psutil.STATUS_ZOMBIE)
    assert "queued" in likeme("jobs").stdout
    assert jobs.lines(number) == ["Interrupted. It will resume from its last checkpoint."]
