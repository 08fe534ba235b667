"""`/style pause`, `/style resume` and `/style forget`."""

from asyncio import to_thread

from discord import app_commands

from bot import replies
from bot.consent import invite_to_join, joined_member
from bot.controls import DANGER, Action, controls
from bot.replies import Interaction, card, who
from engine.store import LIVE
from engine.store.pauses import Pauses
from engine.store.readings import Readings
from engine.text.english import counted


@app_commands.command()
async def pause(interaction: Interaction) -> None:
    """Stop learning from your new messages. You can still restyle"""
    bot = interaction.client
    await replies.acknowledge(interaction)
    member = await to_thread(bot.engine.store.members.current, *who(interaction))
    if member is None or LIVE not in member.consents:
        await replies.send(interaction, "I am not reading your messages, so nothing needs pausing.")
        return
    await bot.write(Pauses(bot.engine.store).set, *who(interaction), True, interaction.id)
    await replies.send(
        interaction,
        "Paused. I will not learn from what you write from now until `/style resume`. What I "
        "have stays, and you can still use `/restyle`.",
    )


@app_commands.command()
async def resume(interaction: Interaction) -> None:
    """Learn from your new messages again"""
    member = await joined_member(interaction)
    if member and LIVE not in member.consents:
        await invite_to_join(interaction)
    elif member:
        bot = interaction.client
        await bot.write(Pauses(bot.engine.store).set, *who(interaction), False, interaction.id)
        # A pause in the middle of their first reading left the rest of it unstored.
        await bot.write(Readings(bot.engine.store).start_catching_up, *who(interaction))
        bot.history.resume(int(member.guild))
        await replies.send(interaction, "I am learning from your new messages again.")


@app_commands.command()
async def forget(interaction: Interaction) -> None:
    """Erase everything that I hold about you, in this server or in all"""
    _, member = who(interaction)
    await replies.send(
        interaction,
        embed=card(
            "Erase your data?",
            "This erases my copies of your messages, your samples, edits and drafts, and all "
            "that I learned from them. It cannot be undone, so use `/style export` first if you "
            "want a copy. Your messages on Discord are not touched.",
        ),
        view=controls(
            Action.FORGET_HERE.button("Forget me in this server", member, style=DANGER),
            Action.FORGET_EVERYWHERE.button("Forget me in all servers", member, style=DANGER),
            Action.DISMISS.button("Cancel", member),
        ),
    )


async def forget_here(interaction: Interaction, _: str) -> None:
    await replies.replace(interaction, "Erasing…")
    texts = await to_thread(interaction.client.engine.store.erasure.forget, *who(interaction))
    await _confirm(interaction, texts, "in this server")


async def forget_everywhere(interaction: Interaction, _: str) -> None:
    await replies.replace(interaction, "Erasing…")
    erasure = interaction.client.engine.store.erasure
    texts = await to_thread(erasure.forget_everywhere, str(interaction.user.id))
    await _confirm(interaction, texts, "in every server")


async def _confirm(interaction: Interaction, texts: int, where: str) -> None:
    await interaction.client.write(interaction.client.desk.tidy)
    await replies.replace(
        interaction,
        f"You are forgotten {where}: {counted(texts, 'message')} and everything else of yours "
        "are erased. Only a coded marker stays, so that no import can bring them back. You can "
        "join again with `/restyle`.",
    )
