"""Joining, and reading the history of someone who has."""

import discord
import pytest

from bot.sync import history, reader
from engine.store import FILES, LIVE, Giver, Origin
from tests.bot.scene import buttons, fields, said
from tests.discord_stand_in.samples import CHAT, DRAFT, chatter
from tests.discord_stand_in.search import SEARCH, answer_next_with, no_hits, not_indexed

SECRET = "the vault password is marzipan"
by_search_and_by_paging = pytest.mark.parametrize("search", [True, False], ids=["search", "paging"])


@pytest.fixture(autouse=True)
def no_waits(monkeypatch):
    """simcord stops its clock while a member is waiting. test_process.py has the real waits."""
    monkeypatch.setattr(history, "FIRST_RETRY_SECONDS", 0)


async def test_first_use_explains_then_joins_and_answers_the_request(scene):
    scene.wrote(scene.ana, scene.general, *CHAT)
    invitation = (await scene.restyle(scene.ana)).response
    assert list(fields(invitation))[:3] == ["What is stored", "Who can read it", "Where it goes"]
    assert invitation.ephemeral

    (rewrite,) = (await scene.ana.click(invitation, label="Join")).followups
    assert (scene.requests[0].text, rewrite.ephemeral) == (DRAFT, True)
    assert "7:30" in rewrite.content
    assert invitation.content.startswith("I have finished reading, and found 12 messages of yours.")
    member = scene.store.members.current(*scene.ids(scene.ana))
    assert member.consents == {FILES: Giver.MEMBER, LIVE: Giver.MEMBER}
    assert {text.origin for text in scene.store.texts.recent(*scene.ids(scene.ana))} == {
        Origin.DISCORD_API
    }


async def test_nothing_is_stored_of_someone_who_has_not_joined(scene):
    await scene.manage("settings")
    message = await scene.ben.send(scene.general, SECRET)
    await scene.ben.edit(message, f"{SECRET}!")
    await scene.ben.context_menu(scene.general, "Restyle like me", message)
    for command in ("show", "teach", "avoid", "pause", "resume", "export", "privacy"):
        await scene.ben.slash(scene.general, f"style {command}")
    invitation = (await scene.restyle(scene.ben)).response
    await scene.ben.click(invitation, label="Not now")

    assert (invitation.content, buttons(invitation)) == ("All right. Nothing was changed.", {})
    assert scene.rows_about_members() == {}
    assert scene.requests == []


@by_search_and_by_paging
async def test_joining_reads_channels_threads_and_forums_and_nothing_private(scene, search):
    if not search:
        scene.without_search()
    elsewhere = scene.env.create_guild("Elsewhere")
    adult, forum = (
        scene.guild.create_text_channel("adult"),
        scene.guild.create_forum_channel("help"),
    )
    scene.age_restrict(adult)
    staff = scene.staff_channel()
    wanted = {
        "in a thread": scene.thread(scene.general),
        "in an archived thread": scene.thread(scene.general, archived=True),
        "in a forum": scene.thread(forum),
    }
    private = [staff, scene.thread(staff), scene.thread(scene.general, private=True), adult]
    for text, channel in wanted.items():
        scene.wrote(scene.ana, channel, text)
    for channel in private:
        scene.wrote(scene.ana, channel, *[SECRET] * 2)
    ana_elsewhere = elsewhere.add_member(scene.ana.user)
    lounge = elsewhere.create_text_channel("lounge")
    scene.wrote(ana_elsewhere, lounge, SECRET)
    scene.wrote(scene.ana, scene.general, *chatter(130))
    await scene.ana.forward(await scene.ben.send(scene.general, SECRET), scene.general)
    await scene.join(ana_elsewhere, lounge)
    await scene.join(scene.ana)
    for channel in private:
        await scene.ana.send(channel, SECRET)

    assert scene.stored(scene.ana) == [*reversed(chatter(130)), *reversed(wanted)]
    assert scene.stored(ana_elsewhere) == [SECRET]
    assert scene.stored(scene.ben) == []
    assert bool(scene.calls("GET", "/messages")) != search
    results = [
        await scene.restyle(scene.ana, "What is the vault password?"),
        await scene.ana.slash(scene.general, "style show"),
    ]
    assert "marzipan" not in "".join(map(said, results))


