"""The operator's Discord application: its token, its intent and its invite link."""

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager

import discord

from bot.replies import NETWORK_ERRORS
from engine.errors import LikemeError
from engine.settings import Settings

PORTAL = "https://discord.com/developers/applications"
# Replies to commands need no permission. Sending is for mentions and the Post button.
PERMISSIONS = discord.Permissions(
    view_channel=True, read_message_history=True, send_messages=True, send_messages_in_threads=True
)
BAD_TOKEN = (
    f"Discord does not accept DISCORD_TOKEN. At {PORTAL} open your application, then Bot, press "
    "Reset Token, and put the new one in .env."
)
NO_INTENT = (
    "The Message Content intent is off, so the bot learns only from taught and imported texts. "
    f"At {PORTAL} open your application, then Bot, switch it on and restart likeme."
)

# Voice is not used, and discord.py would warn at every start that it is not installed.
discord.VoiceClient.warn_nacl = discord.VoiceClient.warn_dave = False


class SetupError(LikemeError):
    """Trying again cannot help until the operator has changed something."""


def token(settings: Settings) -> str:
    if settings.discord_token is None:
        raise SetupError(
            f"DISCORD_TOKEN is not set. Make an application at {PORTAL}, copy the token from "
            "its Bot page into .env, and see docs/discord-setup.md."
        )
    value = settings.discord_token.get_secret_value().strip()
    if not (value.isascii() and value.isprintable()):
        raise SetupError(BAD_TOKEN)
    return value


@asynccontextmanager
async def logged_in(settings: Settings) -> AsyncIterator[tuple[discord.Client, discord.AppInfo]]:
    """Over HTTP alone, which does not count towards Discord's 1,000 gateway logins a day."""
    async with explained_failures(), discord.Client(intents=discord.Intents(guilds=True)) as client:
        await client.login(token(settings))
        assert client.application
        yield client, client.application


@asynccontextmanager
async def explained_failures() -> AsyncIterator[None]:
    try:
        yield
    except discord.LoginFailure as error:
        raise SetupError(BAD_TOKEN) from error
    except discord.ConnectionClosed as error:
        # discord.py reconnects by itself after every code that allows it.
        refusal = f"Discord refused the connection with close code {error.code}. Upgrade likeme."
        raise SetupError(BAD_TOKEN if error.code == 4004 else refusal) from error
    except (discord.HTTPException, discord.GatewayNotFound, *NETWORK_ERRORS) as error:
        raise LikemeError(
            f"Discord could not be reached ({error}). Check the network and try again."
        ) from error


def has_message_content(application: discord.AppInfo) -> bool:
    flags = application.flags
    return flags.gateway_message_content or flags.gateway_message_content_limited


def invite_link(application: discord.AppInfo) -> str:
    scopes = ("bot", "applications.commands")
    return discord.utils.oauth_url(application.id, permissions=PERMISSIONS, scopes=scopes)
