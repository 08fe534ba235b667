"""The real `likeme` process, against a stand-in for Discord on loopback."""

import asyncio
import sys
from dataclasses import dataclass

import discord
import pytest
from simcord.backend.models import Overwrite
from simcord.enums import OverwriteType

from engine.supervisor import NEEDS_SETUP
from tests.bot.scene import newest_first
from tests.discord_stand_in.samples import CHAT, DRAFT, chatter
from tests.discord_stand_in.search import SEARCH, answer_next_with, not_indexed
from tests.discord_stand_in.server import until

needs_signals = pytest.mark.skipif(sys.platform == "win32", reason="terminate() is a kill there")


@dataclass
class Server:
    guild: int
    general: int
    ana: int


@pytest.fixture
def server(stand_in):
    backend = stand_in.backend
    guild, ana = backend.create_guild("Game night"), backend.make_user("ana")
    backend.add_member(guild.id, ana.id)
    return Server(guild.id, backend.create_channel(guild.id, "general").id, ana.id)


@pytest.fixture
def log(tmp_path):
    return tmp_path / "log.txt"


async def start_ready(stand_in, log, command="bot"):
    process = await stand_in.start(command, log=log)
    await until(lambda: process.returncode is not None or "Ready as" in log.read_text("utf-8"))
    assert process.returncode is None, log.read_text("utf-8")
    return process


async def finished(stand_in, log, command, **settings):
    process = await stand_in.start(command, log=log, **settings)
    return await process.wait(), log.read_text("utf-8")


@needs_signals
async def test_from_joining_to_forgetting_through_every_kind_of_trouble(
    stand_in, server, store, log
):
    backend, ana, general = stand_in.backend, server.ana, server.general

    def stored():
        return newest_first(store, server.guild, ana)

    async def shown(interaction, text):
        return await until(lambda: stand_in.showing(interaction, text))

    def stall_after_first_page(path):
        if path.endswith("/search"):
            stand_in.rate_limited += [SEARCH] * 1000

    def searches():
        return [call for call in backend.http_requests if call.path.endswith("/search")]

    for text in chatter(60):
        backend.create_message(general, ana, text)
    process = await start_ready(stand_in, log)
    permissions = discord.Permissions(
        view_channel=True,
        read_message_history=True,
        send_messages=True,
        send_messages_in_threads=True,
    )
    assert f"scope=bot+applications.commands&permissions={permissions.value}" in log.read_text(
        "utf-8"
    )

    # Search is indexing, gives one page, and then is rate limited for good.
    answer_next_with(backend, *[not_indexed(1)] * 10)
    invitation = await shown(stand_in.slash(ana, general, "restyle", text=DRAFT), "Join")
    stand_in.rate_limited.append("/webhooks/*")
    joining = stand_in.click(ana, invitation, "Join")
    await shown(joining, "still indexing")
    impatient = stand_in.slash(ana, general, "restyle", text="It is in room 4.")
    await shown(impatient, "Your rewrite follows")
    answer_next_with(backend)
    stand_in.observers.append(stall_after_first_page)
    assert "7:30" in (await shown(joining, "What changed")).content
    assert "4" in (await shown(impatient, "What changed")).content
    await shown(joining, "24 messages so far. Discord is not answering")
    assert stored() == chatter(60)[:-25:-1]

    process.kill()
    await process.wait()
    first_log = log.read_text("utf-8")
    searches_before = len(searches())
    stand_in.observers.clear()
    stand_in.rate_limited[:] = [SEARCH]
    process = await start_ready(stand_in, log)
    await until(lambda: not store.query("SELECT 1 FROM readings WHERE NOT finished"))
    assert "max_id" in searches()[searches_before].params
    assert stored() == chatter(60)[::-1]
    await shown(stand_in.slash(ana, general, "style show"), "finished reading, and found 60")

    await stand_in.gateway.drop(resumable=True)
    replayed = backend.create_message(general, ana, "while resuming")
    await until(lambda: stored()[0] == "while resuming")
    assert (stand_in.gateway.resumes, len(stand_in.gateway.identified)) == (1, 2)

    await stand_in.gateway.drop(resumable=False)
    backend.delete_message(general, replayed.id)
    backend.create_message(general, ana, "between sessions")
    await until(lambda: stored() == ["between sessions", *chatter(60)[::-1]])

    export = await shown(stand_in.slash(ana, general, "style export"), "one JSON record a line")
    assert b"between sessions" in backend.cdn.get(export.attachments[0]["url"])
    question = await shown(stand_in.slash(ana, general, "style forget"), "Erase your data?")
    await shown(stand_in.click(ana, question, "Forget me in all servers"), "every server: 61")
    assert store.members.list(str(server.guild)) == []

    stand_in.gateway.message_content = False
    await stand_in.gateway.drop(resumable=False)
    await until(lambda: not stand_in.gateway.identified[-1].message_content)
    await shown(stand_in.slash(ana, general, "style show"), "I cannot read channels at the moment")

    process.terminate()
    assert await process.wait() == 0
    logs = first_log + log.read_text("utf-8")
    assert logs.count("Registered the commands") == 1
    assert [text for text in ("Traceback", "ERROR", DRAFT, *CHAT) if text in logs] == []


