"""Starting evaluations, and reading them."""

from typing import get_args

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from admin import job_panel
from admin.parts import empty, nobody_yet
from admin.views import findings
from engine.app import Engine
from engine.evaluation.systems import REWRITE, TICL
from engine.jobs.evaluate_task import Plan
from engine.settings import RetrieverName
from engine.store.census import census
from engine.store.evaluations import Evaluations
from engine.store.jobs import Job, Jobs
from engine.ticl.recipes import RECIPES


def draw(engine: Engine, guild: str) -> None:
    if not engine.store.members.list(guild):
        nobody_yet()
        return
    job_panel.watch(engine, guild, _is_evaluation)
    earlier = list(filter(_is_evaluation, Jobs(engine.store).of_guild(guild)))
    if earlier and earlier[-1].state in ("failed", "declined"):
        with st.container(border=True):
            job_panel.describe(engine, earlier[-1])
    rewrites, headlines, ticl = st.tabs(["Rewrites", "Headlines", "TICL"], key="evaluated")
    with rewrites:
        _rewrites(engine, guild)
    with headlines:
        _headlines(engine, guild)
    with ticl:
        _ticl(engine, guild)


def _is_evaluation(job: Job) -> bool:
    return job.options.task == "evaluate"


def _start(engine: Engine, guild: str, *plans: Plan) -> None:
    for plan in plans:
        Jobs(engine.store).add(guild, plan.options())
    st.session_state["started"] = st.session_state.get("started", 0) + 1
    st.rerun()


def _popover(bar: DeltaGenerator, label: str, disabled: bool = False) -> DeltaGenerator:
    key = f"{label} {st.session_state.get('started')}"  # a new key closes it
    return bar.popover(label, icon=":material/add:", type="primary", disabled=disabled, key=key)


def _rewrites(engine: Engine, guild: str) -> None:
    found = Evaluations(engine.store).of(guild, "rewrites")
    bar = st.container(horizontal=True, vertical_alignment="bottom")
    chosen = findings.choose(engine, found, "rewrites", bar)
    with (
        _popover(bar, "New evaluation"),
        st.form("rewrites", border=False),
    ):
        st.caption("The bot's own settings are always measured. Choose what to set beside them.")
        plan = Plan(
            retrievers=st.pills("Retrievers", get_args(RetrieverName), selection_mode="multi"),
            counts=st.pills("Examples (k)", [1, 2, 3, 5, 8], selection_mode="multi", default=[1])
            or [1],
            per_member=st.number_input("Drafts for each member, at most", 1, 200, 15),
            ticl=st.toggle(
                "TICL too, on the members who agreed to the LLM",
                disabled=not engine.settings.has_llm,
            ),
        )
        if st.form_submit_button("Start", key="start rewrites", type="primary"):
            _start(engine, guild, plan)
    if chosen is None:
        empty(
            "straighten",
            "Nothing is measured yet",
            "An evaluation makes members' held-out messages stiff, rewrites them, and compares the "
            "result with what they wrote. Each nightly run makes one.",
        )
        return
    metric = findings.scores(chosen)
    left, right = st.columns(2)
    with left:
        findings.trend(engine, found, metric)
    samples = Evaluations(engine.store).samples(chosen.id)
    with right:
        findings.words(samples, REWRITE)
    findings.samples(samples)


def _headlines(engine: Engine, guild: str) -> None:
    found = Evaluations(engine.store).of(guild, "headlines")
    bar = st.container(horizontal=True, vertical_alignment="bottom")
    chosen = findings.choose(engine, found, "headlines", bar)
    if bar.button("Evaluate headlines", icon=":material/add:", type="primary"):
        _start(engine, guild, Plan(kind="headlines"))
    if chosen is None:
        titled = sum(holding.titled for holding in census(engine.store, guild).values())
        advice = f"It needs about 30 texts with a title, such as forum posts. Here: {titled:,}."
        empty("title", "No headlines are measured yet", advice)
    else:
        findings.trend(engine, found, findings.scores(chosen))


def _ticl(engine: Engine, guild: str) -> None:
    evaluations = Evaluations(engine.store)
    bar = st.container(horizontal=True, vertical_alignment="bottom")
    chosen = findings.choose(engine, evaluations.of(guild, "judge"), "judge", bar)
    has_llm = engine.settings.has_llm
    with (
        _popover(bar, "Evaluate TICL", disabled=not has_llm),
        st.form("judge", border=False),
    ):
        st.caption("This spends the LLM's tokens: about 100 calls for each author and full recipe.")
        recipes = st.pills("Recipes", RECIPES, selection_mode="multi", default=Plan().recipes)
        authors = st.number_input("Authors, at most", 1, 50, Plan().authors)
        if st.form_submit_button("Start", key="start judge", type="primary"):
            judged = Plan(kind="judge", recipes=recipes or Plan().recipes, authors=authors)
            _start(engine, guild, judged, Plan(ticl=True, per_member=5))
    if chosen is None:
        advice = "An LLM judge sets TICL and its baselines against members' real messages."
        empty("gavel", "No win rates yet" if has_llm else "No LLM is set", advice)
    else:
        findings.scores(chosen)
    for one in evaluations.of(guild, "rewrites"):
        if (TICL, "Style match") in one.findings.table:
            findings.words(evaluations.samples(one.id), TICL)
            break
