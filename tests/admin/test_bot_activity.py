"""The real bot's process, against the stand-in for Discord, as the Overview sees it."""

import sys

import pytest

from engine.heartbeat import pulse
from engine.insight.usage import usage
from tests.bot.conftest import stand_in
from tests.discord_stand_in.community import Community
from tests.discord_stand_in.samples import DRAFT, chatter
from tests.discord_stand_in.server import until

__all__ = ["stand_in"]


@pytest.mark.skipif(sys.platform == "win32", reason="terminate() is a kill there")
async def test_the_bot_records_its_requests_and_that_it_runs(engine, stand_in, tmp_path):
    community = Community(stand_in)
    member = community.add_member(chatter(10))
    process = await community.start("bot", tmp_path / "log.txt")
    await community.join_and_be_read([member])
    for _ in range(2):
        asked = community.ask(member, DRAFT)
        await until(lambda asked=asked: community.is_rewritten(asked))
    assert pulse(engine.settings.home, "bot").alive

    process.terminate()
    await process.wait()
    used = usage(engine, str(community.guild), days=1)
    assert (used.requests, used.retried, used.median_seconds > 0) == (2, 1, True)
    assert not pulse(engine.settings.home, "bot").alive
