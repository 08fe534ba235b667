"""`/headline`, and its twin in a message's right-click menu."""

import discord
from discord import app_commands
from discord.app_commands import Range

from bot.commands.restyle import METHODS, new_draft
from bot.controls import Action, form_text, open_form
from bot.replies import Interaction
from bot.rewrites.answer import answer
from engine.errors import LikemeError
from engine.rewrite.request import MAX_DRAFT_CHARACTERS


@app_commands.command()
@app_commands.describe(
    text="Your post. Leave it out to get a form, for a long post or one with line breaks",
    method="What writes the titles",
)
@app_commands.choices(method=METHODS)
async def headline(
    interaction: Interaction,
    text: Range[str, 1, MAX_DRAFT_CHARACTERS] | None = None,
    method: str = "rag",
) -> None:
    """Get three titles for a post, the way you would title it. Only you see them"""
    if text is None:
        await open_form(
            interaction,
            Action.SUBMIT_POST,
            method,
            title="Title a post",
            label="Your post",
            hint="Only you will see the titles.",
        )
    else:
        await answer(interaction, new_draft(interaction, text, method=method, task="headline"))


async def submit_post(interaction: Interaction, method: str) -> None:
    draft = new_draft(interaction, form_text(interaction), method=method, task="headline")
    await answer(interaction, draft)


@app_commands.context_menu(name="Title like me")
async def title_message(interaction: Interaction, message: discord.Message) -> None:
    if not message.content.strip():
        raise LikemeError("That message has no text of its own to title.")
    foreign = message.author.id != interaction.user.id
    draft = new_draft(interaction, message.content, task="headline", foreign=foreign)
    await answer(interaction, draft)
