"""Many members ask at once, while the history of others is being read.

The real `likeme bot` process and the real models answer a stand-in for Discord on loopback. So
the times hold no network, and the stand-in shares the machine's cores with the bot.
"""

import asyncio
import time
from collections.abc import Iterator, Sequence
from itertools import cycle, islice
from pathlib import Path
from statistics import median

import click

from scripts.benchmark.measuring import new_home, watching_children
from scripts.benchmark.report import GB, Row
from scripts.benchmark.samples import DRAFTS, chat
from tests.discord_stand_in.community import Community
from tests.discord_stand_in.server import StandIn, until

ASKERS, MESSAGES_OF_AN_ASKER = 5, 100
JOINERS, MESSAGES_OF_A_JOINER = 1, 1000


async def crowd(folder: Path, scale: int) -> list[Row]:
    community, texts = Community(StandIn()), chat()

    def add_members(count: int, messages: int) -> list[int]:
        return [community.add_member(islice(texts, messages)) for _ in range(scale * count)]

    askers = add_members(ASKERS, MESSAGES_OF_AN_ASKER)
    joiners = add_members(JOINERS, MESSAGES_OF_A_JOINER)
    async with community.stand_in.serving():
        with watching_children("`likeme bot`, until it is ready") as start:
            await community.start("bot", folder / "log.txt")
        await community.join_and_be_read(askers)
        await asyncio.gather(*map(community.join, joiners))
        with watching_children("") as burst:
            acknowledged, answered, pages = await ask_at_once(community, askers)
    size = f"{len(askers)} at once"
    return [
        start,
        Row(f"{size}: the last acknowledgement", max(acknowledged), within=1),
        Row(f"{size}: the median answer", median(answered)),
        Row(
            f"{size}: the last answer, with {pages} pages of history read meanwhile",
            *(max(answered), burst.memory),
            within=15,
            fits=GB,
        ),
    ]


async def ask_at_once(
    community: Community, members: list[int]
) -> tuple[list[float], list[float], int]:
    """Seconds to each acknowledgement and each rewrite, and the pages searched in that time."""
    stand_in = community.stand_in
    served: list[tuple[str, float]] = []
    stand_in.observers.append(lambda path: served.append((path, time.perf_counter() - start)))
    start = time.perf_counter()
    asked = [community.ask(*pair) for pair in zip(members, cycle(DRAFTS), strict=False)]
    await until(lambda: all(one.responded and not one.loading for one in asked))
    for one in asked:
        if not community.is_rewritten(one):
            raise click.ClickException(f"Not a rewrite: {stand_in.messages(one)[0].content}")
    times = [[seconds for path, seconds in served if f"/{one.token}/" in path] for one in asked]
    searches = sum(path.endswith("/search") for path, _ in served)
    return [each[0] for each in times], [each[-1] for each in times], searches


def measure(scales: Sequence[int]) -> Iterator[Row]:
    for place, scale in enumerate(scales):
        with new_home() as folder:
            start, *rows = asyncio.run(crowd(folder, scale))
        yield from rows if place else [start, *rows]
