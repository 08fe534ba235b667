"""A rewrite as the member sees it: the text alone, with notices and buttons beside it."""

import io

import discord
from discord.ui import Item, Select, View

from bot import replies
from bot.controls import PRIMARY, Action, controls
from bot.markup import listing, plain, shorten, split
from bot.replies import Interaction, card
from engine.rewrite.request import MAX_DRAFT_CHARACTERS, Rewrite
from engine.store.drafts import Draft
from engine.store.servers import ServerSettings

OPTION_LIMIT = 100


def own_words(rewrite: Rewrite) -> set[str]:
    """Everything that the member may copy from this rewrite and its alternatives."""
    wordings = (rewrite.text, *rewrite.alternatives)
    return {text for wording in wordings for text in (wording, *split(wording))}


async def display(
    interaction: Interaction, draft: Draft, settings: ServerSettings, *, in_place: bool = True
) -> None:
    assert draft.rewrite
    *earlier, last = parts = split(draft.rewrite.text)
    notices, file = list(draft.rewrite.notices), None
    if earlier:
        notices.append(
            f"Too long for one message, so it came in {len(parts)} parts. The file has it whole."
        )
        file = discord.File(io.BytesIO(draft.rewrite.text.encode()), "rewrite.txt")
    is_title = draft.task == "headline"
    if is_title:
        notices[:0] = [f"Or: {title}" for title in draft.rewrite.alternatives]
    # One part of an earlier long rewrite cannot be swapped without garbling it.
    if interaction.message and interaction.message.attachments:
        in_place = False
    deliver = replies.replace if in_place else replies.send
    for part in earlier:
        await deliver(interaction, part)
        deliver = replies.send
    await deliver(
        interaction,
        plain(last) if is_title else last,
        embed=card(None, listing(map(plain, notices))) if notices else None,
        view=_controls(draft, draft.rewrite, settings),
        file=file,
    )


def _controls(draft: Draft, rewrite: Rewrite, settings: ServerSettings) -> View:
    target = (draft.member, draft.id)
    edit = Action.EDIT.button("Edit", *target, disabled=len(rewrite.text) > MAX_DRAFT_CHARACTERS)
    items: list[Item] = [Action.ANOTHER.button("Another", *target)]
    if draft.task == "headline":
        items += [edit, Action.KEEP.button("Keep this one", *target, disabled=draft.foreign)]
    else:
        items += [
            Action.LIGHTER.button("Lighter", *target, disabled=draft.strength == "light"),
            Action.STRONGER.button("Stronger", *target, disabled=draft.strength == "strong"),
            edit,
            Action.CHANGES.button("What changed", *target),
        ]
    if rewrite.alternatives:
        options = [
            discord.SelectOption(label=_difference(wording, rewrite.text), value=str(place))
            for place, wording in enumerate(rewrite.alternatives)
        ]
        custom_id = Action.CHOOSE.custom_id(*target)
        items.append(Select(custom_id=custom_id, placeholder="Other wordings", options=options))
    if settings.post_button and draft.task == "restyle":
        items.append(Action.POST.button("Post", *target, style=PRIMARY))
    return controls(*items)


def _difference(wording: str, shown: str) -> str:
    """A long wording from where it departs, or every option would read the same."""
    words = wording.split()
    pairs = enumerate(zip(words, shown.split(), strict=False))
    start = next((place for place, (one, other) in pairs if one != other), 0)
    if len(wording) > OPTION_LIMIT and start:
        wording = f"…{' '.join(words[start:])}"
    return shorten(wording, OPTION_LIMIT)
