"""Keep `likeme run` busy on loopback, kill its parts at random, and check that nothing is lost.

Run `python -m scripts.soak` on Linux. Nothing is killed in the first half, so that a leak would
show. It exits with 1 if a check fails.
"""

import asyncio
import random
import sys
from contextlib import closing, suppress
from pathlib import Path

import click
from tabulate import tabulate

from admin.password import Password
from engine.app import Engine
from engine.settings import load_settings
from engine.store import Store
from engine.store.jobs import Jobs
from scripts import soak_checks as checks
from scripts.benchmark.measuring import likeme, new_home
from scripts.benchmark.samples import DRAFTS, FIRST_MEMBER, chat, write_export
from tests.admin_visitor import look_at_every_page
from tests.discord_stand_in.community import Community
from tests.discord_stand_in.deployment import JOB, PARTS, Deployment
from tests.discord_stand_in.server import JOB_PATIENCE_SECONDS, StandIn, until
from tests.discord_stand_in.traffic import Traffic

AUTHORS, IMPORTED_OF_EACH = 4, 1000
TRAINING_MINUTES = 0.25
VICTIMS = ("bot", "bot", "bot", "admin", "admin", "worker")
MEMORY_READINGS, READINGS_BETWEEN_VISITS = 100, 5


class Soak:
    def __init__(self, folder: Path, store: Store, seed: int) -> None:
        self.store, self.rng = store, random.Random(seed)
        self.community = Community(StandIn())
        self.guild, self.folder = str(self.community.guild), folder
        self.traffic = Traffic(self.community, chat(seed), DRAFTS, self.rng)
        self.deployment = Deployment(self.community, folder, LIKEME_NIGHTLY="false")
        self.memory: dict[str, list[int]] = {part: [] for part in PARTS}
        self.password = Password(store).reset()
        self.visits: list[list[str]] = []  # the admin's broken pages at each

    async def run(self, seconds: float) -> list[checks.Check]:
        over = asyncio.Event()
        async with self.community.stand_in.serving():
            await self.deployment.start()
            await self.community.join_and_be_read(self.traffic.members)
            async with asyncio.TaskGroup() as load:
                load.create_task(self.traffic.chat(over))
                load.create_task(self.traffic.keep_asking(self.deployment, over))
                await asyncio.gather(self.watch_memory(seconds / 2), self.import_and_forget())
                await asyncio.gather(self.make_trouble(seconds / 2), asyncio.sleep(seconds / 2))
                over.set()
            await self.visit_admin()
            return [
                checks.answers(self.traffic),
                await checks.cut_off_requests(self.traffic),
                await checks.messages(self.traffic, self.store, self.guild),
                checks.imports(self.store, self.guild, AUTHORS, 2 * IMPORTED_OF_EACH),
                checks.training(self.store),
                checks.database(self.store),
                checks.pages(self.visits),
                checks.logs(self.deployment),
                checks.restarts(self.deployment),
                *(checks.memory(*both) for both in self.memory.items()),
            ]

    async def visit_admin(self) -> None:
        port = self.community.stand_in.admin_port
        self.visits.append(await look_at_every_page(port, self.password))

    async def watch_memory(self, seconds: float) -> None:
        for number in range(1, 1 + MEMORY_READINGS):
            visit = [self.visit_admin()] if number % READINGS_BETWEEN_VISITS == 0 else []
            await asyncio.gather(asyncio.sleep(seconds / MEMORY_READINGS), *visit)
            processes = self.deployment.processes()
            for part, readings in self.memory.items():
                readings.append(processes[part].memory_info().rss)

    def importing(self, seed: int) -> list[str]:
        export = write_export(self.folder / "chat.jsonl", AUTHORS * IMPORTED_OF_EACH, AUTHORS, seed)
        return ["import", str(export), "--guild", self.guild, "--consented"]

    async def import_and_forget(self) -> None:
        await asyncio.to_thread(likeme, *self.importing(seed=1))
        forget = ("forget", "--guild", self.guild, "--member", FIRST_MEMBER, "--yes")
        await asyncio.to_thread(likeme, *forget)

    async def make_trouble(self, seconds: float) -> None:
        await self.kill_an_import()
        await self.kill_a_job()
        victims = self.rng.sample([*VICTIMS, "everything"], len(VICTIMS) + 1)
        for victim in victims:
            await asyncio.sleep(self.rng.uniform(0, seconds / len(victims)))
            await self.kill_during_a_request(victim)

    async def kill_during_a_request(self, victim: str) -> None:
        """Within moments of its acknowledgement, when there is most to lose."""
        asked, deaths = self.traffic.ask(), self.deployment.bot_deaths
        answer = asyncio.create_task(self.traffic.follow(asked, self.deployment, deaths))
        await until(lambda: asked.interaction.responded)
        everything = victim == "everything"
        await (self.deployment.cut_power() if everything else self.deployment.kill(victim))
        await answer

    async def kill_an_import(self) -> None:
        command = self.importing(seed=2)
        process = await self.community.stand_in.start(*command, log=self.folder / "import.txt")
        await asyncio.sleep(self.rng.uniform(0.5, 1.5))
        with suppress(ProcessLookupError):
            process.kill()
            self.deployment.kills.append("import")
        await asyncio.to_thread(likeme, *command)

    async def kill_a_job(self) -> None:
        """Twice, since a third death fails a job by design."""
        train = ("train", "restyle", "--guild", self.guild, "--minutes", TRAINING_MINUTES)
        await asyncio.to_thread(likeme, *train, "--background")
        for victim in (JOB, "worker"):
            await until(lambda: JOB in self.deployment.processes())
            await asyncio.sleep(self.rng.uniform(1, 20))
            await self.deployment.kill(victim)
        await until(lambda: not Jobs(self.store).open(), JOB_PATIENCE_SECONDS)


@click.command(help=__doc__)
@click.option("--minutes", default=20.0, show_default=True, type=click.FloatRange(1))
@click.option("--seed", default=0, show_default=True, help="Of the traffic and the kills.")
def main(minutes: float, seed: int) -> None:
    with new_home() as folder, closing(Engine(load_settings())) as engine:
        found = asyncio.run(Soak(folder, engine.store, seed).run(60 * minutes))
    rows = [("passed" if passed else "FAILED", finding) for passed, finding in found]
    click.echo(tabulate(rows, ["Check", "Finding"], "github"))
    sys.exit(0 if all(passed for passed, _ in found) else 1)


if __name__ == "__main__":
    main()
