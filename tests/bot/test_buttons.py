"""The controls under a rewrite."""

import time
from datetime import timedelta

import discord
import pytest

from bot.controls import Action
from bot.routes import HANDLERS
from engine.store import Giver, drafts, host_purpose
from engine.store.feedback import Feedback
from tests.bot.scene import buttons, said, words
from tests.discord_stand_in.samples import CHAT, DRAFT

WORDINGS = ("can't make the 7:30", "not gonna be there at 7:30", "7:30 doesn't work for me")


def test_every_action_has_a_handler():
    assert set(HANDLERS) == set(Action)


async def rewrite_for_ana(scene, **options):
    await scene.joined()
    return (await scene.restyle(scene.ana, **options)).response


async def test_strength_moves_a_step_at_a_time_and_survives_a_restart(scene):
    rewrite = await rewrite_for_ana(scene)
    await scene.ana.click(rewrite, label="Stronger")
    assert buttons(rewrite)["Stronger"] is False
    await scene.restart()
    await scene.ana.click(rewrite, label="Lighter")
    await scene.ana.click(rewrite, label="Lighter")

    assert [r.strength for r in scene.requests] == ["normal", "strong", "normal", "light"]
    assert (buttons(rewrite)["Lighter"], buttons(rewrite)["Stronger"]) == (False, True)
    assert rewrite.content == scene.engine.rewriter.restyle(scene.requests[-1]).text


async def test_another_shows_what_is_new_and_says_when_nothing_is(scene):
    scene.propose(*WORDINGS[:2])
    rewrite = await rewrite_for_ana(scene)
    await scene.ana.click(rewrite, label="Another")
    assert (rewrite.content, rewrite.embeds) == (WORDINGS[1], [])
    await scene.ana.click(rewrite, label="Another")
    assert "no other wording" in rewrite.embeds[0].description
    assert [request.attempt for request in scene.requests] == [0, 1, 2]


async def test_a_chosen_alternative_is_feedback_but_not_a_sample(scene):
    scene.propose(*WORDINGS)
    rewrite = await rewrite_for_ana(scene)
    await scene.ana.select(rewrite, ["1"])

    assert rewrite.content == WORDINGS[2]
    (choice,) = Feedback(scene.store).of(*scene.ids(scene.ana))
    assert (choice.kind, choice.draft) == ("choice", DRAFT)
    assert (choice.shown, choice.preferred) == (WORDINGS[0], WORDINGS[2])
    assert len(scene.stored(scene.ana)) == len(CHAT)


async def test_an_edit_is_feedback_and_counts_at_once(scene):
    rewrite = await rewrite_for_ana(scene)
    before = rewrite.content
    form = await scene.ana.click(rewrite, label="Edit")
    assert form.modal["components"][0]["component"]["value"] == before
    await scene.ana.submit_modal(form, {"text": "skipping the 7:30 thing"})

    assert rewrite.content == "skipping the 7:30 thing"
    (edit,) = Feedback(scene.store).of(*scene.ids(scene.ana))
    assert (edit.kind, edit.shown, edit.preferred) == ("edit", before, rewrite.content)
    assert scene.engine.profiles.get(*scene.ids(scene.ana)).count == len(CHAT) + 1


async def test_an_edit_that_changes_nothing_teaches_nothing(scene):
    rewrite = await rewrite_for_ana(scene)
    form = await scene.ana.click(rewrite, label="Edit")
    await scene.ana.submit_modal(form, {"text": rewrite.content})
    assert "nothing to learn" in words(rewrite)
    assert len(scene.stored(scene.ana)) == len(CHAT)


async def test_what_changed_marks_words_and_keeps_markup_as_text(scene):
    scene.propose("see [x](https://a.b) *now* pls")
    rewrite = await rewrite_for_ana(scene, text="Kindly see [x](https://a.b) *now*")
    (changes,) = (await scene.ana.click(rewrite, label="What changed")).followups
    assert changes.embeds[0].description == r"~~Kindly~~ see \[x\](https\://a.b) \*now\* **pls**"
    assert changes.ephemeral


async def test_after_a_day_the_draft_is_gone_and_the_buttons_say_so(scene, monkeypatch):
    rewrite = await rewrite_for_ana(scene)
    tomorrow = time.time() + drafts.DRAFT_SECONDS
    monkeypatch.setattr(time, "time", lambda: tomorrow)
    for label in ("Another", "Edit"):
        assert "kept for a day" in said(await scene.ana.click(rewrite, label=label))
    await scene.restart()
    assert "drafts" not in scene.rows_about_members()


