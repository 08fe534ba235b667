import logging

import pytest
import simcord
from discord import app_commands

from bot.client import LikemeBot
from bot.replies import UnreachableError
from engine.errors import LikemeError
from engine.rewrite import rewriter
from tests.bot.scene import Scene
from tests.discord_stand_in.server import PATIENCE_SECONDS, StandIn

TOLD_TO_THE_MEMBER = (LikemeError, UnreachableError, app_commands.CheckFailure)


_loaded = {}


@pytest.fixture
def models_loaded_once(monkeypatch):
    """The real models, which would otherwise take most of each test's time to load."""
    for model in (rewriter.FlanProposer, rewriter.MeaningModel):

        def load(settings, model=model):
            if model not in _loaded:
                _loaded[model] = model(settings)
            return _loaded[model]

        monkeypatch.setattr(rewriter, model.__name__, load)


@pytest.fixture
async def scene(engine, caplog, models_loaded_once):
    """Besides what a test asserts, its bot may not crash, log an error or be able to ping."""
    bot = LikemeBot(engine, message_content=True)
    env = simcord.Env(bot, shard_count=1, settle_timeout=PATIENCE_SECONDS)
    await env.start()
    scene = Scene(env, engine)
    await env.settle()
    yield scene
    await env.shutdown()

    errors = [getattr(error, "original", error) for error in env.errors]
    logged = [r.getMessage() for r in caplog.get_records("call") if r.levelno >= logging.ERROR]
    if not getattr(scene, "crash_expected", False):
        assert [error for error in errors if not isinstance(error, TOLD_TO_THE_MEMBER)] == []
        assert logged == []
    for call in env.http_requests:
        body = call.json.get("data", call.json) if isinstance(call.json, dict) else {}
        if body and (body.get("content") or body.get("embeds")):
            assert body["allowed_mentions"] == {"parse": []}, call


@pytest.fixture
async def stand_in(settings):
    stand_in = StandIn()
    async with stand_in.serving():
        yield stand_in
