"""`/style teach` and `/style avoid`."""

import re
from asyncio import to_thread

from discord import app_commands
from discord.app_commands import Range

from bot import replies
from bot.access import require_access
from bot.consent import invite_to_join, joined_member
from bot.controls import Action, form_text, open_form
from bot.markup import listing, plain
from bot.replies import Interaction, who
from bot.rewrites.answer import answer
from engine.store.avoided import AvoidedWords
from engine.text.english import counted


@app_commands.command()
async def teach(interaction: Interaction) -> None:
    """Paste messages that you wrote, for me to learn from"""
    await open_samples_form(interaction, "")


async def open_samples_form(interaction: Interaction, draft_id: str) -> None:
    await require_access(interaction)
    if not await to_thread(interaction.client.engine.store.members.current, *who(interaction)):
        await invite_to_join(interaction)
        return
    await open_form(
        interaction,
        Action.SUBMIT_SAMPLES,
        draft_id,
        title="Teach me how you write",
        label="Messages that you wrote, one a line",
        hint="Everyday ones work best. They are stored until you run /style forget.",
    )


async def submit_samples(interaction: Interaction, draft_id: str) -> None:
    if not await joined_member(interaction):
        return
    await require_access(interaction)
    bot = interaction.client
    samples = [line.strip() for line in form_text(interaction).splitlines()]
    added = await bot.write(bot.desk.teach, *who(interaction), samples)
    await replies.replace(interaction, f"Learned from {counted(added, 'sample')}.")
    if draft := await to_thread(bot.desk.get, *who(interaction), draft_id):
        await answer(interaction, draft, in_place=False)


@app_commands.command()
@app_commands.describe(
    words="Words, phrases or emoji, with commas between. Leave it out to see your list",
    remove="Take these off the list instead",
)
async def avoid(
    interaction: Interaction, words: Range[str, 1, 500] | None = None, remove: bool = False
) -> None:
    """Name words that I must never bring into your rewrites"""
    if not await joined_member(interaction):
        return
    bot = interaction.client
    entries = [" ".join(entry.split()) for entry in re.split("[,，]", words or "") if entry.strip()]
    avoided = await bot.write(
        AvoidedWords(bot.engine.store).change, *who(interaction), entries, not remove
    )
    if avoided:
        names = listing(map(plain, sorted(avoided)), ", ", 1800)
        await replies.send(interaction, f"I will not bring these into your rewrites: {names}")
    else:
        await replies.send(interaction, "Your list is empty. Add to it with `/style avoid words`.")
