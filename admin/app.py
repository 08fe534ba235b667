"""The pages, and the choice of server that they share."""

from collections.abc import Callable
from functools import partial
from typing import NamedTuple

import streamlit as st

from admin.guard import ASSETS
from admin.text import explained
from admin.views import data, evaluations, members, overview, playground, training
from engine.app import Engine


class View(NamedTuple):
    title: str
    icon: str
    purpose: str
    draw: Callable[[Engine, str], None]


VIEWS = {
    "overview": View(
        "Overview",
        "dashboard",
        "Is it used, does it help, and did the night go well?",
        overview.draw,
    ),
    "members": View("Members", "group", "Who has joined, and how they write.", members.draw),
    "playground": View(
        "Playground", "science", "One draft through every method, side by side.", playground.draw
    ),
    "evaluations": View(
        "Evaluations",
        "insights",
        "Measured on messages that the models have not seen.",
        evaluations.draw,
    ),
    "training": View(
        "Training",
        "model_training",
        "A new model serves only if it beats the live one.",
        training.draw,
    ),
    "data": View(
        "Data and settings",
        "database",
        "What likeme learns from, and what it may do with it.",
        data.draw,
    ),
}


def main(engine: Engine) -> None:
    icon = str(ASSETS / "icon.svg")
    st.set_page_config(page_icon=icon, layout="wide")
    st.logo(str(ASSETS / "logo.svg"), size="large", icon_image=icon)
    st.html(ASSETS / "style.css")
    pages = [
        st.Page(
            partial(show, engine, view),
            title=view.title,
            icon=f":material/{view.icon}:",
            url_path=path,
        )
        for path, view in VIEWS.items()
    ]
    st.navigation(pages).run()


def show(engine: Engine, view: View) -> None:
    st.set_page_config(page_title=f"{view.title} · likeme")
    with st.container(gap=None):
        st.title(view.title, anchor=False)
        st.caption(view.purpose)
    with explained():
        view.draw(engine, _choose_server(engine))


def _choose_server(engine: Engine) -> str:
    """Empty while there is none."""
    guilds, wanted = engine.store.guilds.list(), st.session_state.pop("open server", None)
    if wanted in guilds:
        st.session_state["server"] = wanted
    guild = st.sidebar.selectbox(
        "Server", guilds, key="server", placeholder="None yet", persist_state="session"
    )
    st.sidebar.html('<a class="sign-out" href="/logout">Sign out</a>')
    return guild or ""
