"""The gateway: one shard, with sessions that can be resumed or lost."""

import asyncio
import copy
import json
from collections.abc import Mapping
from contextlib import suppress
from typing import Any

import discord
from aiohttp import web
from simcord import intents
from simcord.backend import Backend, serializers

DISPATCH, HEARTBEAT, IDENTIFY, RESUME, INVALID_SESSION, HELLO, ACK = 0, 1, 2, 6, 9, 10, 11


class Gateway:
    def __init__(self, backend: Backend) -> None:
        self._backend = backend
        self._events: list[str] | None = None  # of the session, in sequence
        self._outbox: asyncio.Queue[str] = asyncio.Queue()
        self._socket: web.WebSocketResponse | None = None
        self.url = ""
        self.message_content = True  # the switch in the Developer Portal
        self.identified: list[discord.Intents] = []
        self.resumes = 0
        backend.subscribers.append(self._dispatch)

    async def drop(self, *, resumable: bool) -> None:
        """Whatever is dispatched before the client is back is replayed, or else lost."""
        self._outbox = asyncio.Queue()
        if not resumable:
            self._events = None
        if self._socket is not None:
            await self._socket.close(code=4000)

    async def serve(self, request: web.Request) -> web.WebSocketResponse:
        socket = self._socket = web.WebSocketResponse()
        await socket.prepare(request)
        await socket.send_json({"op": HELLO, "d": {"heartbeat_interval": 41250}})
        sender = None
        async for frame in socket:
            op, data = (payload := json.loads(frame.data))["op"], payload["d"]
            if op == HEARTBEAT:
                await socket.send_json({"op": ACK, "d": None})
            elif op == RESUME and self._events is None:
                await socket.send_json({"op": INVALID_SESSION, "d": False})
            elif op in (IDENTIFY, RESUME):
                self._outbox = asyncio.Queue()
                sender = asyncio.create_task(_send(self._outbox, socket))
                if op == RESUME:
                    self._resume(data["seq"])
                elif not self._identify(discord.Intents._from_value(data["intents"])):
                    await socket.close(code=4014)
        if sender:
            sender.cancel()
        return socket

    def _identify(self, wanted: discord.Intents) -> bool:
        self.identified.append(wanted)
        if wanted.message_content and not self.message_content:
            return False
        backend, self._events = self._backend, []
        ready = {
            "v": 10,
            "user": serializers.user_payload(backend.bot_user),
            "guilds": [{"id": str(guild), "unavailable": True} for guild in backend.guilds],
            "session_id": "session",
            "resume_gateway_url": self.url,
            "shard": [0, 1],
            "application": {"id": str(backend.application_id), "flags": 0},
        }
        self._dispatch("READY", ready)
        for guild in backend.guilds.values():
            self._dispatch("GUILD_CREATE", serializers.guild_create_payload(backend, guild))
        return True

    def _resume(self, sequence: int) -> None:
        self.resumes += 1
        for event in (self._events or [])[sequence:]:
            self._outbox.put_nowait(event)
        self._dispatch("RESUMED", {})

    def _dispatch(self, event: str, payload: Mapping[str, Any]) -> None:
        if self._events is None:
            return
        needed, declared = intents.required_intent(event, payload), self.identified[-1]
        if needed and not getattr(declared, needed):
            return
        data, bot_id = copy.deepcopy(dict(payload)), self._backend.bot_user.id
        if event in ("MESSAGE_CREATE", "MESSAGE_UPDATE") and not declared.message_content:
            intents.censor_message(data, bot_id, backend=self._backend)
        if event == "GUILD_CREATE":
            intents.prune_guild_create(data, declared, bot_id)
        frame = json.dumps({"op": DISPATCH, "t": event, "s": len(self._events) + 1, "d": data})
        self._events.append(frame)
        self._outbox.put_nowait(frame)


async def _send(outbox: asyncio.Queue[str], socket: web.WebSocketResponse) -> None:
    with suppress(ConnectionError):
        while True:
            await socket.send_str(await outbox.get())
