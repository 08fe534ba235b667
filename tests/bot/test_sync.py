"""Keeping the store in step with Discord, live and after a gap."""

import time

import discord
import pytest
from simcord.backend.serializers import guild_create_payload

from engine.chat.removal import GRACE_DAYS
from engine.store import FILES, Giver
from tests.discord_stand_in.samples import CHAT, chatter
from tests.discord_stand_in.search import answer_next_with, no_hits

VIEW = discord.Permissions(view_channel=True)
HOUR, DAY = 3600, 86400


async def test_new_edited_and_deleted_messages_reach_the_store(scene):
    ana = scene.ana
    await scene.join(ana)
    one, two, three, four, five = [await ana.send(scene.general, text) for text in CHAT[:5]]
    await ana.edit(one, "edited")
    await ana.delete(two)
    scene.backend.bulk_delete_messages(scene.general.id, [three.id, four.id])
    await ana.send(scene.general, "a reply", reply_to=five)
    await scene.guild.create_webhook(scene.general).send("from a webhook")
    assert scene.stored(ana) == ["a reply", CHAT[4], "edited"]


async def test_a_caption_that_is_edited_away_goes(scene):
    await scene.join(scene.ana)
    picture = await scene.ana.send(scene.general, "my cat", attachments=[("cat.png", b"meow")])
    assert scene.stored(scene.ana) == ["my cat"]
    await scene.ana.edit(picture, "")
    assert scene.stored(scene.ana) == []


async def test_without_the_intent_an_edit_does_not_look_like_a_deletion(scene):
    await scene.join(scene.ana)
    kept, deleted = [await scene.ana.send(scene.general, text) for text in CHAT[:2]]
    await scene.restart(message_content=False)
    await scene.ana.edit(kept, "unseen")
    await scene.ana.delete(deleted)
    assert scene.stored(scene.ana) == CHAT[:1]


async def test_deleted_threads_and_channels_take_their_texts(scene):
    await scene.join(scene.ana)
    side = scene.guild.create_text_channel("side")
    thread, archived = scene.thread(scene.general), scene.thread(side)
    for channel in (scene.general, thread, side, archived):
        await scene.ana.send(channel, f"in {channel.id}")
    scene.backend.edit_channel(archived.id, {}, thread_metadata={"archived": True})
    scene.backend.delete_channel(thread.id)
    scene.backend.delete_channel(side.id)
    await scene.env.settle()
    assert scene.stored(scene.ana) == [f"in {scene.general.id}"]


async def test_a_channel_that_turns_private_loses_its_texts_until_it_opens_again(scene):
    await scene.joined()
    scene.deny(scene.general, scene.guild.default_role, VIEW)
    await scene.env.settle()
    assert scene.stored(scene.ana) == []
    scene.backend.delete_overwrite(scene.general.id, scene.guild.default_role.id)
    await scene.env.settle()
    assert scene.stored(scene.ana) == CHAT[::-1]


async def test_the_operators_import_from_an_unlisted_channel_stays_until_it_is_excluded(scene):
    staff = scene.staff_channel()
    scene.import_texts(scene.ana, channel=str(staff.id))
    await scene.restart()
    assert len(scene.stored(scene.ana)) == len(CHAT)
    await scene.manage("channel", channel=staff, learn="no")
    assert scene.stored(scene.ana) == []


@pytest.mark.parametrize("search", [True, False], ids=["search", "paging"])
async def test_changes_while_the_bot_was_down_are_caught_up(scene, search):
    if not search:
        scene.without_search()
    side, thread = scene.guild.create_text_channel("side"), scene.thread(scene.general)
    messages = scene.wrote(scene.ana, scene.general, *chatter(110))
    scene.wrote(scene.ana, side, "in a channel that goes")
    scene.wrote(scene.ana, thread, "in a thread that goes")
    await scene.join(scene.ana)
    await scene.join(scene.ben)
    pages_before = len(scene.calls("GET", f"{scene.general.id}/messages"))

    def meanwhile():
        scene.backend.edit_message(scene.general.id, messages[1].id, {"content": "edited"})
        for gone in (messages[0], messages[-1]):
            scene.backend.delete_message(scene.general.id, gone.id)
        scene.backend.delete_channel(side.id)
        scene.backend.delete_channel(thread.id)
        scene.wrote(scene.ana, scene.general, "new from ana")
        scene.wrote(scene.ben, scene.general, "new from ben")

    await scene.restart(meanwhile)
    assert scene.stored(scene.ana) == ["new from ana", *chatter(110)[-2:1:-1], "edited"]
    assert scene.stored(scene.ben) == ["new from ben"]
    pages = len(scene.calls("GET", f"{scene.general.id}/messages")) - pages_before
    assert pages == (0 if search else 2)  # the two members share each page
    assert "readings" not in scene.rows_about_members()


async def test_a_message_that_search_misses_is_not_taken_for_deleted(scene):
    await scene.joined()
    await scene.restart(lambda: answer_next_with(scene.backend, no_hits()))
    assert scene.stored(scene.ana) == CHAT[::-1]


async def test_commands_are_registered_only_when_they_change(scene):
    await scene.restart()
    assert len(scene.calls("PUT", "/commands")) == 1

    await scene.restart(scene.backend.commands.clear)
    assert len(scene.calls("PUT", "/commands")) == 2

    command = scene.bot.tree.get_command("restyle")
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(command, "description", "Changed")
        await scene.restart()
    assert len(scene.calls("PUT", "/commands")) == 3


async def let_days_pass(scene, monkeypatch, days):
    later = time.time() + days * DAY
    monkeypatch.setattr(time, "time", lambda: later)
    await scene.env.advance_time(HOUR)


@pytest.mark.parametrize("while_down", [False, True])
async def test_a_removed_server_is_erased_after_the_grace_period(scene, monkeypatch, while_down):
    await scene.joined()
    scene.store.members.join("a corpus", "someone", [FILES], Giver.OPERATOR)
    if while_down:
        await scene.restart(lambda: scene.backend.remove_guild(scene.guild.id))
    else:
        scene.backend.remove_guild(scene.guild.id)
        await scene.env.settle()

    await let_days_pass(scene, monkeypatch, GRACE_DAYS - 1)
    assert len(scene.stored(scene.ana)) == len(CHAT)
    await let_days_pass(scene, monkeypatch, 1)
    assert scene.store.guilds.list() == ["a corpus"]


@pytest.mark.parametrize("outage", [True, False], ids=["outage", "invited back"])
async def test_an_outage_or_a_return_erases_nothing(scene, monkeypatch, outage):
    await scene.joined()
    guild = scene.backend.guilds.pop(scene.guild.id)
    scene.backend.emit("GUILD_DELETE", {"id": str(guild.id), "unavailable": outage})
    await scene.env.settle()
    if not outage:
        scene.backend.guilds[guild.id] = guild
        scene.backend.emit("GUILD_CREATE", guild_create_payload(scene.backend, guild))
    for _ in range(2):
        await let_days_pass(scene, monkeypatch, GRACE_DAYS)
    assert len(scene.stored(scene.ana)) == len(CHAT)
