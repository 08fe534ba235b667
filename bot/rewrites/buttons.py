"""The buttons under a rewrite."""

from asyncio import to_thread
from typing import get_args

from bot import replies
from bot.access import require_access
from bot.controls import Action, form_text, menu_choice, open_form
from bot.markup import marked_changes
from bot.replies import Interaction, card, who
from bot.rewrites.answer import answer
from bot.rewrites.display import display
from bot.rewrites.hosts import host_tag
from engine.errors import LikemeError
from engine.headline.manner import MAX_TITLE_CHARACTERS
from engine.rewrite.request import MAX_DRAFT_CHARACTERS, Rewrite, Strength
from engine.store import Giver, host_purpose
from engine.store.drafts import Draft

STRENGTHS: tuple[Strength, ...] = get_args(Strength)
WORDINGS_REMEMBERED = 10
DESCRIPTION_LIMIT = 4096


async def pressed_draft(interaction: Interaction, draft_id: str) -> Draft:
    await replies.acknowledge(interaction)
    return await to_thread(interaction.client.desk.require, *who(interaction), draft_id)


def shown(draft: Draft) -> Rewrite:
    assert draft.rewrite, "these buttons stand only under a rewrite"
    return draft.rewrite


async def answer_kept(interaction: Interaction, draft_id: str) -> None:
    await answer(interaction, await pressed_draft(interaction, draft_id))


async def another(interaction: Interaction, draft_id: str) -> None:
    draft = await pressed_draft(interaction, draft_id)
    seen = (*draft.seen, shown(draft).text)[-WORDINGS_REMEMBERED:]
    await answer(interaction, draft.successor(attempt=draft.attempt + 1, seen=seen))


async def lighter(interaction: Interaction, draft_id: str) -> None:
    await _change_strength(interaction, draft_id, -1)


async def stronger(interaction: Interaction, draft_id: str) -> None:
    await _change_strength(interaction, draft_id, +1)


async def stay_local(interaction: Interaction, draft_id: str) -> None:
    await answer(interaction, (await pressed_draft(interaction, draft_id)).successor(method="rag"))


async def agree_to_host(interaction: Interaction, argument: str) -> None:
    draft_id, _, tag = argument.partition(":")
    draft = await pressed_draft(interaction, draft_id)
    bot = interaction.client
    store, host = bot.engine.store, bot.engine.settings.llm_host
    # If the host has changed since the question was put, `answer` asks about the new one.
    if host and tag == host_tag(store, host):
        await bot.write(store.members.join, *who(interaction), [host_purpose(host)], Giver.MEMBER)
    await answer(interaction, draft)


async def choose(interaction: Interaction, draft_id: str) -> None:
    draft = await pressed_draft(interaction, draft_id)
    settings = await require_access(interaction)
    bot, rewrite = interaction.client, shown(draft)
    others = list(rewrite.alternatives)
    chosen = others.pop(int(menu_choice(interaction)))
    await bot.write(bot.desk.prefer, draft, "choice", chosen)
    swapped = draft.successor(rewrite=Rewrite(chosen, (rewrite.text, *others), rewrite.notices))
    await display(interaction, await bot.write(bot.desk.keep, swapped), settings)


async def keep_title(interaction: Interaction, draft_id: str) -> None:
    draft, bot = await pressed_draft(interaction, draft_id), interaction.client
    await require_access(interaction)
    if not await bot.write(bot.desk.prefer, draft, "choice", shown(draft).text):
        raise LikemeError("Not saved, because it began as someone else's message.")
    await replies.send(interaction, "Saved with its post, as an example of how you title things.")


async def edit(interaction: Interaction, draft_id: str) -> None:
    draft = await to_thread(interaction.client.desk.require, *who(interaction), draft_id)
    await open_form(
        interaction,
        Action.SUBMIT_EDIT,
        draft_id,
        title="Edit the title" if draft.task == "headline" else "Edit the rewrite",
        label="How would you put it?",
        hint="It is not stored." if draft.foreign else "I store your version and learn from it.",
        default=shown(draft).text,
        longest=MAX_TITLE_CHARACTERS if draft.task == "headline" else MAX_DRAFT_CHARACTERS,
    )


async def submit_edit(interaction: Interaction, draft_id: str) -> None:
    draft = await pressed_draft(interaction, draft_id)
    settings = await require_access(interaction)
    bot, edited = interaction.client, form_text(interaction).strip()
    if draft.task == "headline":
        edited = " ".join(edited.split())
    if not edited:
        raise LikemeError("Your edit is empty, so I kept the rewrite as it was.")
    if edited.split() == shown(draft).text.split():
        notice = "No words changed, so there was nothing to learn."
    elif await bot.write(bot.desk.prefer, draft, "edit", edited):
        notice = "Saved. Your edit now counts as a sample of how you write."
    else:
        notice = "Not saved, because it began as someone else's message."
    result = draft.successor(rewrite=Rewrite(edited, notices=(notice,)))
    await display(interaction, await bot.write(bot.desk.keep, result), settings)


async def changes(interaction: Interaction, draft_id: str) -> None:
    draft = await pressed_draft(interaction, draft_id)
    if draft.text.split() == shown(draft).text.split():
        await replies.send(interaction, "No words changed.")
        return
    pages = [""]
    for run in marked_changes(draft.text, shown(draft).text):
        if len(pages[-1]) + len(run) >= DESCRIPTION_LIMIT:
            pages.append("")
        pages[-1] += f"{run} "
    for page in pages:
        embed = card("What changed", page.strip())
        embed.set_footer(text="Struck through: taken out. Bold: brought in.")
        await replies.send(interaction, embed=embed)


async def _change_strength(interaction: Interaction, draft_id: str, step: int) -> None:
    draft = await pressed_draft(interaction, draft_id)
    place = min(max(STRENGTHS.index(draft.strength) + step, 0), len(STRENGTHS) - 1)
    await answer(interaction, draft.successor(strength=STRENGTHS[place], seen=()))
