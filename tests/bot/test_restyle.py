"""Asking for a rewrite, through a real client into the real engine and Flan-T5."""

import asyncio
import threading

import pytest

from bot import replies, rewrite_queue
from bot.markup import plain
from engine.rewrite.request import Request
from engine.store.drafts import Drafts
from tests.bot.scene import buttons, said, words
from tests.discord_stand_in.samples import CHAT, DRAFT


async def test_restyle_answers_privately_with_the_rewrite_alone(scene):
    scene.import_texts(scene.ana)
    result = await scene.restyle(scene.ana)

    rewrite = scene.engine.rewriter.restyle(scene.requests[0])
    assert result.response.content == rewrite.text != DRAFT
    assert "7:30" in rewrite.text
    assert result.response.ephemeral
    assert result.response.embeds[0].description.splitlines() == [*map(plain, rewrite.notices)]
    assert list(buttons(result.response)) == [
        "Another",
        "Lighter",
        "Stronger",
        "Edit",
        "What changed",
    ]
    assert result.followups == []
    (callback,) = scene.calls("POST", "/callback")
    assert callback.json == {"type": 5, "data": {"flags": 64}}


async def test_the_models_never_run_on_the_event_loop(scene, monkeypatch):
    threads, encoder = set(), scene.engine.profiles.encoder
    encode = encoder.encode
    monkeypatch.setattr(
        encoder, "encode", lambda texts: threads.add(threading.current_thread()) or encode(texts)
    )
    await scene.restyle(await scene.joined())
    await scene.ana.slash(scene.general, "style show")
    assert threads
    assert threading.current_thread() not in threads


async def test_without_text_a_form_takes_the_draft_even_across_a_restart(scene):
    scene.import_texts(scene.ana)
    form = await scene.ana.slash(scene.general, "restyle", strength="strong")
    await scene.restart()
    result = await scene.ana.submit_modal(form, {"text": "Room 12 is free.\nBring 3 chairs."})

    assert scene.requests[0].strength == "strong"
    first, second = result.response.content.splitlines()
    assert ("12" in first, "3" in second, result.response.ephemeral) == (True, True, True)


async def test_a_blank_draft_is_refused_with_what_to_do(scene):
    result = await scene.restyle(scene.ana, " ")
    assert result.response.content == "The draft is empty. Type or paste the message to restyle."
    assert result.response.ephemeral


async def test_a_long_result_arrives_whole(scene):
    scene.import_texts(scene.ana)
    links = [f"https://example.org/{'archive/' * 10}{number}" for number in range(35)]
    result = await scene.restyle(scene.ana, "\n".join(["Here are the links.", *links]))

    first, last = result.response, *result.followups
    whole = f"{first.content}\n{last.content}"
    assert whole.splitlines()[1:] == links
    assert (await last.attachments[0].read()).decode() == whole
    assert (first.ephemeral, last.ephemeral, buttons(first)) == (True, True, {})

    before = last.content
    again = await scene.ana.click(last, label="Stronger")
    assert last.content == before
    assert again.followups[-1].content.endswith(links[-1])


async def test_mentions_survive_and_ping_nobody(scene):
    scene.import_texts(scene.ana)
    role = scene.guild.create_role("Raiders", mentionable=True)
    await scene.manage("post-button", enabled=True)
    result = await scene.restyle(
        scene.ana, f"@everyone {scene.ben.mention} {role.mention} Please come."
    )
    await scene.ana.click(result.response, label="Post")

    posted = scene.backend.get_message(scene.general.id, scene.general.last_message.id)
    assert all(name in posted.content for name in ("@everyone", scene.ben.mention, role.mention))
    assert (posted.ping_user_ids, posted.ping_role_ids, posted.mention_everyone) == ([], [], False)


async def test_right_click_on_someone_elses_message_stays_local_and_unstored(scene):
    scene.import_texts(scene.ana)
    message = await scene.ben.send(scene.general, DRAFT)
    result = await scene.ana.context_menu(scene.general, "Restyle like me", message)
    assert "7:30" in result.response.content
    assert (scene.requests[0].member, scene.requests[0].local_only) == (str(scene.ana.id), True)

    form = await scene.ana.click(result.response, label="Edit")
    await scene.ana.submit_modal(form, {"text": "no 7:30 for me"})
    assert "Not saved, because it began as someone else's" in words(result.response)
    assert not {"drafts", "feedback"} & scene.rows_about_members().keys()
    assert sorted(scene.stored(scene.ana)) == sorted(CHAT)

    await scene.restart()
    late = await scene.ana.click(result.response, label="Another")
    assert "I no longer have that draft" in late.followups[0].content


async def test_right_click_on_ones_own_message_is_an_ordinary_draft(scene):
    scene.import_texts(scene.ana)
    message = await scene.ana.send(scene.general, DRAFT)
    await scene.ana.context_menu(scene.general, "Restyle like me", message)
    assert not scene.requests[0].local_only

    picture = await scene.ana.send(scene.general, attachments=[("cat.png", b"meow")])
    result = await scene.ana.context_menu(scene.general, "Restyle like me", picture)
    assert result.response.content == "That message has no text of its own to restyle."


