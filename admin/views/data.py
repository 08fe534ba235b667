"""Uploads, channels, the LLM endpoint, and Discord's permission to train."""

from collections import Counter

import pandas as pd
import streamlit as st

from admin import charts
from admin.parts import empty, fitting
from admin.text import explained, plain
from admin.views import upload
from engine.app import Engine
from engine.errors import LikemeError
from engine.insight.endpoint import seconds_to_answer
from engine.store.census import census
from engine.store.llm_usage import LlmUsage
from engine.store.permissions import Permissions
from engine.store.servers import Servers
from engine.ticl.access import has_agreed

DAYS_OF_SPENDING = 30
RULE = (
    "Discord's Developer Policy bars training models on message content that came through its API, "
    "unless Discord expressly permits it. That covers what the bot collects, chat exporters' files "
    "and members' edits. It does not cover writing that members give you outside Discord."
)


def draw(engine: Engine, guild: str) -> None:
    upload.draw(engine, guild)
    left, right = st.columns(2)
    with left.card("Discord's permission to train", icon=":material/policy:"):
        st.caption(RULE)
        if guild:
            _permission(engine, guild)
    with right.card(
        "Channels", icon=":material/tag:", caption="Managers choose them with `/likeme channel`"
    ):
        _channels(engine, guild)
    with st.card("LLM endpoint", icon=":material/cloud:"):
        _endpoint(engine, guild)


def _permission(engine: Engine, guild: str) -> None:
    permissions = Permissions(engine.store)
    if (reference := permissions.of(guild)) is not None:
        plain("success", f"On record: {reference}")
        with st.popover("Withdraw"), explained():
            st.markdown("This also deletes the server's tuned models.")
            if st.button("Withdraw and delete", type="primary"):
                permissions.withdraw(guild)
                st.rerun()
        return
    with st.form("permission", border=False), explained():
        reference = st.text_input("Where Discord gave it", placeholder="A ticket's number, say")
        given = st.checkbox("Discord has permitted training on this server's messages")
        if st.form_submit_button("Record permission"):
            if not (given and reference.strip()):
                raise LikemeError("Nothing was recorded. Give the reference, and tick the box.")
            permissions.record(guild, reference.strip())
            st.rerun()


def _channels(engine: Engine, guild: str) -> None:
    learned, texts = Servers(engine.store).learned_channels(guild), Counter[str]()
    for holding in census(engine.store, guild).values():
        texts.update(holding.channels)
    if not (learned or texts):
        empty(
            "tag",
            "No channels",
            "They come from the bot, or from an export.",
        )
        return
    states = {True: "Learning", False: "Cannot read it", None: "Not collected"}
    frame = pd.DataFrame(
        {"Channel": name, "The bot": states[learned.get(name)], "Texts": texts[name]}
        for name in sorted({*learned, *texts}, key=lambda name: (-texts[name], name))
    )
    st.dataframe(frame, hide_index=True, height=fitting(frame))


def _endpoint(engine: Engine, guild: str) -> None:
    settings, ledger = engine.settings, LlmUsage(engine.store)
    if not settings.has_llm:
        advice = "Only TICL needs one. Set `LIKEME_LLM_URL` and `LIKEME_LLM_MODEL` in `.env`."
        empty("cloud_off", "No LLM is set", advice)
        return
    members, today = engine.store.members.list(guild), ledger.today()
    agreed = sum(has_agreed(settings, member) for member in members)
    left, right = st.columns(2, gap="medium")
    with left:
        st.text(f"{settings.llm_model} at {settings.llm_host}")
        st.caption(
            f"{'A key is set' if settings.llm_key else 'No key is set'}. "
            f"Members who agreed to this host: {agreed:,} of {len(members):,}."
        )
        st.progress(
            min(today.tokens / settings.llm_daily_tokens, 1.0),
            f"Today, all servers: {today.tokens:,} of {settings.llm_daily_tokens:,} tokens",
        )
        if st.button("Test the connection", icon=":material/network_check:"):
            with explained(), st.spinner("Asking"):
                plain("success", f"It answered in {seconds_to_answer(engine):.1f} s.")
    with right:
        rows = [
            {"Day": day, "Direction": direction, "Tokens": tokens}
            for day, used in ledger.days(guild, DAYS_OF_SPENDING).items()
            for direction, tokens in (("In", used.tokens_in), ("Out", used.tokens_out))
        ]
        if rows:
            st.caption("This server's tokens, by day in UTC")
            colours = {"In": charts.ACCENT, "Out": charts.TEAL}
            charts.by_day(pd.DataFrame(rows), "Tokens", "Direction", colours)
        else:
            empty("savings", "Nothing spent", "This server has made no call.")
