"""Jobs as they run, and how they ended."""

from collections.abc import Callable

import streamlit as st

from admin import charts
from admin.parts import ago, state_badge
from admin.text import plain
from engine.app import Engine
from engine.store.jobs import Job, Jobs
from engine.store.uploads import Uploads

REFRESH_SECONDS = 2
NAMES = {
    "restyle": "Fine-tune",
    "headline": "Headlines with PPO",
    "ticl": "TICL prompts",
    "evaluate": "Evaluation",
    "import": "Import",
    "nightly": "Nightly run",
}


def title(job: Job) -> str:
    return f"Job {job.id} · {NAMES[job.kind]}"


def watch(engine: Engine, guild: str, wanted: Callable[[Job], bool]) -> None:
    """The unfinished ones, kept up to date. The page is drawn again when one of them ends."""
    jobs = Jobs(engine.store)
    numbers = [job.id for job in jobs.open() if job.guild == guild and wanted(job)]

    @st.fragment(run_every=REFRESH_SECONDS)
    def panel() -> None:
        for job in map(jobs.get, numbers):
            if not (job and job.is_open):
                st.rerun()
            with st.container(border=True):
                describe(engine, job)

    with st.container():  # there even when empty, so that what follows keeps its place
        if numbers:
            panel()


def describe(engine: Engine, job: Job) -> None:
    jobs = Jobs(engine.store)
    lines = jobs.lines(job.id)
    with st.container(horizontal=True, vertical_alignment="center"):
        st.markdown(f"**{title(job)}**", width="content")
        state_badge(job.state)
        st.space("stretch")
        if job.is_open:
            if st.button("Cancel", f"cancel {job.id}", size="small"):
                jobs.cancel(job.id)
                st.rerun()
        elif job.ended_at:
            st.caption(ago(job.ended_at), width="content")
    if job.state == "running":
        st.progress(min(job.progress, 1.0))
        plain(
            "muted",
            lines[-1] if lines else f"{job.progress:.0%}" if job.progress else "Getting ready.",
        )
    elif job.state == "queued":
        st.caption("Waiting for its turn. It runs whether or not this page stays open.")
    elif job.state == "failed":
        plain("problem", job.result)
    else:
        st.text(job.result)
    if notes := Uploads(engine.store).notes(job.id):
        plain("notice", notes)
    if len(points := jobs.curve(job.id)) > 1:
        charts.curve(points)
        if job.kind == "headline":
            st.caption("The first half is the supervised loss, and the second is PPO's own.")
    if lines and not job.is_open:
        st.expander("Log").code("\n".join(lines), language=None, wrap_lines=True)
