"""Taking jobs from the queue, and running each in a child process."""

import os
import shutil
import subprocess
import sys
import time
from collections.abc import Container
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from filelock import BaseFileLock, FileLock, Timeout
from pydantic import SecretStr

from engine.app import Engine
from engine.store import Store
from engine.store.jobs import Job, Jobs
from engine.training.resources import gpu_is_busy

POLL_SECONDS = 0.5
GPU_WAIT_SECONDS = 60
COMMAND = (sys.executable, "-P", "-m", "engine.jobs.process")


class Child(NamedTuple):
    process: subprocess.Popen[bytes]
    lock: BaseFileLock
    scratch: Path


def _take_lock(store: Store, job: Job) -> BaseFileLock | None:
    """Held by whoever runs the job. The system frees it when they die, so no clock is needed."""
    lock = FileLock(store.home / "jobs" / f"{job.id}.lock", timeout=0, thread_local=False)
    with suppress(Timeout):
        lock.acquire()
    return lock if lock.is_locked else None


def recover(store: Store) -> None:
    """Put back the jobs whose worker has died."""
    for job in Jobs(store).open():
        if job.state == "running" and (lock := _take_lock(store, job)):
            shutil.rmtree(store.scratch_folder(job.guild, job.id), ignore_errors=True)
            Jobs(store).put_back(job.id, died=True)
            lock.release()


class Worker:
    def __init__(self, engine: Engine, only: Container[int] | None = None) -> None:
        """With `only`, it runs those jobs for someone who is waiting, busy GPU or not."""
        self._settings, self._store, self._only = engine.settings, engine.store, only
        self._jobs = Jobs(engine.store)
        self._children: dict[int, Child] = {}
        self._gpu_busy_until = 0.0

    def tick(self, take: bool = True) -> None:
        """Without `take` it only looks after the jobs that it has."""
        for number, child in list(self._children.items()):
            job = self._jobs.get(number)
            if job is None or job.state == "cancelled" or child.process.poll() is not None:
                self._end(number, died=True)
        recover(self._store)
        at_once = self._settings.ray_jobs if self._settings.ray_address else 1
        for job in self._jobs.open() if take else ():
            if job.state == "queued" and len(self._children) < at_once and self._may_start(job):
                self._start(job, at_once)

    def close(self) -> None:
        for number in list(self._children):
            self._end(number, died=False)

    def _may_start(self, job: Job) -> bool:
        if self._only is not None:
            return job.id in self._only
        if job.night is None or self._settings.ray_address or self._settings.device == "cpu":
            return True
        if time.monotonic() >= self._gpu_busy_until and gpu_is_busy():
            self._gpu_busy_until = time.monotonic() + GPU_WAIT_SECONDS
        return time.monotonic() >= self._gpu_busy_until

    def _start(self, job: Job, at_once: int) -> None:
        if not (lock := _take_lock(self._store, job)):
            return
        if not self._jobs.start(job.id, at_once):
            lock.release()
            return
        defaults = {
            "OMP_NUM_THREADS": str(max(1, (os.cpu_count() or 1) - 1)),  # one is left for rewrites
            "HF_HUB_DISABLE_PROGRESS_BARS": "1",
        }
        process = subprocess.Popen(
            [*COMMAND, str(job.id), str(os.getpid())],
            stdin=subprocess.PIPE,
            stdout=subprocess.DEVNULL,
            env=defaults | os.environ,
        )
        self._children[job.id] = Child(process, lock, self._store.scratch_folder(job.guild, job.id))
        assert process.stdin is not None
        # The child finds secrets where this process found them.
        secrets = {name for name, value in self._settings if isinstance(value, SecretStr)}
        settings = self._settings.model_dump_json(exclude=secrets)
        with suppress(OSError), process.stdin:
            process.stdin.write(settings.encode())

    def _end(self, number: int, died: bool) -> None:
        process, lock, scratch = self._children.pop(number)
        process.kill()
        process.wait()
        shutil.rmtree(scratch, ignore_errors=True)
        self._jobs.put_back(number, died)  # unless it had finished
        lock.release()
        # Only once nobody can start it again: two workers could otherwise lock different files.
        if not ((job := self._jobs.get(number)) and job.is_open):
            with suppress(OSError):
                Path(lock.lock_file).unlink()
