"""What could not be told at the time. The bot sends no direct messages, so it waits."""

from asyncio import to_thread
from contextlib import suppress

import discord

from bot import replies
from bot.controls import PRIMARY, Action, controls
from bot.joining import summary
from bot.markup import excerpt
from bot.replies import Interaction, UnreachableError, who
from engine.store.readings import Readings

MOST_REMINDERS = 3


async def tell_what_was_missed(interaction: Interaction) -> None:
    """Follows any command or button that has been answered."""
    if interaction.response.type in (None, discord.InteractionResponseType.modal):
        return
    bot = interaction.client
    guild, member = who(interaction)
    with suppress(UnreachableError):
        reading = await to_thread(Readings(bot.engine.store).joining, guild, member)
        if reading and reading.finished and not bot.attending[guild, member]:
            await replies.send(interaction, await summary(bot, reading))
            await bot.write(Readings(bot.engine.store).delete, reading)
        for draft in (await to_thread(bot.desk.waiting, guild, member))[:MOST_REMINDERS]:
            if bot.attending[guild, member]:
                return
            await replies.send(
                interaction,
                f"I could not get back to you about this draft, so I kept it:\n"
                f"> {excerpt(draft.text)}",
                view=controls(
                    Action.ANSWER.button("Show rewrite", member, draft.id, style=PRIMARY)
                ),
            )
            await bot.write(bot.desk.keep, draft.updated(waiting=False))
