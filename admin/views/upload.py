"""Uploading exports, and what became of the last one."""

import streamlit as st

from admin import job_panel
from admin.text import explained
from engine.app import Engine
from engine.ingest.fields import clean
from engine.jobs.import_task import MOST_MEGABYTES, Choices, queue_import
from engine.store import Origin
from engine.store.jobs import Job, Jobs

FORMATS = (
    "DiscordChatExporter's JSON or CSV, Discord's data package, JSON Lines, CSV or plain text, "
    f"zipped or not. Up to {MOST_MEGABYTES} MB in all."
)
ORIGINS = {
    "Go by the format": None,
    "Given outside Discord": Origin.OWN,
    "Through Discord's API": Origin.DISCORD_API,
}


def draw(engine: Engine, guild: str) -> None:
    with st.card("Upload exports", icon=":material/upload_file:", caption=FORMATS):
        _form(engine, guild)
    job_panel.watch(engine, guild, _is_import)
    imports = list(filter(_is_import, Jobs(engine.store).of_guild(guild)))
    if imports and not imports[-1].is_open:
        with st.container(border=True):
            job_panel.describe(engine, imports[-1])


def _is_import(job: Job) -> bool:
    return job.options.task == "import"


def _form(engine: Engine, guild: str) -> None:
    # A new key drops the files from Streamlit's memory. After a refusal they stay for another try.
    turn = st.session_state.get("uploads", 0)
    with st.form(f"upload {turn}", border=False), explained():
        files = st.file_uploader(
            "Files", accept_multiple_files=True, key=f"files {turn}", label_visibility="collapsed"
        )
        first, second, third = st.columns(3)
        target = first.text_input(
            "Into server", guild, placeholder="Its id, or a name for a corpus"
        )
        member = second.text_input(
            "Only this member",
            placeholder="Everyone",
            help="Also the author of files that name none, such as plain text.",
        )
        origin = third.selectbox("Origin", ORIGINS, help="It decides what may be trained on.")
        covers = ", also to their text going to the LLM" if engine.settings.llm_host else ""
        consented = st.checkbox(
            f"The authors have agreed{covers} (`--consented`)",
            key=f"consented {turn}",
            help="Without it, only members who have joined are kept.",
        )
        everywhere = st.checkbox(
            "From a data package, take other servers' channels too (`--all-servers`)"
        )
        if st.form_submit_button("Import", type="primary"):
            choices = Choices(
                consented=consented,
                origin=ORIGINS[origin],
                member=clean(member) or None,
                all_servers=everywhere,
            )
            queue_import(engine.store, target, [(file.name, file) for file in files], choices)
            st.session_state.update({"uploads": turn + 1, "open server": clean(target)})
            st.rerun()
