"""One handler for every failure, sorted by what the member should do about it."""

import logging
from contextlib import suppress

from discord import app_commands

from bot import replies
from bot.replies import Interaction, UnreachableError
from engine.errors import LikemeError

log = logging.getLogger(__name__)


async def report(interaction: Interaction, error: Exception) -> None:
    if isinstance(error, app_commands.CommandInvokeError):
        error = error.original
    match error:
        case UnreachableError():
            log.warning("Discord did not take the reply to interaction %d.", interaction.id)
            return
        case LikemeError() | app_commands.CheckFailure():
            message = str(error)
        case app_commands.CommandNotFound() | app_commands.CommandSignatureMismatch():
            message = "That command has changed. Reload Discord and try again."
        case app_commands.TransformerError():
            message = "I could not find what you picked. Choose it from the list and try again."
        case _:
            log.error("Interaction %d failed.", interaction.id, exc_info=error)
            message = (
                "Something went wrong on my side. Try again, and if it keeps happening give "
                f"this number to whoever runs me (see `/style privacy`): {interaction.id}"
            )
    with suppress(UnreachableError):
        await replies.send(interaction, message)
