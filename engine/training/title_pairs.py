"""Prompts and targets for the headline adapter, from the model-written posts that ship."""

import random
from collections.abc import Sequence
from pathlib import Path

from engine.headline.manner import in_sentence_case
from engine.headline.post import Post, read_post
from engine.headline.prompt import size_of, title_prompt
from engine.training.wording_pairs import Pair

POSTS = Path(__file__).with_name("data") / "titles"
LOWER_CASE_SHARE = 0.2
NO_EXAMPLE_SHARE = 0.5


def title_pair(post: Post, title: str, examples: Sequence[str]) -> Pair:
    prompt = title_prompt(post, size_of(len(title.split())), examples)
    return Pair(prompt, in_sentence_case(title, post))


def shipped_titles() -> list[tuple[str, str]]:
    """(text, title). Each post has two titles, a fuller one and a short one."""
    rows = (
        line.split(" | ")
        for path in sorted(POSTS.glob("*.txt"))
        for line in path.read_text("utf-8").splitlines()
    )
    return [(text, title) for text, *titles in rows for title in titles]


def shipped_epoch(rng: random.Random) -> list[Pair]:
    """An example is any other title, which teaches the model to take no words from it."""
    rows, pairs = shipped_titles(), []
    for text, title in rng.sample(rows, len(rows)):
        post = read_post(text.lower() if rng.random() < LOWER_CASE_SHARE else text)
        examples = [] if rng.random() < NO_EXAMPLE_SHARE else [rng.choice(rows)[1]]
        pairs.append(title_pair(post, title, examples))
    return pairs
