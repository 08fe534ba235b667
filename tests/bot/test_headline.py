"""`/headline`, and the titles that the bot learns from."""

import pytest

from engine.store.feedback import Feedback
from tests.bot.scene import buttons, said, words
from tests.discord_stand_in.samples import CHAT

POST = "The printer on floor 2 jams whenever I print on card.\nHas anyone found a fix?"


def preferred(scene):
    given = Feedback(scene.store).of(*scene.ids(scene.ana), "headline")
    return [(one.kind, one.draft, one.preferred) for one in given]


async def test_a_form_gives_three_titles_and_only_the_chosen_ones_are_learned(scene):
    await scene.joined()
    form = await scene.ana.slash(scene.general, "headline")
    reply = (await scene.ana.submit_modal(form, {"text": POST})).response
    made = scene.engine.rewriter.restyle(scene.requests[-1])
    assert (reply.content, reply.ephemeral) == (made.text, True)
    assert [title in words(reply) for title in made.alternatives] == [True, True]
    assert list(buttons(reply)) == ["Another", "Edit", "Keep this one"]

    await scene.ana.click(reply, label="Keep this one")
    await scene.ana.select(reply, ["0"])
    form = await scene.ana.click(reply, label="Edit")
    assert form.modal["components"][0]["component"]["max_length"] == 100
    await scene.ana.submit_modal(form, {"text": "PRINTER\nEATS CARD"})
    assert preferred(scene) == [
        ("choice", POST, made.text),
        ("choice", POST, made.alternatives[0]),
        ("edit", POST, "PRINTER EATS CARD"),
    ]
    assert len(scene.stored(scene.ana)) == len(CHAT)  # the post may not be their own writing


async def test_someone_elses_message_is_titled_but_not_stored(scene):
    await scene.joined()
    message = await scene.ben.send(scene.general, POST)
    result = await scene.ana.context_menu(scene.general, "Title like me", message)
    assert "printer" in said(result).lower()
    assert (scene.requests[-1].local_only, buttons(result.response)["Keep this one"]) == (
        True,
        False,
    )
    assert "drafts" not in scene.rows_about_members()


@pytest.mark.parametrize("way", ["live", "search", "paging"])
async def test_a_forum_post_is_stored_with_its_name(scene, way):
    forum = scene.guild.create_forum_channel("help")
    if way == "live":
        await scene.join(scene.ana)
    elif way == "paging":
        scene.without_search()
    thread = scene.thread(forum)
    # simcord gives a post's first message an id of its own, which Discord does not.
    opening = scene.backend.prepare_message(thread.id, scene.ana.id, POST)
    opening.id = thread.id
    scene.backend.commit_message(opening)
    scene.backend.create_message(thread.id, scene.ana.id, "never mind")
    await (scene.env.settle() if way == "live" else scene.join(scene.ana))

    def titles():
        return {one.text: one.title for one in scene.store.texts.recent(*scene.ids(scene.ana))}

    assert titles() == {POST: "a thread", "never mind": None}
    scene.backend.edit_channel(thread.id, {"name": "Printer jams"})
    await scene.env.settle()
    assert titles() == {POST: "Printer jams", "never mind": None}
