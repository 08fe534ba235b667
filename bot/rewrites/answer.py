"""From a draft to the member's screen: the one path that every kind of request takes."""

from asyncio import create_task, to_thread, wait

from bot import replies
from bot.access import require_access
from bot.consent import invite_to_join
from bot.controls import PRIMARY, Action, controls
from bot.replies import Interaction, UnreachableError
from bot.rewrite_queue import BusyError
from bot.rewrites.display import display, own_words
from bot.rewrites.hosts import ask_about_host, has_agreed
from engine.app import Engine
from engine.errors import LikemeError
from engine.rewrite.request import Request, Rewrite
from engine.store import LIVE, Member
from engine.store.avoided import AvoidedWords
from engine.store.drafts import Draft
from engine.store.servers import ServerSettings
from engine.style.profiles import MIN_TEXTS, TooFewTexts

ALTERNATIVES = 2
# Discord wants its acknowledgement within 3 s, however busy the database is.
KEEPING_SECONDS = 0.5


async def answer(interaction: Interaction, draft: Draft, *, in_place: bool = True) -> None:
    """`in_place` puts the rewrite where the placeholder or the pressed message is."""
    bot = interaction.client
    _request(draft)  # an empty or overlong draft is refused before it is kept
    with bot.attend(draft.guild, draft.member):
        admitting = create_task(_admit(interaction, draft))
        await wait([admitting], timeout=KEEPING_SECONDS)
        try:
            await replies.acknowledge(interaction)
        finally:
            settings = await admitting
        member = await to_thread(bot.engine.store.members.current, draft.guild, draft.member)
        host = bot.engine.settings.llm_host
        if member is None:
            await invite_to_join(interaction, (await _settle(interaction, draft)).id)
            return
        if draft.method == "ticl" and host and not has_agreed(member, host):
            await ask_about_host(interaction, await _settle(interaction, draft), host, in_place)
            return

        draft = draft.updated(generation=member.generation, waiting=True)
        try:
            if draft.rewrite is None:
                draft = await _rewritten(interaction, draft, in_place)
            await display(interaction, draft, settings, in_place=in_place)
        except UnreachableError:
            await bot.write(bot.desk.keep, draft)
            raise
        except LikemeError as error:
            await _refuse(interaction, await _settle(interaction, draft), member, error)
        else:
            await _settle(interaction, draft)


async def _admit(interaction: Interaction, draft: Draft) -> ServerSettings:
    """Kept before it is acknowledged, so that a crash loses nothing that the bot has taken on."""
    bot, settings = interaction.client, await require_access(interaction)
    await bot.write(bot.desk.keep, draft.updated(waiting=True))
    return settings


async def _rewritten(interaction: Interaction, draft: Draft, in_place: bool) -> Draft:
    bot = interaction.client
    async for _ in bot.history.follow(draft.guild, draft.member):
        if await to_thread(_knows_enough, bot.engine, draft):
            break
        if in_place and interaction.extras.get("thinking"):
            await replies.replace(
                interaction, "Your rewrite follows once I have read a little more…"
            )
    with bot.queue.place(draft.member):
        avoid = await to_thread(AvoidedWords(bot.engine.store).of, draft.guild, draft.member)
        rewrite = _unseen_first(await bot.queue.restyle(_request(draft, avoid)), draft.seen)
        draft = draft.updated(rewrite=rewrite)
        return await bot.write(bot.desk.keep, draft, own_words(rewrite))


def _request(draft: Draft, avoid: frozenset[str] = frozenset()) -> Request:
    return Request(
        *(draft.guild, draft.member, draft.text, draft.strength, draft.method, draft.attempt),
        alternatives=ALTERNATIVES,
        avoid=avoid,
        local_only=draft.foreign,
        task=draft.task,
    )


def _knows_enough(engine: Engine, draft: Draft) -> bool:
    try:
        engine.profiles.get(draft.guild, draft.member)
    except TooFewTexts:
        return False
    return True


def _unseen_first(rewrite: Rewrite, seen: tuple[str, ...]) -> Rewrite:
    best, *others = sorted((rewrite.text, *rewrite.alternatives), key=seen.__contains__)
    notices = rewrite.notices
    if best in seen:
        notices += ("I found no other wording that keeps the meaning. Edit lets you change it.",)
    return Rewrite(best, tuple(others), notices)


async def _settle(interaction: Interaction, draft: Draft) -> Draft:
    """Keep the draft for the buttons, with no answer owed for it."""
    bot = interaction.client
    return await bot.write(bot.desk.keep, draft.updated(waiting=False))


async def _refuse(interaction: Interaction, draft: Draft, member: Member, why: LikemeError) -> None:
    """Says why, with a way on that needs no retyping."""
    message = str(why)
    buttons = [Action.ANSWER.button("Try again", draft.member, draft.id)]
    if isinstance(why, TooFewTexts):
        message = (
            f"I need at least {MIN_TEXTS} different messages of yours to go on. Paste some that "
            "you have written, and your rewrite follows."
        )
        buttons.insert(0, Action.TEACH.button("Teach me", draft.member, draft.id, style=PRIMARY))
        if LIVE not in member.consents:
            message += " Or run `/style show` and join, so that I can read your messages here."
    elif draft.method == "ticl" and not isinstance(why, BusyError):
        buttons.append(Action.STAY_LOCAL.button("Use the local model", draft.member, draft.id))
    await replies.send(interaction, message, view=controls(*buttons))
