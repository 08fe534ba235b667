"""Clocks and memory gauges, and the `likeme` command as a user runs it."""

import multiprocessing
import os
import resource
import subprocess
import sys
import threading
import time
from collections.abc import Callable, Iterator
from concurrent.futures import ProcessPoolExecutor
from contextlib import chdir, contextmanager, suppress
from importlib import import_module
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any
from unittest.mock import patch

import click
import psutil

from engine.settings import load_settings
from scripts.benchmark.report import Row


def rows_of(part: str, scales: tuple[int, ...]) -> list[Row]:
    return list(import_module(f"scripts.benchmark.{part}").measure(scales))


def in_new_process[Result](function: Callable[..., Result], *arguments: Any) -> Result:
    """So that no earlier measurement has filled a cache, or left its memory behind."""
    with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as pool:
        return pool.submit(function, *arguments).result()


@contextmanager
def new_home() -> Iterator[Path]:
    """Default settings and empty data, here and in child processes. Only the cache is shared."""
    cache = load_settings().cache
    with TemporaryDirectory() as folder, chdir(folder), patch.dict(os.environ):
        for name in [name for name in os.environ if name.startswith(("LIKEME_", "DISCORD_"))]:
            del os.environ[name]
        os.environ |= {"LIKEME_HOME": f"{folder}/data", "LIKEME_KEY_FILE": f"{folder}/key"}
        os.environ |= {"LIKEME_CACHE": str(cache), "PYTHONPATH": str(Path(__file__).parents[2])}
        yield Path(folder)


def timed(what: str, work: Callable[[], object], count: int = 1) -> Row:
    """The time for each of `count` things done in this process, and its peak memory so far."""
    started = time.perf_counter()
    work()
    seconds = (time.perf_counter() - started) / count
    return Row(what, seconds, 1024 * resource.getrusage(resource.RUSAGE_SELF).ru_maxrss)


@contextmanager
def watching_children(what: str, **targets: Any) -> Iterator[Row]:
    """The row gets the block's time, and the peak of all child processes' memory together."""
    row, done = Row(what, 0, **targets), threading.Event()

    def watch() -> None:
        while True:
            cpu = time.thread_time()
            total = sum(map(_share_of_memory, psutil.Process().children(recursive=True)))
            row.memory = max(row.memory or 0, total)
            if done.wait(max(0.02, 15 * (time.thread_time() - cpu))):  # large ones are slow to read
                return

    watcher, started = threading.Thread(target=watch), time.perf_counter()
    watcher.start()
    try:
        yield row
    finally:
        row.seconds = time.perf_counter() - started
        done.set()
        watcher.join()


def _share_of_memory(process: psutil.Process) -> int:
    """PSS, in which a page that several processes share counts once in all."""
    with suppress(psutil.NoSuchProcess):
        return int(process.memory_full_info().pss)
    return 0


def likeme(*arguments: object) -> str:
    command = [sys.executable, "-m", "cli", *map(str, arguments)]
    ended = subprocess.run(command, capture_output=True, text=True)
    if ended.returncode:
        raise click.ClickException(f"likeme {arguments[0]} failed:\n{ended.stderr}")
    return ended.stdout


def timed_command(what: str, *arguments: object, **targets: Any) -> Row:
    with watching_children(what, **targets) as row:
        likeme(*arguments)
    return row
