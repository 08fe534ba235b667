"""`/restyle`, and its twin in a message's right-click menu."""

from typing import Any

import discord
from discord import app_commands
from discord.app_commands import Choice, Range

from bot.controls import Action, form_text, open_form
from bot.replies import Interaction, who
from bot.rewrites.answer import answer
from engine.errors import LikemeError
from engine.rewrite.request import MAX_DRAFT_CHARACTERS, Strength
from engine.store.drafts import Draft

METHODS = [
    Choice(name="rag: the local model (default)", value="rag"),
    Choice(name="ticl: an AI service, if you agree", value="ticl"),
]


@app_commands.command()
@app_commands.describe(
    text="Your draft. Leave it out to get a form, for a long draft or one with line breaks",
    strength="How far to move from the draft",
    method="What writes the rewrite",
)
@app_commands.choices(method=METHODS)
async def restyle(
    interaction: Interaction,
    text: Range[str, 1, MAX_DRAFT_CHARACTERS] | None = None,
    strength: Strength = "normal",
    method: str = "rag",
) -> None:
    """Rewrite a draft the way you would write it. Only you see the result"""
    if text is None:
        await open_form(
            interaction,
            Action.SUBMIT_DRAFT,
            f"{strength}:{method}",
            title="Restyle a draft",
            label="Your draft",
            hint="Only you will see the rewrite.",
        )
    else:
        await answer(interaction, new_draft(interaction, text, strength=strength, method=method))


async def submit_draft(interaction: Interaction, argument: str) -> None:
    strength, method = argument.split(":")
    draft = new_draft(interaction, form_text(interaction), strength=strength, method=method)
    await answer(interaction, draft)


@app_commands.context_menu(name="Restyle like me")
async def restyle_message(interaction: Interaction, message: discord.Message) -> None:
    if not message.content.strip():
        raise LikemeError("That message has no text of its own to restyle.")
    foreign = message.author.id != interaction.user.id
    await answer(interaction, new_draft(interaction, message.content, foreign=foreign))


def new_draft(interaction: Interaction, text: str, **options: Any) -> Draft:
    guild, member = who(interaction)
    return Draft(guild=guild, member=member, text=text, **options)
