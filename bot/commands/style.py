"""The `/style` group, and the card that shows a member their profile."""

from asyncio import to_thread

import discord
from discord import app_commands

from bot import replies
from bot.commands import leaving, privacy, teaching
from bot.consent import invite_to_join, joined_member
from bot.markup import excerpt, listing, plain
from bot.replies import Interaction, card
from engine.store import LIVE, Member
from engine.store.avoided import AvoidedWords
from engine.store.readings import Readings
from engine.style.profiles import MIN_TEXTS, TooFewTexts
from engine.text.english import counted

TYPICAL_MESSAGES = 3


@app_commands.command()
async def show(interaction: Interaction) -> None:
    """See what I have learned about how you write"""
    member = await joined_member(interaction)
    if member is None:
        return
    await replies.send(interaction, embed=await to_thread(_profile_card, interaction, member))
    if LIVE not in member.consents:
        await invite_to_join(interaction, in_place=False)


def _profile_card(interaction: Interaction, member: Member) -> discord.Embed:
    bot, owner = interaction.client, (member.guild, member.member)
    held = bot.engine.store.texts.count(*owner)
    known = f"I hold {counted(held, 'message')} of yours"
    fields = {}
    try:
        profile = bot.engine.profiles.get(*owner)
    except TooFewTexts:
        known += f", and need {MIN_TEXTS} different ones. Add some with `/style teach`."
    else:
        known += "." if profile.count == held else f", and use {profile.count:,} different ones."
        habits = listing(f"- {plain(habit)}" for habit in profile.habits.describe())
        fields["Habits"] = habits or "None that stand out yet."
        typical = profile.typical(TYPICAL_MESSAGES)
        fields["Typical of you"] = listing(f"- {excerpt(text)}" for text in typical)
    if avoided := AvoidedWords(bot.engine.store).of(*owner):
        fields["Never used"] = listing(map(plain, sorted(avoided)), ", ")
    return card("How you write", f"{known}\n{_learning(interaction, member)}", fields)


def _learning(interaction: Interaction, member: Member) -> str:
    bot = interaction.client
    if LIVE not in member.consents or not bot.intents.message_content:
        return "I am not reading your messages in this server."
    if member.paused:
        return "Learning is paused. `/style resume` starts it again."
    reading = Readings(bot.engine.store).joining(member.guild, member.member)
    if reading and not reading.finished:
        return "I am still reading your history."
    return "I keep learning as you chat."


group = app_commands.Group(name="style", description="Your writing style, and your data")
group.add_command(show)
group.add_command(teaching.teach)
group.add_command(teaching.avoid)
group.add_command(leaving.pause)
group.add_command(leaving.resume)
group.add_command(privacy.export)
group.add_command(leaving.forget)
group.add_command(privacy.privacy)
