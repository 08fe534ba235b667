"""Who may use the bot in a server. Leaving, and seeing one's data, are open to everyone."""

from asyncio import to_thread

import discord

from bot.replies import Interaction, who
from engine.errors import LikemeError
from engine.store.servers import Servers, ServerSettings


async def require_access(interaction: Interaction) -> ServerSettings:
    guild, _ = who(interaction)
    settings = await to_thread(Servers(interaction.client.engine.store).settings, guild)
    user = interaction.user
    held = {str(role.id) for role in user.roles} if isinstance(user, discord.Member) else set()
    if settings.roles and not settings.roles & held and not interaction.permissions.manage_guild:
        raise LikemeError(
            f"In this server I work only for members with {role_list(settings, ' or ')}. "
            "Ask a moderator if you would like to use me."
        )
    return settings


def role_list(settings: ServerSettings, separator: str) -> str:
    return separator.join(f"<@&{role}>" for role in sorted(settings.roles))
