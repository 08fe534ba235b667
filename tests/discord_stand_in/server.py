"""Discord's HTTP API on loopback, and `likeme` processes that talk to it."""

import asyncio
import json
import os
import sys
from collections.abc import AsyncIterator, Callable
from contextlib import asynccontextmanager
from datetime import UTC, datetime
from fnmatch import fnmatch
from pathlib import Path
from types import SimpleNamespace
from typing import Any

import discord
from aiohttp import web
from aiohttp.test_utils import unused_port
from simcord._clock import Clock
from simcord.backend import Backend, serializers
from simcord.backend.errors import BackendError
from simcord.backend.models import Interaction, Message
from simcord.components import walk_components
from simcord.http import router
from simcord.interactions import base_payload

from tests.discord_stand_in.gateway import Gateway
from tests.discord_stand_in.search import INDEX_NOT_READY

TOKEN = "a.stand-in.token"
# Only a failing test waits this long. A first run also downloads and converts the models.
PATIENCE_SECONDS = 300
# A job runs at the lowest priority, so on a busy machine it can take very long.
JOB_PATIENCE_SECONDS = 3600
HERE = Path(__file__).parent


class StandIn:
    def __init__(self) -> None:
        self.backend = Backend(clock=Clock())
        self.set_clock()
        self.gateway = Gateway(self.backend)
        self.port, self.admin_port = 0, unused_port()
        self.rate_limited: list[str] = []  # each pattern of a path gets one 429
        self.observers: list[Callable[[str], None]] = []  # told of each path once it is served
        self.application: dict[str, Any] = {"bot_public": False}
        self._processes: list[asyncio.subprocess.Process] = []

    def set_clock(self) -> None:
        """Between calls it stands still, so that a slow machine misses no deadline."""
        clock = self.backend.clock
        clock.advance((datetime.now(UTC) - clock.now()).total_seconds())

    @asynccontextmanager
    async def serving(self) -> AsyncIterator[None]:
        app = web.Application()
        app.router.add_get("/gateway", self.gateway.serve)
        app.router.add_route("*", "/api/v10{path:.*}", self._serve)
        runner = web.AppRunner(app, access_log=None, shutdown_timeout=0.1)
        await runner.setup()
        await web.TCPSite(runner, "127.0.0.1", 0).start()
        self.port = runner.addresses[0][1]
        self.gateway.url = f"ws://127.0.0.1:{self.port}/gateway"
        try:
            yield
        finally:
            for process in self._processes:
                if process.returncode is None:
                    process.terminate()
                    await process.wait()
            await runner.cleanup()

    async def start(self, *command: str, log: Path, **settings: str) -> asyncio.subprocess.Process:
        """Run `likeme COMMAND`, with all of its output in `log`."""
        environment = os.environ | {
            "DISCORD_TOKEN": TOKEN,
            "LIKEME_ADMIN_PORT": str(self.admin_port),
            "STAND_IN_PORT": str(self.port),
            "PYTHONPATH": os.pathsep.join([str(HERE / "site"), str(HERE.parent.parent)]),
            **settings,
        }
        with log.open("wb") as output:
            process = await asyncio.create_subprocess_exec(
                *(sys.executable, "-m", "cli", *command),
                env=environment,
                cwd=log.parent,
                stdout=output,
                stderr=output,
            )
        self._processes.append(process)
        return process

    def slash(self, user: int, channel: int, name: str, **options: str) -> Interaction:
        root, *subcommand = name.split()
        given = [{"name": key, "type": 3, "value": value} for key, value in options.items()]
        nested = [{"name": subcommand[0], "type": 1, "options": given}] if subcommand else given
        command = self.backend.commands[None][root, 1]
        data = {"id": command["id"], "name": root, "type": 1, "options": nested}
        return self._interact(discord.InteractionType.application_command, user, channel, data)

    def click(self, user: int, message: Message, label: str) -> Interaction:
        (button,) = [c for c in walk_components(message.components) if c.get("label") == label]
        data = {"custom_id": button["custom_id"], "component_type": 2}
        kind = discord.InteractionType.component
        return self._interact(kind, user, message.channel_id, data, message)

    def messages(self, interaction: Interaction) -> list[Message]:
        """Its original response and its follow-ups, as they now read."""
        in_channel = self.backend.messages[interaction.channel_id]
        ids = (interaction.message_id, *interaction.followup_ids)
        return [in_channel[one] for one in ids if one in in_channel]

    def showing(self, interaction: Interaction, text: str) -> Message | None:
        """Its message that has this in its words or on a button."""
        for message in self.messages(interaction):
            if text in json.dumps([message.content, message.embeds, message.components]):
                return message
        return None

    def _interact(
        self,
        kind: discord.InteractionType,
        user: int,
        channel: int,
        data: dict[str, Any],
        message: Message | None = None,
    ) -> Interaction:
        guild = self.backend.channels[channel].guild_id
        record, payload = base_payload(
            self.backend,
            type=kind.value,
            channel_id=channel,
            guild_id=guild,
            user_id=user,
            data=data,
        )
        if message:
            record.source_message_id = message.id
            payload["message"] = serializers.message_payload(self.backend, message)
        self.backend.emit("INTERACTION_CREATE", payload)
        return record

    async def _serve(self, request: web.Request) -> web.Response:
        path = request.match_info["path"]
        by_token = path.startswith(("/interactions/", "/webhooks/"))
        if not by_token and request.headers.get("Authorization") != f"Bot {TOKEN}":
            return _json({"message": "401: Unauthorized", "code": 0}, 401)
        if pattern := next((one for one in self.rate_limited if fnmatch(path, one)), None):
            self.rate_limited.remove(pattern)
            return _json({"message": "You are being rate limited.", "retry_after": 0.2}, 429)
        if path == "/gateway/bot":
            limit = {"total": 1000, "remaining": 1000, "reset_after": 0, "max_concurrency": 1}
            return _json({"url": self.gateway.url, "shards": 1, "session_start_limit": limit})
        body, files = await _read(request)
        try:
            result = router.dispatch(
                *(self.backend, request.method, path),
                json=body,
                params=dict(request.query),
                files=files,
                message_content_access=self.gateway.message_content,
            )
        except BackendError as error:
            return _json(error.to_json(), error.status)
        for observer in self.observers:
            observer(path)
        if path == "/oauth2/applications/@me":
            flags = discord.ApplicationFlags(
                gateway_message_content_limited=self.gateway.message_content
            )
            result |= {"flags": flags.value, **self.application}
        is_indexing = isinstance(result, dict) and result.get("code") == INDEX_NOT_READY
        return _json(result, 202 if is_indexing else 200)


async def until[Found](
    condition: Callable[[], Found | None], seconds: float = PATIENCE_SECONDS
) -> Found:
    async with asyncio.timeout(seconds):
        while not (found := condition()):  # noqa: ASYNC110
            await asyncio.sleep(0.05)
    return found


async def _read(request: web.Request) -> tuple[Any, list[Any]]:
    if request.content_type != "multipart/form-data":
        return (await request.json() if request.can_read_body else None), []
    form = await request.post()
    files = [
        SimpleNamespace(fp=field.file, filename=field.filename, description=None)
        for field in form.values()
        if isinstance(field, web.FileField)
    ]
    return json.loads(str(form["payload_json"])), files


def _json(body: Any, status: int = 200) -> web.Response:
    # discord.py takes a charset for "not JSON", and a 429 without Via for a ban by Cloudflare.
    headers = {"Content-Type": "application/json", "Via": "1.1 google"}
    return web.Response(body=json.dumps(body).encode(), status=status, headers=headers)
