"""Running queued jobs from the admin's process, for as long as there is no worker."""

import logging
import threading
from collections.abc import Iterator
from contextlib import closing, contextmanager

from engine.app import Engine
from engine.errors import LikemeError
from engine.heartbeat import pulse
from engine.jobs.worker import POLL_SECONDS, Worker

log = logging.getLogger(__name__)


@contextmanager
def standing_by(engine: Engine) -> Iterator[None]:
    """It starts no nightly run. A job that is cut short at the end goes back in the queue."""
    stop = threading.Event()

    def work() -> None:
        with closing(Worker(engine)) as worker:
            while not stop.wait(POLL_SECONDS):
                try:
                    worker.tick(take=not pulse(engine.settings.home, "worker").alive)
                except (LikemeError, OSError) as error:
                    log.warning("Jobs cannot be run: %s", error)
                    stop.wait(60)

    thread = threading.Thread(target=work, daemon=True)
    thread.start()
    try:
        yield
    finally:
        stop.set()
        thread.join()
