"""`@bot paraphrase like me: …`. Only an interaction can be answered privately, hence the button."""

import logging
import re

import discord

from bot import replies
from bot.controls import PRIMARY, Action, controls
from bot.replies import Interaction, who
from bot.rewrite_queue import RateLimit
from bot.rewrites.answer import answer
from bot.sync.channels import can_speak
from engine.errors import LikemeError
from engine.store.drafts import Draft

REPLIES_A_MINUTE = 4
_REQUEST = re.compile(
    r"[\s,:]*(?:please\s+)?(?:paraphrase|rephrase|restyle|rewrite)\s+(?:this\s+)?like\s+me\b"
    r"\s*[:,]?\s*(?P<draft>.*)",
    re.IGNORECASE | re.DOTALL,
)
HELP = "Write `paraphrase like me:` and your draft after my name, or use `/restyle` in private."

log = logging.getLogger(__name__)


def addressed_text(message: discord.Message) -> str | None:
    """What follows the bot's name, if the message starts with that."""
    if not message.guild or not message.content.startswith("<@"):
        return None
    me, role = message.guild.me, message.guild.self_role
    # The bot's role has its name, and members pick either from the list.
    names = [f"<@{me.id}>", f"<@!{me.id}>", *([role.mention] if role else [])]
    name = next((name for name in names if message.content.startswith(name)), None)
    return name and message.content.removeprefix(name)


async def offer_button(message: discord.Message, rate_limit: RateLimit) -> None:
    assert message.guild
    author = str(message.author.id)
    rights = message.channel.permissions_for(message.guild.me)
    can_reply = can_speak(rights, isinstance(message.channel, discord.Thread))
    if not (can_reply and rights.read_message_history) or rate_limit.seconds_to_wait(author):
        return
    button = Action.MENTION.button("Show my rewrite", author, str(message.id), style=PRIMARY)
    try:
        if _draft_in(message):
            await message.reply("Only you will see the rewrite.", view=controls(button))
        else:
            await message.reply(HELP)
    except discord.HTTPException as error:
        log.warning("Could not reply in channel %d: HTTP %d.", message.channel.id, error.status)


async def open_privately(interaction: Interaction, message_id: str) -> None:
    """Reads the message again, so that nothing of it had to be stored."""
    await replies.acknowledge(interaction)
    assert isinstance(interaction.channel, discord.abc.Messageable)
    try:
        text = _draft_in(await interaction.channel.fetch_message(int(message_id)))
    except discord.NotFound, discord.Forbidden:
        text = ""
    if not text:
        raise LikemeError("I can no longer read your request. Give the draft to `/restyle`.")
    guild, member = who(interaction)
    await answer(interaction, Draft(guild=guild, member=member, text=text))


def _draft_in(message: discord.Message) -> str:
    request = _REQUEST.match(addressed_text(message) or "")
    return request["draft"].strip() if request else ""
