"""The child process that does one job. Its settings come on standard input."""

import json
import os
import signal
import sys
import threading
import time
import traceback
from contextlib import suppress

import psutil

from engine.app import Engine
from engine.errors import LikemeError
from engine.settings import Settings
from engine.store.jobs import Jobs


def give_way() -> None:
    psutil.Process().nice(getattr(psutil, "IDLE_PRIORITY_CLASS", 19))
    # Where memory runs out, Linux is to kill this process and not the bot.
    with suppress(OSError), open("/proc/self/oom_score_adj", "w") as score:  # noqa: PTH123
        score.write("1000")
    # torch would keep compiled kernels for 1,024 shapes, which take 1 GB. A step needs few.
    for name in ("ONEDNN_PRIMITIVE_CACHE_CAPACITY", "LRU_CACHE_CAPACITY"):
        os.environ.setdefault(name, "64")


def die_with(worker: int) -> None:
    """Another worker takes the job over as soon as this one's is dead."""
    with suppress(psutil.NoSuchProcess):
        process = psutil.Process(worker)
        while process.is_running() and process.status() != psutil.STATUS_ZOMBIE:
            time.sleep(0.5)
    os._exit(1)


def main(number: int, worker: int) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl+C is for the worker, which ends this
    give_way()
    threading.Thread(target=die_with, args=(worker,), daemon=True).start()
    do(Engine(Settings(**json.loads(sys.stdin.buffer.read()))), number)


def do(engine: Engine, number: int) -> None:
    # Only now, since the threads that libraries start on import inherit the priority.
    from engine.jobs.tasks import perform
    from engine.training.origins import Declined

    jobs = Jobs(engine.store)
    try:
        if job := jobs.get(number):
            jobs.finish(number, "done", perform(engine, job))
    except Declined as error:
        jobs.finish(number, "declined", str(error))
    except (LikemeError, OSError) as error:
        jobs.finish(number, "failed", str(error))
    except Exception as error:  # noqa: BLE001
        # Its message may quote a member, so only its kind and place are kept.
        jobs.log(number, "".join(traceback.format_tb(error.__traceback__)))
        kind = type(error).__name__
        jobs.finish(number, "failed", f"A fault ({kind}). `likeme jobs {number}` shows where.")


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
