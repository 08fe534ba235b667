"""Asking a member before their text goes to an LLM endpoint."""

from bot import replies
from bot.controls import PRIMARY, Action, controls
from bot.replies import Interaction, card
from engine.store import Giver, Member, Store, host_purpose
from engine.store.drafts import Draft


def has_agreed(member: Member, host: str) -> bool:
    """What the operator stated on the command line does not count on Discord."""
    return member.consents.get(host_purpose(host)) == Giver.MEMBER


def host_tag(store: Store, host: str) -> str:
    """Ties a button to the host that it names. The name itself may not fit a custom id."""
    return store.cipher.digest("host", host).hex()


async def ask_about_host(interaction: Interaction, draft: Draft, host: str, in_place: bool) -> None:
    argument = f"{draft.id}:{host_tag(interaction.client.engine.store, host)}"
    await (replies.replace if in_place else replies.send)(
        interaction,
        embed=card(
            "Send your writing to an AI service?",
            f"The `ticl` method sends your drafts, and some of your stored messages and edits as "
            f"examples, to `{host}`. What happens to them there is up to that service, and "
            "`/style forget` cannot reach it.\n\nI ask again if the service changes, and you can "
            "take this back in `/style privacy`.",
        ),
        view=controls(
            Action.AGREE_TO_HOST.button(f"Send to {host}", draft.member, argument, style=PRIMARY),
            Action.STAY_LOCAL.button("Use the local model", draft.member, draft.id),
        ),
    )
