"""`/likeme`: settings, for those who can manage the server."""

from asyncio import to_thread
from collections.abc import Callable
from typing import Literal

import discord
from discord import app_commands

from bot import replies
from bot.access import role_list
from bot.consent import explanation
from bot.controls import ANYONE, PRIMARY, Action, controls
from bot.markup import FIELD_LIMIT, channel_list
from bot.replies import Interaction, card, reaching, who
from engine.errors import LikemeError
from engine.store.servers import Servers, ServerSettings
from engine.text.english import counted

MOST_ROLES = 25


class ManagersOnly(app_commands.Group):
    async def interaction_check(self, interaction: discord.Interaction) -> bool:
        # A server's integration settings can show these commands to anyone.
        if not interaction.permissions.manage_guild:
            raise app_commands.CheckFailure("`/likeme` needs the Manage Server permission.")
        return True


group = ManagersOnly(
    name="likeme",
    description="Settings for this server",
    default_permissions=discord.Permissions(manage_guild=True),
)


@group.command(name="settings")
async def show_settings(interaction: Interaction) -> None:
    """See where I learn from and who may use me"""
    await _change(interaction, lambda _: None)


@group.command(name="channel")
@app_commands.describe(
    channel="A channel or forum. Its public threads go with it",
    learn="With no, the messages stored from it are removed",
)
async def set_channel(
    interaction: Interaction,
    channel: discord.TextChannel | discord.ForumChannel,
    learn: Literal["yes", "no", "default"],
) -> None:
    """Choose whether I learn from one channel"""

    def change(settings: ServerSettings) -> None:
        settings.channels.pop(str(channel.id), None)
        if learn != "default":
            settings.channels[str(channel.id)] = learn == "yes"
        if learn == "no":  # also what was imported, if it was never on the list
            interaction.client.engine.store.texts.remove_channel(
                str(channel.guild.id), str(channel.id)
            )

    await _change(interaction, change)


@group.command(name="open-channels")
@app_commands.describe(learn="If false, only channels that you add count; other texts are removed")
async def set_open_channels(interaction: Interaction, learn: bool) -> None:
    """Choose whether I learn by default from every channel that everyone can read"""
    await _change(interaction, lambda settings: setattr(settings, "open_channels", learn))


@group.command(name="role")
@app_commands.describe(
    role="Choose @everyone to lift all limits", allowed="Whether members with this role may use me"
)
async def set_role(interaction: Interaction, role: discord.Role, allowed: bool = True) -> None:
    """Limit me to members with certain roles"""

    def change(settings: ServerSettings) -> None:
        if allowed and role.is_default():
            settings.roles.clear()
        elif allowed:
            settings.roles.add(str(role.id))
        elif str(role.id) in settings.roles:
            settings.roles.remove(str(role.id))
        else:
            raise LikemeError(
                "That role is not on the list. To keep some members out, allow the roles that "
                "should be in."
            )
        if len(settings.roles) > MOST_ROLES:
            raise LikemeError(f"The list holds {MOST_ROLES} roles at most. Take one off first.")

    await _change(interaction, change)


@group.command(name="post-button")
@app_commands.describe(enabled="AutoMod may not check what I post for a member")
async def set_post_button(interaction: Interaction, enabled: bool) -> None:
    """Choose whether members can have me post a rewrite, labelled as theirs"""
    await _change(interaction, lambda settings: setattr(settings, "post_button", enabled))


@group.command()
async def announce(interaction: Interaction) -> None:
    """Post a notice here that explains me, with a Join button"""
    embed = card(
        "Get your drafts back in your own voice",
        "Give `/restyle` a stiff draft and get it back, privately, the way you would have "
        "written it. `/headline` titles a post. It is optional: I learn only from members who "
        "join.",
        explanation(interaction),
    )
    with reaching(interaction):
        await interaction.response.send_message(
            embed=embed, view=controls(Action.JOIN.button("Join", ANYONE, style=PRIMARY))
        )


async def _change(interaction: Interaction, change: Callable[[ServerSettings], None]) -> None:
    await replies.acknowledge(interaction)
    bot = interaction.client
    guild, _ = who(interaction)

    def save() -> None:
        with Servers(bot.engine.store).changing(guild) as settings:
            change(settings)

    await bot.write(save)
    if interaction.guild:
        await bot.servers.refresh(interaction.guild)
    await replies.send(interaction, embed=await to_thread(_settings_card, interaction, guild))


def _settings_card(interaction: Interaction, guild: str) -> discord.Embed:
    bot = interaction.client
    servers = Servers(bot.engine.store)
    settings, learned = servers.settings(guild), servers.learned_channels(guild)
    default = (
        "By default: channels that everyone can read, unless age-restricted."
        if settings.open_channels
        else "Only channels that you add."
    )
    fields = {
        "Learning from": f"{channel_list(learned) or 'No channels.'}\n{default} "
        "Change with `/likeme channel` and `/likeme open-channels`.",
        "Excluded": channel_list(name for name, learn in settings.channels.items() if not learn),
        "I need View Channel and Read Message History in": channel_list(
            name for name, readable in learned.items() if not readable
        ),
        "Who may use me": f"{role_list(settings, ', ') or 'Everyone'}. Change with `/likeme role`.",
        "Post button": f"{'On' if settings.post_button else 'Off'}. "
        "Change with `/likeme post-button`.",
    }
    if not bot.intents.message_content:
        fields["I cannot read messages"] = (
            f"The Message Content intent is off. {bot.operator} can switch it on."
        )
    joined = counted(len(bot.engine.store.members.list(guild)), "member")
    return card(
        "Settings",
        f"{joined} joined so far. Invite others with `/likeme announce`.",
        {name: value[:FIELD_LIMIT] for name, value in fields.items() if value},
    )
