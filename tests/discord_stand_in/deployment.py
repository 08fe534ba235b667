"""`likeme run` beside the stand-in, with a way to find and kill each of its processes."""

import asyncio
from contextlib import suppress
from pathlib import Path

import psutil

from tests.discord_stand_in.community import READY, Community
from tests.discord_stand_in.server import until

JOB = "engine.jobs.process"
PARTS = ("run", "bot", "worker", "admin")


class Deployment:
    def __init__(self, community: Community, folder: Path, **settings: str) -> None:
        self._community, self._folder, self._settings = community, folder, settings
        self._logs: list[Path] = []
        self.bot_is_up = asyncio.Event()
        self.bot_deaths = 0
        self.kills: list[str] = []

    async def start(self) -> None:
        self._logs.append(self._folder / f"log-{len(self._logs)}.txt")
        self._supervisor = await self._community.start("run", self._logs[-1], **self._settings)
        self.bot_is_up.set()

    def log(self) -> str:
        return "".join(log.read_text("utf-8") for log in self._logs)

    def processes(self) -> dict[str, psutil.Process]:
        found, supervisor = {}, psutil.Process(self._supervisor.pid)
        for process in (supervisor, *supervisor.children(recursive=True)):
            with suppress(psutil.NoSuchProcess):
                found |= dict.fromkeys({JOB, *PARTS}.intersection(process.cmdline()), process)
        return found

    async def kill(self, name: str) -> None:
        """Returns once the supervisor or the worker has put another in its place."""
        victim = await until(lambda: self.processes().get(name))
        logins = self.log().count(READY)
        self._note_kill(name, takes_bot=name == "bot")
        victim.kill()
        await until(lambda: self.processes().get(name, victim) != victim)
        if name == "bot":
            await until(lambda: self.log().count(READY) > logins)
            self.bot_is_up.set()

    async def cut_power(self) -> None:
        self._note_kill("everything", takes_bot=True)
        for process in self.processes().values():
            process.kill()
        await self._supervisor.wait()
        await self.start()

    def _note_kill(self, name: str, takes_bot: bool) -> None:
        self.kills.append(name)
        if takes_bot:
            self.bot_is_up.clear()
            self.bot_deaths += 1
