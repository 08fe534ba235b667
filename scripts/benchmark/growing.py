"""A serving process as one member's history and the number of servers grow."""

from collections.abc import Iterator, Sequence
from contextlib import closing
from dataclasses import replace
from itertools import cycle, islice

from engine.app import Engine
from engine.rewrite.request import Request
from engine.settings import load_settings
from engine.store import FILES, Giver, NewText, Origin
from scripts.benchmark.measuring import in_new_process, new_home, timed
from scripts.benchmark.report import GB, Row
from scripts.benchmark.samples import DRAFTS, chat

MESSAGES_OF_ONE = 5000
SERVERS, MESSAGES_OF_EACH = 10, 200
REQUESTS = 20


def add_texts(engine: Engine, guild: str, member: str, texts: Iterator[str], count: int) -> None:
    new = [NewText(member, text, Origin.OWN) for text in islice(texts, count)]
    engine.store.texts.add(guild, new, FILES)


def populate(members: list[tuple[str, str]], messages: int) -> None:
    """As an import leaves them: joined, stored and embedded."""
    texts = chat()
    with closing(Engine(load_settings())) as engine:
        for guild, member in members:
            engine.store.members.join(guild, member, [FILES], Giver.OPERATOR)
            add_texts(engine, guild, member, texts, messages)
            engine.profiles.embed(guild, member)


def one_large_member(messages: int) -> list[Row]:
    who, size, drafts, texts = ("server", "member"), f"{messages:,} messages", iter(DRAFTS), chat(1)
    with new_home(), closing(Engine(load_settings())) as engine:
        in_new_process(populate, [who], messages)
        engine.rewriter.warm()
        next(texts)  # reads its sentences, which is not to be timed

        def ask(count: int, new_messages: int = 0) -> None:
            for draft in islice(drafts, count):
                if new_messages:
                    add_texts(engine, *who, texts, new_messages)
                engine.rewriter.restyle(Request(*who, draft))

        return [
            timed(f"{size}: the member's first request", lambda: ask(1)),
            timed(f"{size}: a warm request", lambda: ask(REQUESTS), REQUESTS),
            timed(f"{size}: a new message and a request", lambda: ask(REQUESTS, 1), REQUESTS),
        ]


def many_servers(servers: int) -> list[Row]:
    members = [(f"server{number}", "member") for number in range(servers)]
    with new_home(), closing(Engine(load_settings())) as engine:
        in_new_process(populate, members, MESSAGES_OF_EACH)
        engine.rewriter.warm()

        def ask_in_turn() -> None:
            for who, draft in zip(members, cycle(DRAFTS), strict=False):
                engine.rewriter.restyle(Request(*who, draft))

        what = f"{servers} servers: a first request from each"
        return [timed(what, ask_in_turn, len(members))]


def measure(scales: Sequence[int]) -> Iterator[Row]:
    for work, usual in ((one_large_member, MESSAGES_OF_ONE), (many_servers, SERVERS)):
        for scale in scales:
            yield from (replace(row, fits=GB) for row in in_new_process(work, scale * usual))
