"""Whole warm requests (Flan-T5, checks, habits and ranking) beside the published method.

Each way of asking gets a process of its own and sees each draft once, so no cache can answer.
"""

from collections.abc import Iterator, Sequence
from contextlib import closing, contextmanager
from dataclasses import replace
from itertools import cycle

from cli.demo import GUILD, load_demo_server
from cli.restyle import answer_rows
from engine.app import Engine
from engine.errors import LikemeError
from engine.rewrite.prompt import lamp_prompt
from engine.rewrite.request import MAX_DRAFT_CHARACTERS, Request
from engine.settings import load_settings
from scripts.benchmark.baseline import Task, time_transformers
from scripts.benchmark.measuring import in_new_process, new_home, timed
from scripts.benchmark.report import GB, Row
from scripts.benchmark.samples import DRAFTS

LONG_DRAFT_CHARACTERS = 400


@contextmanager
def warm_server() -> Iterator[tuple[Engine, list[Request]]]:
    """The demo's members, and a request for each draft."""
    with new_home(), closing(Engine(load_settings())) as engine:
        members = load_demo_server(engine)
        for member in members:
            engine.rewriter.restyle(Request(GUILD, member, "This request only warms the models."))
        yield engine, [Request(GUILD, *pair) for pair in zip(cycle(members), DRAFTS, strict=False)]


def one_by_one(what: str, alternatives: int) -> tuple[Row, list[Task]]:
    """Also the same work as the published method would be given it."""
    with warm_server() as (engine, requests):
        outputs: list[str] = []
        asked = [replace(request, alternatives=alternatives) for request in requests]
        rewrites = (engine.rewriter.restyle(request).text for request in asked)
        row = timed(what, lambda: outputs.extend(rewrites), len(asked))
        examples = [engine.profiles.get(GUILD, request.member).typical(1) for request in asked]
    return row, [
        Task(lamp_prompt(draft, example), (draft, output))
        for draft, example, output in zip(DRAFTS, examples, outputs, strict=True)
    ]


def in_a_batch() -> Row:
    with warm_server() as (engine, requests):
        rows = enumerate({"member": request.member, "text": request.text} for request in requests)

        def answer_all() -> None:
            for _, result in answer_rows(engine, rows, {"guild": GUILD}):
                if isinstance(result, LikemeError):
                    raise result

        return timed("`--batch`, for each draft", answer_all, len(requests))


def long_draft(characters: int) -> Row:
    with warm_server() as (engine, requests):
        request = replace(requests[0], text=" ".join(DRAFTS)[:characters])
        what = f"A draft of {characters:,} characters"
        return timed(what, lambda: engine.rewriter.restyle(request))


def measure(scales: Sequence[int]) -> Iterator[Row]:
    single, tasks = in_new_process(one_by_one, "One request", 0)
    with_more, _ = in_new_process(one_by_one, "With two alternatives, as on Discord", 2)
    batched = in_new_process(in_a_batch)
    baseline = in_new_process(time_transformers, tasks)
    yield baseline
    for row, times in ((single, 5), (with_more, None), (batched, 8)):
        yield replace(row, baseline=baseline.seconds, times=times, fits=GB)
    for length in sorted({min(s * LONG_DRAFT_CHARACTERS, MAX_DRAFT_CHARACTERS) for s in scales}):
        yield replace(in_new_process(long_draft, length), fits=GB)