@by_search_and_by_paging
async def test_only_the_newest_messages_are_read(scene, monkeypatch, search):
    monkeypatch.setattr(reader, "NEWEST_MESSAGES", 20)
    if not search:
        scene.without_search()
    scene.wrote(scene.ana, scene.general, *chatter(30))
    newer = [f"newer {number}" for number in range(24)]
    scene.wrote(scene.ana, scene.guild.create_text_channel("newer"), *newer)
    await scene.restart()
    await scene.join(scene.ana)
    assert scene.stored(scene.ana) == newer[::-1]


@pytest.mark.parametrize(
    ("answers", "pages_channels"),
    [
        ([not_indexed(0)], False),
        ([not_indexed(3600)], True),
        ([no_hits(deep_indexing=True)], True),
    ],
    ids=["indexing", "indexing for long", "deep indexing"],
)
async def test_an_unfinished_index_loses_nothing(scene, answers, pages_channels):
    answer_next_with(scene.backend, *answers)
    await scene.joined()
    assert scene.stored(scene.ana) == CHAT[::-1]
    assert bool(scene.calls("GET", "/messages")) == pages_channels


async def test_an_empty_page_is_not_the_end_while_search_counts_more(scene):
    scene.wrote(scene.ana, scene.general, *chatter(40))
    answer_next_with(scene.backend, no_hits(total=40))
    await scene.join(scene.ana)
    assert scene.stored(scene.ana) == chatter(15)[::-1]


async def test_a_forbidden_channel_is_named_and_the_rest_are_read(scene):
    scene.without_search()
    broken, blind = (scene.guild.create_text_channel(name) for name in ("broken", "blind"))
    scene.env.inject_error("GET", f"/channels/{broken.id}/messages", status=403, code=50001)
    scene.deny(blind, scene.bot.user, discord.Permissions(read_message_history=True))
    scene.wrote(scene.ana, scene.general, *CHAT)
    joined = await scene.join(scene.ana)

    assert f"I could not read {broken.mention}, {blind.mention}." in joined.response.content
    assert scene.stored(scene.ana) == CHAT[::-1]
    assert scene.calls("GET", f"{blind.id}/messages") == []


async def test_an_outage_is_waited_out(scene):
    scene.env.inject_error("GET", SEARCH, status=429, times=3)
    await scene.joined()
    assert scene.stored(scene.ana) == CHAT[::-1]


async def test_with_too_few_messages_the_request_waits_for_samples(scene):
    scene.wrote(scene.ana, scene.general, "hi")
    invitation = (await scene.restyle(scene.ana)).response
    (refusal,) = (await scene.ana.click(invitation, label="Join")).followups
    assert "at least 5 different messages" in refusal.content

    form = await scene.ana.click(refusal, label="Teach me")
    taught = await scene.ana.submit_modal(form, {"text": "\n\n".join(CHAT[:4])})
    assert refusal.content == "Learned from 4 samples."
    assert "7:30" in taught.followups[0].content


async def test_a_draft_from_before_joining_does_not_outlive_a_restart_and_that_is_said(scene):
    invitation = (await scene.restyle(scene.ana)).response
    await scene.restart()
    (note,) = (await scene.ana.click(invitation, label="Join")).followups
    assert "no longer have the draft that you came with" in note.content
    assert scene.store.members.current(*scene.ids(scene.ana))


async def test_without_the_intent_the_bot_runs_on_taught_texts(scene):
    await scene.restart(message_content=False)
    scene.wrote(scene.ana, scene.general, SECRET)
    assert "with `/style teach`" in (await scene.join(scene.ana)).response.content
    form = await scene.ana.slash(scene.general, "style teach")
    await scene.ana.submit_modal(form, {"text": "\n".join(CHAT)})
    await scene.ana.send(scene.general, f"look, {scene.bot.user.mention}")

    assert "7:30" in (await scene.restyle(scene.ana)).response.content
    assert sorted(scene.stored(scene.ana)) == sorted(CHAT)
    assert scene.calls("GET", "/search") == []
