"""Buttons, menus and forms.

Each carries `action:owner:argument` as its custom id, and bot.routes reads that back. Nothing
is remembered about them, so they work after a restart.
"""

from enum import StrEnum, auto
from typing import Any

import discord
from discord.ui import Button, Item, Label, Modal, TextInput, View

from bot.replies import Interaction, reaching
from engine.rewrite.request import MAX_DRAFT_CHARACTERS

ANYONE = "anyone"
PRIMARY = discord.ButtonStyle.primary
DANGER = discord.ButtonStyle.danger
LABEL_LIMIT = 80


class Action(StrEnum):
    JOIN = auto()
    DISMISS = auto()
    SUBMIT_DRAFT = auto()
    SUBMIT_POST = auto()
    MENTION = auto()
    ANSWER = auto()
    ANOTHER = auto()
    LIGHTER = auto()
    STRONGER = auto()
    CHOOSE = auto()
    KEEP = auto()
    EDIT = auto()
    SUBMIT_EDIT = auto()
    CHANGES = auto()
    POST = auto()
    AGREE_TO_HOST = auto()
    STAY_LOCAL = auto()
    WITHDRAW_HOSTS = auto()
    TEACH = auto()
    SUBMIT_SAMPLES = auto()
    FORGET_HERE = auto()
    FORGET_EVERYWHERE = auto()

    def custom_id(self, owner: str, argument: str = "") -> str:
        return f"{self}:{owner}:{argument}"

    def button(self, label: str, owner: str, argument: str = "", **options: Any) -> Button:
        custom_id = self.custom_id(owner, argument)
        return Button(label=label[:LABEL_LIMIT], custom_id=custom_id, **options)


def controls(*items: Item) -> View:
    view = View(timeout=None)
    for item in items:
        view.add_item(item)
    view.stop()  # discord.py sends a stopped view without keeping it
    return view


async def open_form(
    interaction: Interaction,
    action: Action,
    argument: str,
    *,
    title: str,
    label: str,
    hint: str,
    default: str | None = None,
    longest: int = MAX_DRAFT_CHARACTERS,
) -> None:
    """A form of one long field. Discord takes a form only as the first response."""
    form = Modal(title=title, custom_id=action.custom_id(str(interaction.user.id), argument))
    field: TextInput = TextInput(
        custom_id="text",
        style=discord.TextStyle.long,
        default=default,
        max_length=longest,
    )
    form.add_item(Label(text=label, description=hint, component=field))
    form.stop()
    with reaching(interaction):
        await interaction.response.send_modal(form)


def pressed(interaction: Interaction) -> tuple[str, str, str]:
    """The action, owner and argument of the control that was used."""
    data: Any = interaction.data
    action, _, rest = data["custom_id"].partition(":")
    owner, _, argument = rest.partition(":")
    return action, owner, argument


def form_text(interaction: Interaction) -> str:
    data: Any = interaction.data
    return data["components"][0]["component"]["value"]


def menu_choice(interaction: Interaction) -> str:
    data: Any = interaction.data
    return data["values"][0]
