"""`likeme run` through its first start, imports and nightly runs, while a member keeps asking."""

import asyncio
from collections.abc import Iterator, Sequence
from contextlib import closing
from itertools import cycle, islice
from pathlib import Path

import click

from admin.password import Password
from engine.app import Engine
from engine.jobs.nightly import report, start_night
from engine.settings import load_settings
from engine.store.jobs import Jobs
from engine.store.registry import Registry
from scripts.benchmark.importing import IMPORT
from scripts.benchmark.measuring import likeme, new_home, watching_children
from scripts.benchmark.report import GB, Row
from scripts.benchmark.samples import DRAFTS, GUILD, chat, write_export
from tests.admin_visitor import look_at_every_page
from tests.discord_stand_in.community import Community
from tests.discord_stand_in.server import JOB_PATIENCE_SECONDS, StandIn, until

MESSAGES, MEMBERS = 500, 5
TRAINING_SECONDS = 10
SECONDS_BETWEEN_REQUESTS = 6
FITS = 2 * GB


async def run(folder: Path, engine: Engine, scales: Sequence[int]) -> list[Row]:
    community = Community(StandIn())
    member = community.add_member(islice(chat(), 100))
    settings = {
        "LIKEME_CACHE": str(folder / "cache"),
        "LIKEME_TRAIN_MINUTES": str(TRAINING_SECONDS / 60),
        "LIKEME_NIGHTLY": "false",  # only the nights that are started here
    }
    async with community.stand_in.serving():
        with watching_children("First start, converting the models", fits=FITS) as row:
            await community.start("run", folder / "log.txt", **settings)
        rows = [row]
        await community.join_and_be_read([member])
        password = Password(engine.store).reset()
        for scale in scales:
            size = f"{scale * MESSAGES:,} messages"
            export = write_export(folder / "chat.jsonl", scale * MESSAGES, MEMBERS, scale)
            with watching_children(f"An import of {size} beside it", fits=FITS) as row:
                await asyncio.to_thread(likeme, *IMPORT, export)
            rows.append(row)
            with watching_children("Every page of the admin, once", fits=FITS) as row:
                if broken := await look_at_every_page(community.stand_in.admin_port, password):
                    raise click.ClickException(f"These pages were not drawn: {broken}")
            rows.append(row)
            what = f"A nightly run after it, with {TRAINING_SECONDS} s of training"
            with watching_children(what, fits=FITS) as row:
                await night(engine, community, member)
            rows.append(row)
    return rows


async def night(engine: Engine, community: Community, member: int) -> None:
    async def keep_asking() -> None:
        for draft in cycle(DRAFTS):
            community.ask(member, draft)
            await asyncio.sleep(SECONDS_BETWEEN_REQUESTS)

    models = Registry(engine.store)
    before, tonight = len(models.of(GUILD)), start_night(engine)
    asking = asyncio.create_task(keep_asking())
    await until(lambda: not Jobs(engine.store).open(), JOB_PATIENCE_SECONDS)
    asking.cancel()
    if len(models.of(GUILD)) == before:
        raise click.ClickException(f"The night made no model.\n{report(engine, tonight)}")


def measure(scales: Sequence[int]) -> Iterator[Row]:
    with new_home() as folder, closing(Engine(load_settings())) as engine:
        yield from asyncio.run(run(folder, engine, scales))
