"""Private answers to an interaction, whatever has been sent for it so far."""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from typing import TYPE_CHECKING, Any

import aiohttp
import discord
from discord.ui import View

if TYPE_CHECKING:
    from bot.client import LikemeBot  # noqa: F401

Interaction = discord.Interaction["LikemeBot"]

NETWORK_ERRORS = (aiohttp.ClientError, ConnectionError, TimeoutError)
COLOUR = discord.Colour.blurple()


class UnreachableError(Exception):
    """Discord did not take a reply: the interaction has expired, or the network is down."""


def who(interaction: Interaction) -> tuple[str, str]:
    """The server and the member, as the engine names them."""
    return str(interaction.guild_id), str(interaction.user.id)


def card(
    title: str | None, description: str, fields: Mapping[str, str] | None = None
) -> discord.Embed:
    embed = discord.Embed(title=title, description=description, colour=COLOUR)
    for name, value in (fields or {}).items():
        embed.add_field(name=name, value=value, inline=False)
    return embed


async def acknowledge(interaction: Interaction) -> None:
    """Discord allows 3 s for this, so nothing slow may come before it."""
    if interaction.response.is_done():
        return
    # A button on a private message changes that message. Anything else starts a private one.
    thinking = not (interaction.message and interaction.message.flags.ephemeral)
    with reaching(interaction):
        await interaction.response.defer(ephemeral=True, thinking=thinking)
    interaction.extras["thinking"] = thinking


async def replace(
    interaction: Interaction,
    content: str | None = None,
    *,
    embed: discord.Embed | None = None,
    view: View | None = None,
    file: discord.File | None = None,
) -> None:
    """Show this in place of the "thinking" placeholder, or of the message that was pressed."""
    await acknowledge(interaction)
    with reaching(interaction):
        await interaction.edit_original_response(
            content=content, embed=embed, view=view, attachments=[file] if file else []
        )
    interaction.extras["thinking"] = False


async def send(
    interaction: Interaction,
    content: str | None = None,
    *,
    embed: discord.Embed | None = None,
    view: View | None = None,
    file: discord.File | None = None,
) -> None:
    """Add a message, leaving the earlier ones as they are."""
    given = {"content": content, "embed": embed, "view": view, "file": file}
    parts: dict[str, Any] = {name: part for name, part in given.items() if part is not None}
    if interaction.extras.get("thinking"):
        await replace(interaction, **parts)
        return
    with reaching(interaction):
        if interaction.response.is_done():
            await interaction.followup.send(**parts, ephemeral=True)
        else:
            await interaction.response.send_message(**parts, ephemeral=True)


@contextmanager
def reaching(interaction: Interaction) -> Iterator[None]:
    # An expired token gets 401s, which count towards a ban of this address.
    if interaction.is_expired():
        raise UnreachableError
    try:
        yield
    except NETWORK_ERRORS as error:
        raise UnreachableError from error
    except discord.HTTPException as error:
        if error.status == 400:  # our own mistake
            raise
        raise UnreachableError from error
