"""The bot's log, which must never hold a member's text."""

import logging
import traceback
from typing import Any

import discord

from engine.errors import LikemeError

# Any other exception's message may quote the text that was being worked on.
_SAFE_TO_QUOTE = (LikemeError, discord.HTTPException, discord.ConnectionClosed, OSError)


class WithoutQuotes(logging.Formatter):
    def formatException(self, ei: Any) -> str:  # noqa: N802
        _, error, frames = ei
        detail = f": {error}" if isinstance(error, _SAFE_TO_QUOTE) else ""
        return f"{''.join(traceback.format_tb(frames))}{type(error).__name__}{detail}"


def start_logging() -> None:
    handler = logging.StreamHandler()
    handler.setFormatter(WithoutQuotes("%(asctime)s %(levelname)s %(message)s"))
    logging.basicConfig(handlers=[handler], level=logging.WARNING)
    for package in ("bot", "cli", "engine"):
        logging.getLogger(package).setLevel(logging.INFO)
