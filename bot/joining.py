"""The Join button: recording consent, reading history, and answering the first request."""

import asyncio
import time
from asyncio import to_thread
from contextlib import suppress
from typing import TYPE_CHECKING

from bot import replies
from bot.access import require_access
from bot.markup import channel_list
from bot.replies import Interaction, UnreachableError, who
from bot.rewrites.answer import answer
from engine.store import FILES, LIVE, Giver
from engine.store.readings import Reading, Readings
from engine.store.servers import Servers
from engine.style.profiles import MIN_TEXTS
from engine.text.english import counted

if TYPE_CHECKING:
    from bot.client import LikemeBot

SECONDS_BETWEEN_UPDATES = 2
# This reply cannot be updated after a restart, or after 15 minutes.
IF_STUCK = "\n-# If this stops moving, `/style show` has the latest."


async def join(interaction: Interaction, draft_id: str) -> None:
    await replies.acknowledge(interaction)
    await require_access(interaction)
    bot = interaction.client
    guild, member = who(interaction)
    with bot.attend(guild, member):
        is_new = await bot.write(_record_consent, bot, guild, member)
        if draft := await to_thread(bot.desk.get, guild, member, draft_id):
            draft = await bot.write(bot.desk.keep, draft.updated(waiting=True))
        if interaction.guild:
            await bot.servers.refresh(interaction.guild)
            bot.history.resume(interaction.guild.id)

        if not bot.intents.message_content:
            greeting = (
                "You have joined. I cannot read this server's messages, so show me how you "
                "write with `/style teach`."
            )
        elif is_new:
            greeting = "You have joined. Reading your messages, newest first…" + IF_STUCK
        else:
            greeting = "You have already joined. Try `/restyle` or `/style show`."
        await replies.replace(interaction, greeting)
        reporting = asyncio.create_task(_report_progress(interaction))
        try:
            if draft:
                await answer(interaction, draft, in_place=False)
            elif draft_id:
                lost = "I no longer have the draft that you came with. Please `/restyle` it again."
                await replies.send(interaction, lost)
        finally:
            await reporting


async def summary(bot: LikemeBot, reading: Reading) -> str:
    found = reading.progress.found
    lines = [f"I have finished reading, and found {counted(found, 'message')} of yours."]
    if reading.progress.unreadable:
        lines.append(
            f"I could not read {channel_list(reading.progress.unreadable)}. A moderator can give "
            "me View Channel and Read Message History there."
        )
    if not await to_thread(Servers(bot.engine.store).learned_channels, reading.guild):
        lines.append("I may not learn from any channel here. A manager can add one in `/likeme`.")
    if found < MIN_TEXTS:
        lines.append("You can add more with `/style teach`.")
    else:
        lines.append("`/style show` has what I learned, and I keep learning as you chat.")
    return "\n".join(lines)


def _record_consent(bot: LikemeBot, guild: str, member: str) -> bool:
    """False if they had joined on Discord before."""
    store = bot.engine.store
    with store.transaction():
        known = store.members.current(guild, member)
        if known and LIVE in known.consents:
            return False
        store.members.join(guild, member, [FILES, LIVE], Giver.MEMBER)
        Readings(store).start_joining(guild, member)
    return True


async def _report_progress(interaction: Interaction) -> None:
    bot = interaction.client
    guild, member = who(interaction)
    updated_at, hold_up_shown = time.monotonic(), ""
    with suppress(UnreachableError):
        async for reading in bot.history.follow(guild, member):
            if reading.finished:
                await replies.replace(interaction, await summary(bot, reading))
                await bot.write(Readings(bot.engine.store).delete, reading)
                return
            hold_up = bot.history.hold_ups.get(guild, "")
            if hold_up != hold_up_shown or time.monotonic() - updated_at >= SECONDS_BETWEEN_UPDATES:
                found = counted(reading.progress.found, "message")
                status = f"You have joined. Reading your history: {found} so far. {hold_up}"
                await replies.replace(interaction, status.strip() + IF_STUCK)
                updated_at, hold_up_shown = time.monotonic(), hold_up
