"""Whole warm requests for three titles, beside `transformers` writing one from the same prompt."""

from collections.abc import Iterator, Sequence
from contextlib import closing
from dataclasses import replace
from itertools import cycle
from pathlib import Path

from cli.demo import GUILD, load_demo_server
from engine.app import Engine
from engine.headline.post import read_post
from engine.headline.prompt import title_prompt
from engine.rewrite.request import Request
from engine.settings import load_settings
from scripts.benchmark.baseline import Task, time_transformers
from scripts.benchmark.measuring import in_new_process, new_home, timed
from scripts.benchmark.report import GB, Row

POSTS = Path(__file__).parents[2] / "engine" / "evaluation" / "data" / "posts.txt"


def one_by_one() -> tuple[Row, list[Task]]:
    posts = POSTS.read_text("utf-8").splitlines()
    with new_home(), closing(Engine(load_settings())) as engine:
        members = load_demo_server(engine)
        asked = [
            Request(GUILD, *pair, task="headline")
            for pair in zip(cycle(members), posts, strict=False)
        ]
        for request in asked[: len(members)]:
            engine.rewriter.restyle(replace(request, text="This request only warms the model."))
        titles: list[str] = []
        made = (engine.rewriter.restyle(request).text for request in asked)
        row = timed("One request, for three titles", lambda: titles.extend(made), len(asked))
    return row, [
        Task(title_prompt(read_post(post), "medium", []), [title])
        for post, title in zip(posts, titles, strict=True)
    ]


def measure(scales: Sequence[int]) -> Iterator[Row]:
    single, tasks = in_new_process(one_by_one)
    baseline = in_new_process(time_transformers, tasks)
    yield baseline
    yield replace(single, baseline=baseline.seconds, times=3, fits=GB)
