"""The Post button. A bot skips slowmode and timeouts, so the member's rights are checked here."""

import discord

from bot import replies
from bot.access import require_access
from bot.markup import MESSAGE_LIMIT, split
from bot.replies import NETWORK_ERRORS, Interaction
from bot.rewrites.buttons import pressed_draft, shown
from bot.sync.channels import can_speak
from engine.errors import LikemeError

COPY_INSTEAD = "Copy the rewrite and send it yourself."


async def post(interaction: Interaction, draft_id: str) -> None:
    draft = await pressed_draft(interaction, draft_id)
    if not (await require_access(interaction)).post_button:
        raise LikemeError(f"Posting has been switched off in this server. {COPY_INSTEAD}")
    channel = interaction.channel
    assert isinstance(channel, discord.abc.Messageable)
    if obstacle := _obstacle(interaction):
        raise LikemeError(obstacle)
    label = f"-# From {interaction.user.mention}, restyled by likeme\n"
    with interaction.client.queue.place(draft.member):
        try:
            for number, part in enumerate(split(shown(draft).text, MESSAGE_LIMIT - len(label))):
                await channel.send(
                    label + part,
                    suppress_embeds=not interaction.permissions.embed_links,
                    nonce=f"{draft.id}-{number}",  # Discord drops the repeat of a double click
                )
        except (discord.HTTPException, *NETWORK_ERRORS) as error:
            raise LikemeError(f"Discord did not accept the message. {COPY_INSTEAD}") from error
    await replies.replace(interaction, "Posted.")


def _obstacle(interaction: Interaction) -> str | None:
    channel, user, rights = interaction.channel, interaction.user, interaction.permissions
    is_thread = isinstance(channel, discord.Thread)
    silenced = isinstance(user, discord.Member) and (user.is_timed_out() or user.pending)
    locked = isinstance(channel, discord.Thread) and channel.locked and not rights.manage_threads
    if silenced or locked or not can_speak(rights, is_thread):
        return "You cannot send messages here at the moment, so I cannot post one for you."
    if getattr(channel, "slowmode_delay", 0) and not rights.bypass_slowmode:
        return f"Slowmode is on here, and a message from me would skip it. {COPY_INSTEAD}"
    if not can_speak(interaction.app_permissions, is_thread):
        return f"I am not allowed to send messages here. {COPY_INSTEAD}"
    return None
