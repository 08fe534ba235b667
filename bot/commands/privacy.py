"""`/style privacy` and `/style export`."""

import io
from asyncio import to_thread

import discord
from discord import app_commands
from discord.ui import Button

from bot import replies
from bot.consent import explanation
from bot.controls import Action, controls
from bot.markup import listing
from bot.replies import Interaction, card, who
from engine.chat.export import export_files
from engine.chat.removal import GRACE_DAYS
from engine.store import Member, host_purpose


@app_commands.command()
async def privacy(interaction: Interaction) -> None:
    """What is stored, who can read it, and how to report a problem"""
    await replies.acknowledge(interaction)
    bot = interaction.client
    member = await to_thread(bot.engine.store.members.current, *who(interaction))
    status = "I hold data about you in this server." if member else "You have not joined here."
    fields = explanation(interaction) | {
        "How long it is kept": "A message that you delete on Discord is deleted here. If I am "
        f"removed from this server, all its data goes after {GRACE_DAYS} days. Leaving the "
        "server does not erase yours, so run `/style forget` first.",
        "Reporting a problem": f"Tell {bot.operator} or this server's moderators. For abuse, use "
        "Report on my message or profile, which goes to Discord.",
        "Giving me more to learn from": "Request your data in Discord's settings, under Data & "
        f"Privacy, and hand it to {bot.operator} outside Discord. It also holds your direct "
        "messages and account details, so keep only the folders in Messages that are for this "
        "server. Direct messages are never imported.",
    }
    buttons = []
    if member and (hosts := _hosts(member)):
        fields["AI services that may get your writing"] = listing(f"`{host}`" for host in hosts)
        buttons.append(Action.WITHDRAW_HOSTS.button("Stop sending to AI services", member.member))
    if bot.application and bot.application.privacy_policy_url:
        buttons.append(Button(label="Privacy policy", url=bot.application.privacy_policy_url))
    await replies.send(interaction, embed=card("Privacy", status, fields), view=controls(*buttons))


async def withdraw_hosts(interaction: Interaction, _: str) -> None:
    await replies.acknowledge(interaction)
    bot = interaction.client
    members = bot.engine.store.members
    if member := await to_thread(members.current, *who(interaction)):
        for host in _hosts(member):
            await bot.write(members.withdraw, *who(interaction), host_purpose(host))
    await replies.replace(interaction, "Done. Nothing more of yours goes to an AI service.")


@app_commands.command()
async def export(interaction: Interaction) -> None:
    """Get a copy of everything that I hold about you in this server"""
    await replies.acknowledge(interaction)
    files = await to_thread(
        export_files, interaction.client.engine.store, *who(interaction), interaction.filesize_limit
    )
    if not files:
        await replies.send(interaction, "I hold nothing about you in this server.")
    for number, content in enumerate(files, start=1):
        part = f" Part {number} of {len(files)}." if len(files) > 1 else ""
        await replies.send(
            interaction,
            f"Here is what I hold about you in this server, one JSON record a line.{part}",
            file=discord.File(io.BytesIO(content), f"likeme-export-{number}.jsonl"),
        )


def _hosts(member: Member) -> list[str]:
    prefix = host_purpose("")
    return [name.removeprefix(prefix) for name in member.consents if name.startswith(prefix)]
