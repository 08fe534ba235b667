"""What `likeme doctor` finds on Discord's side."""

from collections.abc import AsyncIterator, Sequence
from typing import Literal, NamedTuple

import discord

from bot.application import (
    NO_INTENT,
    PERMISSIONS,
    PORTAL,
    has_message_content,
    invite_link,
    logged_in,
)
from bot.sync.channels import survey
from engine.settings import Settings
from engine.store.servers import Servers, ServerSettings
from engine.text.english import counted


class Finding(NamedTuple):
    level: Literal["ok", "warning", "problem"]
    text: str


async def diagnose(settings: Settings, servers: Servers | None) -> AsyncIterator[Finding]:
    async with logged_in(settings) as (client, application):
        assert client.user
        yield Finding("ok", f"Discord accepts the token of {client.user}.")
        for finding in _application_findings(application):
            yield finding
        guild_ids = [guild.id async for guild in client.fetch_guilds(limit=None)]
        if not guild_ids:
            yield Finding(
                "problem", f"The bot is in no server. Invite it: {invite_link(application)}"
            )
        for guild_id in guild_ids:
            guild = await client.fetch_guild(guild_id)
            me = await guild.fetch_member(client.user.id)
            chosen = servers.settings(str(guild_id)) if servers else ServerSettings()
            for finding in _server_findings(me, await guild.fetch_channels(), chosen, application):
                yield finding


def _application_findings(application: discord.AppInfo) -> list[Finding]:
    findings = [
        Finding("ok", "The Message Content intent is on.")
        if has_message_content(application)
        else Finding("warning", NO_INTENT)
    ]
    where = f"on the General Information page at {PORTAL}"
    if application.interactions_endpoint_url:
        text = f"Commands go to an Interactions Endpoint URL, not to likeme. Clear it {where}."
        findings.append(Finding("problem", text))
    if not application.privacy_policy_url:
        text = (
            "Discord requires a privacy policy. Adapt docs/privacy-policy.md, publish it, and "
            f"enter its address {where}."
        )
        findings.append(Finding("warning", text))
    if application.bot_public:
        text = (
            f"Anyone can add this bot to a server. Switch off Public Bot on its page at {PORTAL}."
        )
        findings.append(Finding("warning", text))
    return findings


def _server_findings(
    me: discord.Member,
    channels: Sequence[discord.abc.GuildChannel],
    settings: ServerSettings,
    application: discord.AppInfo,
) -> list[Finding]:
    server, findings = me.guild.name, []
    lacking = PERMISSIONS & ~me.guild_permissions
    if names := ", ".join(_permission_name(name) for name, is_set in lacking if is_set):
        text = f"{server}: the bot lacks {names}. Invite it again: {invite_link(application)}"
        findings.append(Finding("problem", text))
    learned = {
        name: channel
        for name, channel in survey(channels, me).items()
        if settings.learns_from(name, channel.is_open)
    }
    closed = [c for c in channels if str(c.id) in learned and not learned[str(c.id)].readable]
    if closed:
        text = (
            f"{server}: the bot cannot read {', '.join(f'#{channel}' for channel in closed)}. "
            "Give it View Channel and Read Message History there."
        )
        findings.append(Finding("problem", text))
    if not learned:
        text = f"{server}: there is no channel to learn from. Add some with /likeme channel."
        findings.append(Finding("warning", text))
    return findings or [
        Finding("ok", f"{server}: learning from {counted(len(learned), 'channel')}.")
    ]


def _permission_name(flag: str) -> str:
    """As Discord's settings spell it."""
    return "View Channels" if flag == "read_messages" else flag.replace("_", " ").title()
