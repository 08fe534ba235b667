"""Starting jobs, watching them, and the nightly run."""

import time
from typing import get_args

import pandas as pd
import streamlit as st

from admin import job_panel
from admin.parts import WRAPPING_ROW, empty, nobody_yet, state_column
from admin.views import registry
from engine.app import Engine
from engine.heartbeat import pulse
from engine.insight.nights import Outcome, next_night, past_nights
from engine.insight.readiness import trainable_counts, training_place
from engine.jobs.nightly import start_night
from engine.store.census import census
from engine.store.jobs import Jobs, Options, Task
from engine.store.nights import Nights
from engine.store.permissions import Permissions
from engine.style.profiles import NEWEST_TEXTS

JOBS_LISTED = 50
TASKS: dict[Task, str] = {
    "restyle": "Tunes Flan-T5 on this server's own wording, then tests it against the live model.",
    "headline": "Teaches Flan-T5 members' titles, then refines that with PPO.",
    "ticl": "Builds a prompt for each member who agreed to the LLM, at up to 81 calls each.",
}


def draw(engine: Engine, guild: str) -> None:
    if not engine.store.members.list(guild):
        nobody_yet()
        return
    left, right = st.columns(2)
    with left.card("Start a job", icon=":material/play_circle:"):
        _start(engine, guild)
    with right.card("What may be trained on", icon=":material/policy:"):
        _material(engine, guild)
    job_panel.watch(engine, guild, lambda _: True)
    _history(engine, guild)
    registry.draw(engine, guild)
    _nightly(engine, guild)


def _start(engine: Engine, guild: str) -> None:
    task = st.segmented_control(
        "Job",
        TASKS,
        default="restyle",
        required=True,
        format_func=lambda task: job_panel.NAMES[task],
        label_visibility="collapsed",
    )
    st.caption(TASKS[task])
    with st.container(horizontal=True, vertical_alignment="bottom"):
        minutes = st.number_input(
            "Minutes, at most",
            0.0,
            None,
            float(engine.settings.train_minutes),
            1.0,
            "%g",
            width=150,
        )
        if st.button("Start", type="primary", disabled=not minutes):
            Jobs(engine.store).add(guild, Options(task=task, minutes=minutes))
    with st.container(gap=None):
        st.caption("Weights train on")
        st.text(training_place(engine.settings))


def _material(engine: Engine, guild: str) -> None:
    permitted = Permissions(engine.store).of(guild) is not None
    counts = trainable_counts(census(engine.store, guild), permitted)
    labels = ("Allowed", "Barred", "Too old")
    for column, label, count in zip(st.columns(3), labels, counts, strict=True):
        column.metric(label, f"{count:,}")
    barred = (
        "none, since Discord's permission is on record."
        if permitted
        else "texts that came through Discord, whose policy bars training without its permission. "
        "They still serve profiles and prompts. See Data and settings."
    )
    st.caption(
        f"**Barred:** {barred}  \n**Too old:** beyond a member's newest {NEWEST_TEXTS:,}.  \n"
        "Of those allowed, a job also drops repeats and texts with a secret or a contact detail, "
        "and holds a quarter out to judge by."
    )


def _history(engine: Engine, guild: str) -> None:
    jobs = Jobs(engine.store).of_guild(guild)
    ended = [job for job in jobs if job.options.task in TASKS and not job.is_open][-JOBS_LISTED:]
    if not ended:
        return
    card = st.card("Finished jobs", icon=":material/history:")
    labels = {f"{job_panel.title(job)} · {job.state}": job for job in reversed(ended)}
    label = card.header_extras.selectbox(
        "Finished job",
        labels,
        key=f"{len(ended)} up to {ended[-1].id}",
        width=280,
        label_visibility="collapsed",
    )
    with card:
        job_panel.describe(engine, labels[label])


def _nightly(engine: Engine, guild: str) -> None:
    nights, now = Nights(engine.store), time.time()
    paused = nights.is_paused(guild)
    due = f"{next_night(engine, now):%A at %H:%M %Z}"
    if not engine.settings.nightly:
        plan = "Switched off by `LIKEME_NIGHTLY`."
    elif paused:
        plan = "Paused for this server."
    elif not pulse(engine.settings.home, "worker").alive:
        plan = f"Due {due}, but **no worker is running**. Start `likeme run` or `likeme worker`."
    else:
        plan = f"Next: {due}."
    card = st.card("Nightly run", icon=":material/bedtime:", caption=plan)
    with card.header_extras:
        if st.button("Run now", icon=":material/play_arrow:"):
            start_night(engine, only=guild)
            st.rerun()
        st.button(
            "Resume" if paused else "Pause",
            icon=":material/resume:" if paused else ":material/pause:",
            on_click=nights.set_paused,
            args=(guild, not paused),
        )
    with card:
        if not (past := past_nights(engine, guild, now)):
            empty(
                "nights_stay",
                "No night yet",
                "It refreshes profiles and prompts, trains, and evaluates.",
            )
            return
        frame = pd.DataFrame(
            {
                "Night": f"{one.started:%Y-%m-%d %H:%M}",
                "Outcome": [one.outcome],
                "Report": one.report.replace("\n", " "),
            }
            for one in past
        )
        columns = {
            "Night": st.column_config.TextColumn(width=130),
            "Outcome": state_column("Outcome", get_args(Outcome)),
            "Report": st.column_config.TextColumn(width=680),
        }
        st.dataframe(frame, hide_index=True, column_config=columns, row_height=WRAPPING_ROW)
