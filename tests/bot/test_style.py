"""The `/style` commands."""

import json

from engine.rewrite.request import Rewrite
from tests.bot.scene import buttons, fields, said, words
from tests.discord_stand_in.samples import CHAT, DRAFT, chatter


async def style(scene, command, actor=None, **options):
    result = await (actor or scene.ana).slash(scene.general, f"style {command}", **options)
    assert result.response.ephemeral
    return result.response


async def test_show_is_a_card_of_habits_and_typical_messages(scene):
    await scene.joined()
    card = await style(scene, "show")
    profile = scene.engine.profiles.get(*scene.ids(scene.ana))
    assert card.embeds[0].description.startswith("I hold 12 messages of yours")
    assert fields(card)["Typical of you"].splitlines() == [f"- {t}" for t in profile.typical(3)]
    assert len(fields(card)["Habits"].splitlines()) == len(profile.habits.describe()) > 0


async def test_show_keeps_markdown_as_text_and_within_limits(scene):
    links = "[a](https://a.b) [b](https://b.c)"
    scene.import_texts(scene.ana, [f"# {line}\n{links} {'*_' * 400}" for line in CHAT])
    result = await scene.ana.slash(scene.general, "style show")
    typical = fields(result.response)["Typical of you"]
    assert r"\[a\](https\://a.b) \[b\](https\://b.c) \*\_" in typical
    assert all(line.startswith(r"- \# ") for line in typical.splitlines())
    assert "Join" in buttons(result.followups[0])  # they were imported, and have not joined here


async def test_teach_takes_a_sample_a_line(scene):
    await scene.join(scene.ana)
    assert "need 5 different ones" in words(await style(scene, "show"))
    form = await scene.ana.slash(scene.general, "style teach")
    result = await scene.ana.submit_modal(form, {"text": " one \n\ntwo\none"})
    assert (result.response.content, result.response.ephemeral) == ("Learned from 2 samples.", True)
    assert sorted(scene.stored(scene.ana)) == ["one", "two"]


async def test_avoid_keeps_a_list_that_reaches_the_rewriter(scene):
    await scene.joined()
    assert "Your list is empty" in (await style(scene, "avoid")).content
    await style(scene, "avoid", words="LOL, tbh,, you  know, *hugs*")
    listed = await style(scene, "avoid", words="lol", remove=True)
    assert listed.content.endswith(r": \*hugs\*, tbh, you know")
    await scene.restyle(scene.ana)
    assert scene.requests[0].avoid == {"tbh", "you know", "*hugs*"}

    too_many = await style(scene, "avoid", words=",".join(map(str, range(100))))
    assert "the limit is 100" in too_many.content


async def test_what_is_written_during_a_pause_is_never_read(scene):
    await scene.join(scene.ana)
    regretted = await scene.ana.send(scene.general, "regretted")
    await scene.ana.send(scene.general, "before")
    await style(scene, "pause")
    await scene.ana.send(scene.general, "during")
    await scene.ana.edit(regretted, "edited during")
    assert "Learning is paused" in words(await style(scene, "show"))
    await style(scene, "resume")
    await scene.ana.send(scene.general, "after")
    await scene.restart(lambda: scene.wrote(scene.ana, scene.general, "while down"))
    assert scene.stored(scene.ana) == ["while down", "after", "before"]


async def test_export_holds_every_kind_of_record_and_only_the_members_own(scene):
    await scene.joined(scene.ben)
    await scene.joined()
    await style(scene, "avoid", words="lol")
    form = await scene.ana.click((await scene.restyle(scene.ana)).response, label="Edit")
    await scene.ana.submit_modal(form, {"text": "Łódź at 7:30 😀"})

    (file,) = (await style(scene, "export")).attachments
    membership, *records = map(json.loads, (await file.read()).splitlines())
    assert (membership["user"], membership["avoid"]) == (str(scene.ana.id), ["lol"])
    assert membership["consents"] == {"files": "member", "live": "member"}
    texts = [record["text"] for record in records if record["record"] == "text"]
    assert sorted(texts) == sorted(["Łódź at 7:30 😀", *CHAT])
    assert [record["record"] for record in records[len(texts) :]] == ["feedback", "draft", "draft"]


async def test_privacy_says_whom_to_tell_and_how_to_hand_over_a_package(scene):
    scene.bot.application.privacy_policy_url = "https://example.org/privacy"
    message = await style(scene, "privacy")
    assert message.components[0]["components"][0]["url"] == "https://example.org/privacy"
    card = fields(message)
    assert card["Reporting a problem"].startswith("Tell **TestBot** or")
    assert "hand it to **TestBot** outside Discord" in card["Giving me more to learn from"]
    assert "after 7 days" in card["How long it is kept"]


async def test_forget_here_leaves_no_row_and_spares_other_servers(scene):
    other = scene.env.create_guild("Other")
    ana_there, lounge = other.add_member(scene.ana.user), other.create_text_channel("lounge")
    await scene.joined()
    await style(scene, "avoid", words="lol")
    await style(scene, "pause")
    rewrite = (await scene.restyle(scene.ana)).response
    await scene.ana.submit_modal(await scene.ana.click(rewrite, label="Edit"), {"text": "mine"})
    foreign = await scene.ana.context_menu(
        scene.general, "Restyle like me", await scene.ben.send(scene.general, DRAFT)
    )
    assert {"avoided_words", "drafts", "feedback", "outputs", "pauses"} < {
        *scene.rows_about_members()
    }

    await scene.ana.click(await style(scene, "forget"), label="Cancel")
    assert len(scene.stored(scene.ana)) == 13
    question = await style(scene, "forget")
    await scene.ana.click(question, label="Forget me in this server")
    assert question.content.startswith("You are forgotten in this server: 13 messages")
    for old in (rewrite, foreign.response):
        assert "no longer have that draft" in said(await scene.ana.click(old, label="Another"))
    await scene.ana.send(scene.general, "not collected")
    await scene.restart()
    assert scene.rows_about_members() == {}

    await scene.join(ana_there, lounge)
    await scene.join(scene.ana)
    await scene.ana.click(await style(scene, "forget"), label="Forget me in this server")
    assert not scene.store.members.current(*scene.ids(scene.ana))
    assert scene.store.members.current(str(other.id), str(scene.ana.id))
    await scene.ana.click(await style(scene, "forget"), label="Forget me in all servers")
    assert scene.rows_about_members() == {}


async def test_work_in_flight_writes_nothing_back_after_a_forget(scene):
    scene.import_texts(scene.ana)

    def forget_meanwhile(requests):
        scene.store.erasure.forget(*scene.ids(scene.ana))
        return [Rewrite("too late")]

    scene.engine.rewriter.restyle_many = forget_meanwhile
    await scene.restyle(scene.ana)
    assert scene.rows_about_members() == {}

    scene.wrote(scene.ana, scene.general, *chatter(60))
    scene.before_search(2, lambda: forget_meanwhile([]))
    await scene.join(scene.ana)
    assert scene.rows_about_members() == {}


async def test_no_words_of_a_member_lie_readable_in_the_data_folder(scene):
    await scene.joined()
    await style(scene, "avoid", words="bazinga")
    rewrite = (await scene.restyle(scene.ana, "The marzipan is ready.")).response
    await scene.ana.submit_modal(await scene.ana.click(rewrite, label="Edit"), {"text": "nougat"})
    on_disk = b"".join(f.read_bytes() for f in scene.store.home.rglob("*") if f.is_file())
    assert [
        word for word in (b"bazinga", b"marzipan", b"nougat", b"snacks") if word in on_disk
    ] == []
