"""The published method's stack: `transformers`, Flan-T5-small and 4 beams."""

import os
from collections.abc import Sequence
from typing import NamedTuple

from engine.models import WORDING
from scripts.benchmark.measuring import timed
from scripts.benchmark.report import Row

PROMPTS_TO_CHOOSE_THREADS = 8


class Task(NamedTuple):
    prompt: str
    # It writes as many tokens as the shortest of these has, so odd spellings cannot slow it.
    as_long_as: Sequence[str]


def time_transformers(tasks: Sequence[Task]) -> Row:
    """The time for each task, with the count of threads that is quickest here."""
    import torch
    from transformers import AutoModelForSeq2SeqLM, AutoTokenizer

    tokenizer = AutoTokenizer.from_pretrained(WORDING.base)
    model = AutoModelForSeq2SeqLM.from_pretrained(WORDING.base)
    lengths = [min(map(len, tokenizer(list(task.as_long_as)).input_ids)) for task in tasks]

    @torch.inference_mode()
    def generate(count: int) -> None:
        for task, length in zip(tasks[:count], lengths, strict=False):
            inputs = tokenizer(task.prompt, return_tensors="pt")
            model.generate(**inputs, num_beams=4, min_new_tokens=length, max_new_tokens=length)

    def with_threads(threads: int, count: int) -> Row:
        torch.set_num_threads(threads)
        generate(1)
        what = f"`transformers` at its best thread count ({threads})"
        return timed(what, lambda: generate(count), min(count, len(tasks)))

    cores = os.cpu_count() or 1
    counts = {min(2**power, cores) for power in range(cores.bit_length() + 1)}
    best = min(counts, key=lambda threads: with_threads(threads, PROMPTS_TO_CHOOSE_THREADS).seconds)
    return with_threads(best, len(tasks))
