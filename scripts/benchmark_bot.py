"""Many members ask at once while history is being read. Run: python -m scripts.benchmark_bot

The real `likeme bot` process and the real models answer a stand-in for Discord on loopback. So
the times hold no network, and the stand-in shares the machine's cores with the bot.
"""

import asyncio
import os
import statistics
import sys
import time
from pathlib import Path
from tempfile import TemporaryDirectory

import click
from simcord.backend.models import Interaction

from tests.discord_stand_in.samples import DRAFT, chatter
from tests.discord_stand_in.server import StandIn, until

ACKNOWLEDGED_WITHIN = 1.0
ANSWERED_WITHIN = 15.0
MESSAGES_OF_AN_ASKER = 100
MESSAGES_OF_A_JOINER = 1000


class Server:
    def __init__(self, stand_in: StandIn) -> None:
        self.stand_in, self.backend = stand_in, stand_in.backend
        self.guild = self.backend.create_guild("Benchmark").id
        self.channel = self.backend.create_channel(self.guild, "general").id

    def add_member(self, messages: int) -> int:
        member = self.backend.make_user(f"member{len(self.backend.users)}").id
        self.backend.add_member(self.guild, member)
        for text in chatter(messages):
            self.backend.create_message(self.channel, member, text)
        return member

    async def join(self, member: int) -> Interaction:
        asked = self.stand_in.slash(member, self.channel, "style show")
        invitation = await until(lambda: self.stand_in.showing(asked, "Not now"))
        return self.stand_in.click(member, invitation, "Join")

    def has_been_read(self, joining: Interaction) -> bool:
        return self.stand_in.showing(joining, "finished reading") is not None


async def measure(folder: Path, askers: int, joiners: int) -> bool:
    stand_in, log = StandIn(), folder / "log.txt"
    server = Server(stand_in)
    asking = [server.add_member(MESSAGES_OF_AN_ASKER) for _ in range(askers)]
    joining = [server.add_member(MESSAGES_OF_A_JOINER) for _ in range(joiners)]
    places = {"LIKEME_HOME": str(folder / "data"), "LIKEME_KEY_FILE": str(folder / "key")}
    async with stand_in.serving():
        bot = await stand_in.start("bot", log=log, **places)
        await until(lambda: bot.returncode is not None or "Ready as" in log.read_text("utf-8"))
        if bot.returncode is not None:
            raise click.ClickException(log.read_text("utf-8"))
        joined = await asyncio.gather(*map(server.join, asking))
        await until(lambda: all(map(server.has_been_read, joined)))

        imports = await asyncio.gather(*map(server.join, joining))
        await until(lambda: all(stand_in.showing(one, "You have joined") for one in imports))
        acknowledged, answered, searches = await ask_at_once(server, asking)
        unread = sum(not server.has_been_read(one) for one in imports)

    click.echo(
        f"{askers} members asked at once, on {os.cpu_count()} cores. Meanwhile the bot read "
        f"{searches} pages of history, and {unread} of {joiners} imports were still running."
    )
    in_time = [
        report("acknowledged", acknowledged, ACKNOWLEDGED_WITHIN),
        report("answered", answered, ANSWERED_WITHIN),
    ]
    return all(in_time)


async def ask_at_once(server: Server, members: list[int]) -> tuple[list[float], list[float], int]:
    """Seconds to each acknowledgement and each rewrite, and the pages searched in that time."""
    stand_in = server.stand_in
    served: list[tuple[str, float]] = []
    stand_in.observers.append(lambda path: served.append((path, time.perf_counter() - start)))
    start = time.perf_counter()
    asked = [
        # Drafts differ, because the rewriter answers equal requests once.
        stand_in.slash(member, server.channel, "restyle", text=f"{DRAFT} It is in room {number}.")
        for number, member in enumerate(members)
    ]
    await until(lambda: all(one.responded and not one.loading for one in asked))
    for one in asked:
        if not stand_in.showing(one, "What changed"):
            raise click.ClickException(f"Not a rewrite: {stand_in.messages(one)[0].content}")
    times = [[seconds for path, seconds in served if f"/{one.token}/" in path] for one in asked]
    searches = sum(path.endswith("/search") for path, _ in served)
    return [each[0] for each in times], [each[-1] for each in times], searches


def report(what: str, seconds: list[float], limit: float) -> bool:
    in_time = max(seconds) <= limit
    click.echo(
        f"{what:<13} median {statistics.median(seconds):5.2f} s, slowest {max(seconds):5.2f} s, "
        f"limit {limit:g} s: {'met' if in_time else 'MISSED'}"
    )
    return in_time


@click.command(help=__doc__)
@click.option("--members", default=50, type=click.IntRange(1, 100), help="How many ask at once.")
@click.option("--joining", default=10, type=click.IntRange(1), help="How many are being read.")
def main(members: int, joining: int) -> None:
    with TemporaryDirectory() as folder:
        sys.exit(0 if asyncio.run(measure(Path(folder), members, joining)) else 1)


if __name__ == "__main__":
    main()
