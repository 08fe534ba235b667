"""Is it used, is it better than doing nothing, and did last night's run work?"""

import time

import streamlit as st

from admin import charts, job_panel
from admin.parts import ago, clock, empty, state_badge
from admin.text import plain
from engine.app import Engine
from engine.evaluation.systems import DRAFT, REWRITE
from engine.heartbeat import Part, pulse
from engine.insight.nights import past_nights
from engine.insight.readiness import Step, checklist
from engine.insight.usage import Usage, usage
from engine.store.activity import DAYS_KEPT
from engine.store.census import census
from engine.store.evaluations import Evaluations
from engine.store.registry import Registry


def draw(engine: Engine, guild: str) -> None:
    holdings, used = census(engine.store, guild), usage(engine, guild, DAYS_KEPT)
    with st.container(horizontal=True, vertical_alignment="center"):
        _health(engine, "bot")
        _health(engine, "worker")
        texts = sum(holding.texts for holding in holdings.values())
        st.caption(f"Members: {len(holdings):,} · Texts: {texts:,}", width="content")

    first, second, third = st.columns(3)
    with first.card("Is it used?", icon=":material/forum:"):
        _use(used)
    with second.card("Does it help?", icon=":material/trending_up:"):
        _benefit(engine, guild)
    with third.card("Did the night go well?", icon=":material/bedtime:"):
        _last_night(engine, guild)
    job_panel.watch(engine, guild, lambda _: True)

    if used.requests:
        with st.card("Requests", caption=f"On Discord, in the last {DAYS_KEPT} days"):
            _requests(used)
    left, right = st.columns([3, 2])
    with left:
        _set_up(checklist(engine, guild, holdings))
    with right.card("Live models", icon=":material/deployed_code:"):
        _live_models(engine, guild)


def _health(engine: Engine, part: Part) -> None:
    alive, last_seen = pulse(engine.settings.home, part)
    if alive:
        st.badge(f"The {part} is running", icon=":material/check_circle:", color="green")
    elif last_seen:
        st.badge(f"The {part} stopped {ago(last_seen)}", icon=":material/error:", color="red")
    else:
        st.badge(f"The {part} has not been started", icon=":material/pause_circle:", color="gray")


def _use(used: Usage) -> None:
    st.metric(f"Requests in {DAYS_KEPT} days", f"{used.requests:,}")
    st.caption(
        f"The latest was {ago(used.latest)}."
        if used.latest
        else "They are counted as members use the bot on Discord."
    )


def _benefit(engine: Engine, guild: str) -> None:
    evaluations = Evaluations(engine.store).of(guild, "rewrites")
    if not (found := [one for one in evaluations if one.findings.everyone]):
        empty("straighten", "Not measured yet", "Start one under Evaluations.")
        return
    scores = found[0].findings.table
    rewrite, draft = scores[REWRITE, "Style match"], scores[DRAFT, "Style match"]
    meaning = scores[REWRITE, "Meaning kept"]
    clear = not rewrite.overlaps(draft)
    st.metric(
        "Rewrites that sound like their member",
        f"{rewrite.value:.0%}",
        f"{100 * (rewrite.value - draft.value):+.0f} points",
        "normal" if clear else "off",
        delta_description="over the unchanged draft",
    )
    st.caption(
        f"{'The 95% intervals overlap, so this may be noise. ' * (not clear)}"
        f"{meaning.value:.0%} kept the meaning. Measured {ago(found[0].created_at)}."
    )


def _last_night(engine: Engine, guild: str) -> None:
    if not (nights := past_nights(engine, guild, time.time())):
        empty("nights_stay", "No night yet", "Run one now under Training.")
        return
    with st.container(horizontal=True, vertical_alignment="center"):
        state_badge(nights[0].outcome)
        st.caption(f"{nights[0].started:%Y-%m-%d %H:%M}", width="content")
    plain("muted", nights[0].report)


def _requests(used: Usage) -> None:
    answered = max(used.requests - used.failed, 1)
    figures = {
        "Median time": (used.median_seconds, "{:.2f} s", "In the rewriter, without the queue."),
        "Slowest 5%": (used.slow_seconds, "{:.2f} s", "The 95th percentile of that time."),
        "Edited": (used.edited / answered, "{:.0%}", "Saved edits, for each rewrite."),
        "Retried": (used.retried / answered, "{:.0%}", "The same draft again within an hour."),
        "Refused": (used.failed / used.requests, "{:.0%}", "For too few texts, say."),
    }
    for column, (label, (value, form, meaning)) in zip(st.columns(5), figures.items(), strict=True):
        column.metric(label, None if value is None else form.format(value), help=meaning)
    colours = {"First try": charts.ACCENT, "Retry": charts.TEAL, "Refused": charts.RED}
    charts.by_day(used.days, "Requests", "Outcome", colours)


def _set_up(steps: list[Step]) -> None:
    done = sum(step.done for step in steps)
    with st.card("Set-up", icon=":material/checklist:", caption=f"{done} of {len(steps)} done"):
        for step in sorted(steps, key=lambda step: step.done):
            if step.done:
                st.markdown(f":green[:material/check_circle:] :gray[{step.title}]")
            else:
                st.markdown(f":gray[:material/circle:] **{step.title}.** {step.how}")


def _live_models(engine: Engine, guild: str) -> None:
    settings, models = engine.settings, Registry(engine.store).of(guild) if guild else []
    tuned = {
        model.task: f"Model {model.id}, tuned {clock(engine, model.created_at)}"
        for model in models
        if model.state == "live"
    }
    serving = {
        "Rewrites": tuned.get("restyle", f"The shared model, on {settings.model}"),
        "Headlines": tuned.get("headline", "The shared model"),
        "Style": settings.style_model or "The shipped encoder",
        "Examples": f"{settings.examples} by the {settings.retriever} retriever",
        "TICL": f"{settings.llm_model} at {settings.llm_host}"
        if settings.has_llm
        else "No LLM is set",
    }
    for role, model in serving.items():
        with st.container(gap=None):
            st.caption(role)
            st.text(model)
