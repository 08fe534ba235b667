"""Time whole rewrites beside the published method's stack, in one run. Use a quiet machine."""

import os
import time
from collections.abc import Callable, Sequence
from dataclasses import replace
from itertools import cycle
from pathlib import Path

import click
import psutil

from cli.demo import GUILD, load_demo_server
from cli.restyle import answer_rows
from engine.app import Engine
from engine.models import WORDING
from engine.rewrite.prompt import lamp_prompt
from engine.rewrite.request import MAX_DRAFT_CHARACTERS, Request
from engine.settings import load_settings

DRAFTS = Path(__file__).parents[1] / "engine" / "evaluation" / "data" / "drafts.txt"


def seconds(work: Callable[[], object]) -> float:
    started = time.perf_counter()
    work()
    return time.perf_counter() - started


def baseline_seconds(prompts: Sequence[str], like: Sequence[tuple[str, str]]) -> dict[int, float]:
    """By thread count. Each output is as long as the shorter of the draft and our rewrite."""
    import torch
    from transformers import AutoModelForSeq2SeqLM, AutoTokenizer

    tokenizer = AutoTokenizer.from_pretrained(WORDING.base)
    model = AutoModelForSeq2SeqLM.from_pretrained(WORDING.base)
    lengths = [min(len(tokenizer(text).input_ids) for text in pair) for pair in like]

    def generate(count: int = len(prompts)) -> None:
        for prompt, length in zip(prompts[:count], lengths, strict=False):
            inputs = tokenizer(prompt, return_tensors="pt")
            model.generate(**inputs, num_beams=4, min_new_tokens=length, max_new_tokens=length)

    timings = {}
    for threads in sorted({1, 2, os.cpu_count() or 1}):
        torch.set_num_threads(threads)
        generate(2)
        timings[threads] = seconds(generate) / len(prompts)
    return timings


@click.command()
@click.option("--drafts", type=click.Path(exists=True, path_type=Path), default=DRAFTS)
def main(drafts: Path) -> None:
    """DRAFTS has one draft a line. Each is used once, so no cache can answer."""
    texts = list(dict.fromkeys(drafts.read_text("utf-8").splitlines()))
    with Engine(load_settings()).scratch() as engine:
        members = load_demo_server(engine)
        requests = [Request(GUILD, *pair) for pair in zip(cycle(members), texts, strict=False)]
        restyle = engine.rewriter.restyle
        for member in members:
            restyle(Request(GUILD, member, "This request only warms the models."))

        outputs: list[str] = []
        rows = list(enumerate({"member": r.member, "text": r.text} for r in requests))
        ways: dict[str, Callable[[], object]] = {
            "One request": lambda: outputs.extend(restyle(r).text for r in requests),
            "With two alternatives": lambda: [
                restyle(replace(r, alternatives=2)) for r in requests
            ],
            "--batch": lambda: list(answer_rows(engine, rows, {"guild": GUILD})),
        }
        ours = {name: seconds(work) / len(requests) for name, work in ways.items()}
        longest = " ".join(texts * 40)[:MAX_DRAFT_CHARACTERS]
        long_draft = seconds(lambda: restyle(Request(GUILD, members[0], longest)))
        memory = psutil.Process().memory_info().rss  # before the baseline brings torch in
        prompts = [
            lamp_prompt(r.text, engine.profiles.get(GUILD, r.member).typical(1)) for r in requests
        ]

    baselines = baseline_seconds(prompts, list(zip(texts, outputs, strict=True)))
    for threads, each in baselines.items():
        click.echo(f"{f'transformers, {threads} thread(s)':28}{each * 1000:6.0f} ms")
    for name, each in ours.items():
        click.echo(f"{name:28}{each * 1000:6.0f} ms {min(baselines.values()) / each:5.1f} times")
    click.echo(f"{f'{len(longest):,} characters':28}{long_draft * 1000:6.0f} ms")
    click.echo(f"{'Memory while serving':28}{memory / 1e6:6.0f} MB")


if __name__ == "__main__":
    main()
