"""Which function answers each button, menu and form."""

from collections.abc import Awaitable, Callable

from bot import joining, replies
from bot.commands import headline, leaving, privacy, restyle, teaching
from bot.controls import ANYONE, Action, pressed
from bot.errors import report
from bot.missed import tell_what_was_missed
from bot.replies import Interaction
from bot.rewrites import buttons, mention, post
from engine.errors import LikemeError


async def dismiss(interaction: Interaction, _: str) -> None:
    await replies.replace(interaction, "All right. Nothing was changed.")


HANDLERS: dict[str, Callable[[Interaction, str], Awaitable[None]]] = {
    Action.JOIN: joining.join,
    Action.DISMISS: dismiss,
    Action.SUBMIT_DRAFT: restyle.submit_draft,
    Action.SUBMIT_POST: headline.submit_post,
    Action.MENTION: mention.open_privately,
    Action.ANSWER: buttons.answer_kept,
    Action.ANOTHER: buttons.another,
    Action.LIGHTER: buttons.lighter,
    Action.STRONGER: buttons.stronger,
    Action.CHOOSE: buttons.choose,
    Action.KEEP: buttons.keep_title,
    Action.EDIT: buttons.edit,
    Action.SUBMIT_EDIT: buttons.submit_edit,
    Action.CHANGES: buttons.changes,
    Action.POST: post.post,
    Action.AGREE_TO_HOST: buttons.agree_to_host,
    Action.STAY_LOCAL: buttons.stay_local,
    Action.WITHDRAW_HOSTS: privacy.withdraw_hosts,
    Action.TEACH: teaching.open_samples_form,
    Action.SUBMIT_SAMPLES: teaching.submit_samples,
    Action.FORGET_HERE: leaving.forget_here,
    Action.FORGET_EVERYWHERE: leaving.forget_everywhere,
}


async def route(interaction: Interaction) -> None:
    action, owner, argument = pressed(interaction)
    try:
        if action not in HANDLERS:
            raise LikemeError("That button is out of date. Run the command again.")
        if owner not in (ANYONE, str(interaction.user.id)):
            raise LikemeError("That button is someone else's. Use `/restyle` for your own draft.")
        await HANDLERS[action](interaction, argument)
    except Exception as error:  # noqa: BLE001 (the member must hear of every failure)
        await report(interaction, error)
    else:
        await tell_what_was_missed(interaction)
