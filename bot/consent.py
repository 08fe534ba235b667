"""What members are told before they join."""

from asyncio import to_thread

from bot import replies
from bot.access import require_access
from bot.controls import PRIMARY, Action, controls
from bot.replies import Interaction, card, who
from engine.store import Member


def explanation(interaction: Interaction) -> dict[str, str]:
    """The fields of a card."""
    bot = interaction.client
    stored = (
        "Your messages and forum titles in the channels that this server lets me learn from, past "
        "and future, but no private threads or direct messages."
        if bot.intents.message_content
        else "I cannot read channels at the moment. If that is switched on, your messages in the "
        "channels that this server lets me learn from, past and future."
    )
    elsewhere = (
        f"If you pick the `ticl` method, I ask first before sending anything to `{host}`."
        if (host := bot.engine.settings.llm_host)
        else "If an outside AI service is ever added, I ask you before sending it anything."
    )
    training = (
        f" For that training it is sent to the cluster `{bot.engine.settings.ray_name}`."
        if bot.engine.settings.ray_address
        else ""
    )
    return {
        "What is stored": f"{stored} Also samples that you teach me, your writing in files that my "
        "operator imports, your drafts for a day, and any rewrite or title that you edit or "
        "pick, with its draft. Nothing is stored until you join.",
        "Who can read it": f"You, and {bot.operator}, who runs me and holds the key that it is "
        "encrypted with. Other members cannot see it or write as you, and other servers never "
        "use it.",
        "Where it goes": "It is kept on the computer that I run on. Writing that you give my "
        "operator outside Discord may also train this server's model, as may the rest if Discord "
        f"permits it.{training} {elsewhere}",
        "Changing your mind": "`/style pause` stops the learning, `/style export` gives you a "
        "copy, and `/style forget` erases it all.",
    }


async def invite_to_join(
    interaction: Interaction, draft_id: str = "", *, in_place: bool = True
) -> None:
    _, member = who(interaction)
    introduction = (
        "I rewrite drafts the way you would have written them. First I need to learn how."
    )
    if draft_id:
        introduction += " Join, and your rewrite follows."
    await (replies.replace if in_place else replies.send)(
        interaction,
        embed=card("Before we start", introduction, explanation(interaction)),
        view=controls(
            Action.JOIN.button("Join", member, draft_id, style=PRIMARY),
            Action.DISMISS.button("Not now", member),
        ),
    )


async def joined_member(interaction: Interaction) -> Member | None:
    """The member asking. Anyone else is invited to join, and the command stops there."""
    await replies.acknowledge(interaction)
    member = await to_thread(interaction.client.engine.store.members.current, *who(interaction))
    if member is None:
        await require_access(interaction)
        await invite_to_join(interaction)
    return member