@pytest.mark.parametrize("message_content", [True, False])
async def test_a_mention_gets_a_button_for_its_author_alone(scene, message_content):
    await scene.joined()
    await scene.restart(message_content=message_content)
    await scene.ana.send(scene.general, f"{scene.bot.user.mention} Paraphrase like me: {DRAFT}")
    offer = scene.general.last_message
    assert offer.content == "Only you will see the rewrite."

    refused = await scene.ben.click(offer, label="Show my rewrite")
    assert "someone else's" in refused.response.content
    assert (refused.response.ephemeral, scene.requests) == (True, [])

    result = await scene.ana.click(offer, label="Show my rewrite")
    assert scene.requests[0].text == DRAFT
    assert "7:30" in result.response.content
    assert result.response.ephemeral
    assert sorted(scene.stored(scene.ana)) == sorted(CHAT)


async def test_mentions_that_ask_for_nothing_get_help_but_not_without_end(scene):
    for _ in range(6):
        await scene.ben.send(scene.general, f"{scene.bot.user.mention} hello?")
    await scene.ben.send(scene.general, f"I like {scene.bot.user.mention}")
    answers = [m.content for m in scene.general.history() if m.author.bot]
    assert len(answers) == 4
    assert "`paraphrase like me:`" in answers[0]


async def test_a_deleted_mention_says_so(scene):
    request = await scene.ana.send(scene.general, f"{scene.bot.user.mention} restyle like me, Hi.")
    offer = scene.general.last_message
    await scene.ana.delete(request)
    result = await scene.ana.click(offer, label="Show my rewrite")
    assert "can no longer read your request" in result.response.content


async def test_past_the_rate_limit_the_draft_waits_behind_a_button(scene):
    scene.import_texts(scene.ana)
    scene.import_texts(scene.ben)
    for _ in range(rewrite_queue.REQUESTS_A_MINUTE):
        with scene.bot.queue.place(str(scene.ana.id)):
            pass
    refused = await scene.restyle(scene.ana)
    assert refused.response.content.startswith("Sorry, I can do 12 a minute for each member.")
    assert scene.requests == []
    assert "7:30" in (await scene.restyle(scene.ben)).response.content

    await scene.restart()
    await scene.ana.click(refused.response, label="Try again")
    assert "7:30" in refused.response.content


async def test_a_full_queue_refuses_without_waiting(scene, monkeypatch):
    monkeypatch.setattr(rewrite_queue, "QUEUE_LENGTH", 2)
    scene.import_texts(scene.ana)
    with scene.bot.queue.place("one"), scene.bot.queue.place("two"):
        refused = await scene.restyle(scene.ana)
    assert refused.response.content.startswith("Sorry, 2 rewrites are ahead of yours.")
    await scene.ana.click(refused.response, label="Try again")
    assert "7:30" in refused.response.content


async def test_a_request_that_was_acknowledged_too_late_is_offered_next_time(scene):
    scene.import_texts(scene.ana)
    scene.env.inject_error("POST", "/interactions/*", status=404, code=10062)
    await scene.restyle(scene.ana, "**Bring** the 2 maps.")

    (reminder,) = (await scene.ana.slash(scene.general, "style privacy")).followups
    assert reminder.content.endswith(r"so I kept it:" "\n" r"> \*\*Bring\*\* the 2 maps.")
    assert (await scene.ana.slash(scene.general, "style privacy")).followups == []
    await scene.ana.click(reminder, label="Show rewrite")
    assert "2" in reminder.content
    assert "Edit" in buttons(reminder)


async def test_a_rewrite_whose_interaction_expired_outlives_a_restart(scene):
    scene.import_texts(scene.ana)
    scene.env.inject_error("PATCH", "/webhooks/*", status=401, code=50027)
    await scene.restyle(scene.ana)
    await scene.restart()

    (reminder,) = (await scene.ana.slash(scene.general, "style privacy")).followups
    await scene.ana.click(reminder, label="Show rewrite")
    assert "7:30" in reminder.content
    assert len(scene.requests) == 1


async def test_a_crash_is_owned_up_to_with_a_number_for_the_log(scene, caplog):
    scene.crash_expected = True
    scene.import_texts(scene.ana)
    scene.engine.rewriter.restyle_many = lambda requests: {}[requests[0].text]
    result = await scene.restyle(scene.ana)
    number = result.response.content.split()[-1]
    assert "Something went wrong on my side" in said(result)
    assert caplog.messages[-1] == f"Interaction {number} failed."


async def test_the_queue_batches_and_one_failure_spares_the_rest(scene):
    scene.import_texts(scene.ana)
    restyle_many, batches = scene.engine.rewriter.restyle_many, []

    def fragile(requests):
        batches.append(len(requests))
        if any(request.text == "Crash." for request in requests):
            raise RuntimeError
        return restyle_many(requests)

    scene.engine.rewriter.restyle_many = fragile
    requests = [Request(*scene.ids(scene.ana), text) for text in ("Room 1.", "Crash.", "Room 3.")]
    one, crash, three = await asyncio.gather(
        *map(scene.bot.queue.restyle, requests), return_exceptions=True
    )
    assert batches == [3, 1, 1, 1]
    assert ("1" in one.text, type(crash), "3" in three.text) == (True, RuntimeError, True)


async def test_a_draft_is_on_disk_before_it_is_acknowledged(scene, monkeypatch):
    scene.import_texts(scene.ana)
    kept, acknowledge = [], replies.acknowledge

    async def noting(interaction):
        kept.append(Drafts(scene.store).waiting(*scene.ids(scene.ana)))
        await acknowledge(interaction)

    monkeypatch.setattr("bot.rewrites.answer.KEEPING_SECONDS", None)  # however slow the disk
    monkeypatch.setattr(replies, "acknowledge", noting)
    await scene.restyle(scene.ana)
    assert [draft.text for draft in kept[0]] == [DRAFT]
