"""Small pieces that several pages use. Their arguments are the admin's own words, in Markdown."""

import csv
import io
import time
from typing import Any, Literal

import pandas as pd
import streamlit as st

from engine.app import Engine
from engine.jobs.nightly import local_time
from engine.text.english import counted

Colour = Literal["green", "orange", "red", "blue", "gray"]
COLOURS: dict[str, Colour] = {
    **dict.fromkeys(("done", "promoted", "live"), "green"),
    **dict.fromkeys(("declined", "rejected", "missed"), "orange"),
    **dict.fromkeys(("queued", "running"), "blue"),
    "failed": "red",
}
WRAPPING_ROW = 66  # pixels: a table wraps its text only in rows over 4 rem
FORMULA_STARTS = tuple("=+-@＝＋－＠")


def empty(icon: str, title: str, advice: str) -> None:
    with st.container(gap="xxsmall", height="stretch", vertical_alignment="center"):
        st.space("small")
        st.markdown(f"## :gray[:material/{icon}:]", text_alignment="center", anchors=False)
        st.markdown(f"**{title}**", text_alignment="center")
        st.caption(advice, text_alignment="center")
        st.space("small")


def nobody_yet() -> None:
    with st.container(border=True):
        empty(
            "group_add",
            "Nobody has joined yet",
            "Members join with `/restyle` on Discord. Or upload an export under Data and settings.",
        )


def state_badge(state: str) -> None:
    st.badge(state.capitalize(), color=COLOURS.get(state, "gray"))


def state_column(label: str, states: Any) -> Any:
    """For a column whose cells are lists of one state."""
    colours = [COLOURS.get(state, "gray") for state in states]
    return st.column_config.MultiselectColumn(label, options=states, color=colours, width=110)


def fitting(frame: pd.DataFrame) -> Literal["content"] | int:
    """A height for a table, beyond which it scrolls."""
    return "content" if len(frame) < 8 else 280


def clock(engine: Engine, moment: float) -> str:
    return f"{local_time(engine.settings, moment):%Y-%m-%d %H:%M}"


def ago(moment: float) -> str:
    seconds = time.time() - moment
    for unit, length in (("day", 86_400), ("hour", 3600), ("minute", 60)):
        if seconds >= length:
            return f"{counted(int(seconds // length), unit)} ago"
    return "just now"


def safe_csv(frame: pd.DataFrame) -> bytes:
    """An apostrophe keeps a spreadsheet from running a cell as a formula."""

    def inert(cell: Any) -> Any:
        if isinstance(cell, str) and cell.lstrip().startswith(FORMULA_STARTS):
            return f"'{cell}"
        return cell

    file = io.BytesIO()
    # The mark makes Excel read UTF-8. Quoting keeps a semicolon from starting a new cell.
    frame.map(inert).to_csv(file, index=False, encoding="utf-8-sig", quoting=csv.QUOTE_NONNUMERIC)
    return file.getvalue()


def csv_button(frame: pd.DataFrame, name: str) -> None:
    st.download_button(
        "CSV",
        lambda: safe_csv(frame),
        f"{name}.csv",
        "text/csv",
        key=f"csv {name}",
        on_click="ignore",
        icon=":material/download:",
    )
