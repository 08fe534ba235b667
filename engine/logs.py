"""The log, which must never hold a member's text."""

import logging
import traceback
from typing import Any

from engine.errors import LikemeError


class WithoutQuotes(logging.Formatter):
    """Any exception but the `harmless` may quote the text that was being worked on."""

    def __init__(self, *harmless: type[Exception]) -> None:
        super().__init__("%(asctime)s %(levelname)s %(message)s")
        self._harmless: tuple[type[Exception], ...] = (LikemeError, OSError, *harmless)

    def formatException(self, ei: Any) -> str:  # noqa: N802
        _, error, frames = ei
        detail = f": {error}" if isinstance(error, self._harmless) else ""
        return f"{''.join(traceback.format_tb(frames))}{type(error).__name__}{detail}"


def start_logging(*harmless: type[Exception]) -> None:
    handler = logging.StreamHandler()
    handler.setFormatter(WithoutQuotes(*harmless))
    logging.basicConfig(handlers=[handler], level=logging.WARNING)
    for package in ("bot", "cli", "engine"):
        logging.getLogger(package).setLevel(logging.INFO)
