"""Flan-T5's prompt for a title, the same in training and in serving."""

from collections.abc import Sequence
from typing import Literal

from engine.headline.post import Post
from engine.rewrite.prompt import shorten_example

Size = Literal["short", "medium", "long"]


def size_of(words: float) -> Size:
    return "short" if words < 5 else "medium" if words < 10 else "long"


def title_prompt(post: Post, size: Size, titles: Sequence[str]) -> str:
    return f"{'; '.join(map(shorten_example, titles))} | {size} title: {post.opening}".lstrip()


def lamp_title_prompt(post: Post, examples: Sequence[tuple[str, str]]) -> str:
    """LaMP-4's prompt, from (text, title) pairs. A model with no adapter follows this one."""
    request = f"Generate a headline for the following article: {post.opening}"
    shown = [f'"{title}" is the title for "{shorten_example(text)}"' for text, title in examples]
    return f"{' , and '.join(shown)} . {request}" if shown else request