@needs_signals
async def test_run_starts_a_bot_without_the_intent_refuses_a_second_and_stops(
    stand_in, server, log
):
    stand_in.gateway.message_content = False
    process = await start_ready(stand_in, log, "run")
    assert "The Message Content intent is off" in log.read_text("utf-8")
    assert stand_in.gateway.identified == [discord.Intents(guilds=True, guild_messages=True)]

    status, output = await finished(stand_in, log.with_name("second.txt"), "bot")
    assert (status, "Another bot is already running" in output) == (NEEDS_SETUP, True)

    process.terminate()
    assert await process.wait() == 0
    assert log.read_text("utf-8").endswith("Stopping.\n")


async def test_a_bad_token_is_explained_and_not_retried(stand_in, log):
    status, output = await finished(stand_in, log, "run", DISCORD_TOKEN="wrong")
    assert status == NEEDS_SETUP
    assert output.count("Discord does not accept DISCORD_TOKEN") == 1
    assert "Traceback" not in output


async def test_doctor_passes_a_healthy_set_up(stand_in, server, log):
    stand_in.application["privacy_policy_url"] = "https://example.org/privacy"
    status, output = await finished(stand_in, log, "doctor", LIKEME_DEVICE="cpu")
    assert status == 0, output
    assert output.splitlines()[2:] == [
        "ok       Discord accepts the token of TestBot.",
        "ok       The Message Content intent is on.",
        "ok       Game night: learning from 1 channel.",
    ]


async def test_doctor_names_each_fault_with_its_fix(stand_in, server, log, tmp_path):
    backend = stand_in.backend
    stand_in.gateway.message_content = False
    for role in backend.guilds[server.guild].roles.values():
        role.permissions &= ~discord.Permissions.send_messages_in_threads.flag
    denied = discord.Permissions.read_message_history.flag
    backend.set_overwrite(
        server.general, Overwrite(backend.bot_user.id, OverwriteType.MEMBER, deny=denied)
    )
    (status, output), (_, no_token), (_, bad_token) = await asyncio.gather(
        finished(stand_in, log, "doctor", LIKEME_CACHE=str(tmp_path / "empty")),
        finished(stand_in, tmp_path / "none.txt", "doctor", DISCORD_TOKEN=""),
        finished(stand_in, tmp_path / "bad.txt", "doctor", DISCORD_TOKEN="wrong"),
    )
    assert status == 1
    assert "Not downloaded yet: google/flan-t5-small" in output
    assert "The Message Content intent is off" in output
    assert "Adapt docs/privacy-policy.md" in output
    assert "Game night: the bot lacks Send Messages In Threads. Invite it again: https://" in output
    assert "Game night: the bot cannot read #general. Give it View Channel" in output
    assert "problem  DISCORD_TOKEN is not set" in no_token
    assert "problem  Discord does not accept DISCORD_TOKEN" in bad_token


def test_doctor_names_a_gpu_that_cannot_be_used(likeme, monkeypatch):
    monkeypatch.setattr("engine.device.gpu_problem", lambda: "Update its driver.")
    assert "warning  Update its driver." in likeme("doctor").output
