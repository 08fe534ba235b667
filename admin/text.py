"""Showing names and texts as text.

Streamlit reads labels, captions and alerts as Markdown, remote images included. So whatever a
member or a file may have written goes through this module, `st.text`, a select box or a data frame.
"""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from difflib import SequenceMatcher
from html import escape
from typing import Literal

import streamlit as st

from engine.errors import LikemeError
from engine.text.sentences import split_sentences

Tone = Literal["problem", "notice", "success", "quote", "muted", "name"]


def _html(kind: str, markup: str) -> None:
    st.html(f'<div class="likeme {kind}"{" role=alert" * (kind == "problem")}>{markup}</div>')


def plain(tone: Tone, text: str) -> None:
    _html(tone, escape(text))


def chips(texts: Iterable[str]) -> None:
    _html("chips", "".join(f"<span>{escape(text)}</span>" for text in texts))


def word_diff(before: str, after: str) -> None:
    old, new = ([str(one) for one in split_sentences(text)] for text in (before, after))
    # Sentence by sentence where they line up, or a common word would be matched across them.
    pairs = zip(old, new, strict=True) if len(old) == len(new) > 1 else [(before, after)]
    _html("diff", " ".join(piece for pair in pairs for piece in _marked(*pair)))


def _marked(before: str, after: str) -> list[str]:
    old, new, pieces = before.split(), after.split(), []
    changes = SequenceMatcher(None, old, new, autojunk=False).get_opcodes()
    for change, start, end, new_start, new_end in changes:
        runs = [("del", old[start:end]), ("ins", new[new_start:new_end])]
        for tag, words in [("span", old[start:end])] if change == "equal" else runs:
            pieces += [f"<{tag}>{escape(' '.join(words))}</{tag}>"] * bool(words)
    return pieces


@contextmanager
def explained() -> Iterator[None]:
    """Show a failure that the operator can fix, and go on with the page."""
    try:
        yield
    except LikemeError as error:
        plain("problem", str(error))