async def test_the_bot_does_not_learn_from_its_own_output(scene, monkeypatch):
    scene.propose("hey all, don't think i can make the meeting at 7:30", "can't do 7:30")
    rewrite = await rewrite_for_ana(scene)
    mine = await scene.ana.send(scene.general, "soon to be replaced")
    await scene.ana.edit(mine, rewrite.content)
    for text in ("Can't do 7:30!", "hey guys, don't think i can make the meeting at 7:30 sry"):
        await scene.ana.send(scene.general, text)
    await scene.ana.send(scene.general, "the meeting room is cold")
    expected = ["the meeting room is cold", *reversed(CHAT)]
    assert scene.stored(scene.ana) == expected

    monkeypatch.setattr(drafts, "DRAFT_SECONDS", 0)
    await scene.restart()
    assert scene.stored(scene.ana) == expected


async def test_post_is_off_by_default_and_labels_the_message_when_on(scene):
    rewrite = await rewrite_for_ana(scene)
    assert "Post" not in buttons(rewrite)
    await scene.manage("post-button", enabled=True)
    await scene.ana.click(rewrite, label="Another")
    text = rewrite.content
    await scene.ana.click(rewrite, label="Post")

    posted = scene.general.last_message
    assert posted.content == f"-# From {scene.ana.mention}, restyled by likeme\n{text}"
    assert (posted.author.id, posted.webhook_id) == (scene.bot.user.id, None)
    assert (rewrite.content, buttons(rewrite)) == ("Posted.", {})


@pytest.mark.parametrize(
    ("change", "reason"),
    [
        ("muted", "You cannot send messages here"),
        ("timed out", "You cannot send messages here"),
        ("slowmode", "Slowmode is on"),
        ("bot muted", "I am not allowed to send"),
        ("switched off", "has been switched off"),
    ],
)
async def test_post_checks_again_when_it_is_pressed(scene, change, reason):
    await scene.manage("post-button", enabled=True)
    scene.propose(*WORDINGS)
    rewrite = await rewrite_for_ana(scene)
    if change == "timed out":
        until = (scene.env.now() + timedelta(hours=1)).isoformat()
        scene.backend.edit_member(scene.guild.id, scene.ana.id, {"timed_out_until": until})
    elif change == "slowmode":
        scene.backend.edit_channel(scene.general.id, {"rate_limit_per_user": 30})
    elif change == "switched off":
        await scene.manage("post-button", enabled=False)
    else:
        muted = scene.ana if change == "muted" else scene.bot.user
        scene.deny(scene.general, muted, discord.Permissions(send_messages=True))

    (refusal,) = (await scene.ana.click(rewrite, label="Post")).followups
    assert reason in refusal.content
    assert scene.calls("POST", "/messages") == []
    assert rewrite.content == WORDINGS[0]


async def test_ticl_without_an_endpoint_offers_the_local_model(scene):
    refusal = await rewrite_for_ana(scene, method="ticl")
    (error,) = scene.engine.rewriter.restyle_many(scene.requests[:1])
    assert refusal.content == str(error)
    await scene.ana.click(refusal, label="Use the local model")
    assert "7:30" in refusal.content
    assert scene.requests[-1].method == "rag"


async def test_a_member_agrees_to_each_host_by_name_and_can_take_it_back(scene):
    scene.propose(*WORDINGS)
    settings, ana = scene.engine.settings, scene.ids(scene.ana)
    settings.llm_url = "http://one.invalid/v1"
    scene.store.members.join(*ana, [host_purpose("one.invalid")], Giver.OPERATOR)
    question = await rewrite_for_ana(scene, method="ticl")

    settings.llm_url = "http://two.invalid:8000/v1"
    await scene.ana.click(question, label="Send to one.invalid")
    assert scene.requests == []
    await scene.ana.click(question, label="Send to two.invalid:8000")
    assert (question.content, scene.requests[0].method) == (WORDINGS[0], "ticl")
    assert (await scene.restyle(scene.ana, method="ticl")).response.content == WORDINGS[0]

    privacy = (await scene.ana.slash(scene.general, "style privacy")).response
    await scene.ana.click(privacy, label="Stop sending to AI services")
    again = await scene.restyle(scene.ana, method="ticl")
    assert "Send to two.invalid:8000" in buttons(again.response)
    assert len(scene.requests) == 2
