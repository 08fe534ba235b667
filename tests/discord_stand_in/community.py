"""A server on the stand-in whose members join, for the benchmark and the soak."""

import asyncio
from collections.abc import Iterable
from pathlib import Path

from simcord.backend.models import Interaction

from tests.discord_stand_in.server import StandIn, until

READY = "Ready as"


class Community:
    def __init__(self, stand_in: StandIn) -> None:
        self.stand_in, self.backend = stand_in, stand_in.backend
        self.guild = self.backend.create_guild("Game night").id
        self.channel = self.backend.create_channel(self.guild, "general").id

    async def start(self, command: str, log: Path, **settings: str) -> asyncio.subprocess.Process:
        """Returns once the bot is ready."""
        process = await self.stand_in.start(command, log=log, **settings)

        def is_ready() -> bool:
            if process.returncode is not None:
                raise RuntimeError(f"likeme {command} ended:\n{log.read_text('utf-8')}")
            return READY in log.read_text("utf-8")

        await until(is_ready)
        return process

    def add_member(self, history: Iterable[str]) -> int:
        member = self.backend.make_user(f"member{len(self.backend.users)}").id
        self.backend.add_member(self.guild, member)
        for text in history:
            self.backend.create_message(self.channel, member, text)
        return member

    async def join(self, member: int) -> Interaction:
        """Returns as the bot starts to read their history."""
        asked = self.stand_in.slash(member, self.channel, "style show")
        invitation = await until(lambda: self.stand_in.showing(asked, "Not now"))
        joining = self.stand_in.click(member, invitation, "Join")
        # A short history is read between two looks.
        stages = "You have joined", "finished reading"
        await until(lambda: any(self.stand_in.showing(joining, stage) for stage in stages))
        return joining

    async def join_and_be_read(self, members: Iterable[int]) -> None:
        joined = await asyncio.gather(*map(self.join, members))
        await until(lambda: all(self.stand_in.showing(one, "finished reading") for one in joined))

    def ask(self, member: int, draft: str) -> Interaction:
        return self.stand_in.slash(member, self.channel, "restyle", text=draft)

    def is_rewritten(self, asked: Interaction) -> bool:
        return self.stand_in.showing(asked, "What changed") is not None
