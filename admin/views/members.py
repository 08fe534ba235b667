"""Who has joined, how they write, and their rights to a copy and to be forgotten."""

from functools import partial

import pandas as pd
import streamlit as st

from admin import charts
from admin.parts import clock, csv_button, empty, fitting, nobody_yet
from admin.text import chips, explained, plain
from engine.app import Engine
from engine.insight.portraits import BuiltPrompt, built_prompt, portrait, style_map
from engine.insight.privacy import operators_export
from engine.rewrite.request import Task
from engine.store import Member, Origin
from engine.store.census import Holding, census
from engine.style.profiles import MIN_TEXTS
from engine.ticl.access import has_agreed

PROMPTS: dict[str, Task] = {"Rewrites": "restyle", "Headlines": "headline"}


def draw(engine: Engine, guild: str) -> None:
    if done := st.session_state.pop("forgot", None):
        plain("success", done)
    if not (members := {one.member: one for one in engine.store.members.list(guild)}):
        nobody_yet()
        return
    holdings = census(engine.store, guild)
    left, right = st.columns([3, 2])
    with left:
        _roster(engine, [(one, holdings.get(name, Holding())) for name, one in members.items()])

    with st.container(horizontal=True, vertical_alignment="bottom"):
        member = members[st.selectbox("Member", members, width=340)]
        st.space("stretch")
        _rights(engine, member)
    _portrait(engine, member)
    with st.card("TICL prompt", caption="Their examples, with the attempts that failed and why"):
        _prompt(engine, member)

    # Last, since the first drawing of a large server reads some texts of every member.
    with right.card("Map of styles", caption="Members who write alike lie close together"):
        with st.spinner("Placing members"):
            points = style_map(engine.store, list(members.values()))
        if points.empty:
            empty("scatter_plot", "Too few to map", f"It needs three with {MIN_TEXTS} texts each.")
        else:
            charts.style_map(points, member.member)


def _roster(engine: Engine, members: list[tuple[Member, Holding]]) -> None:
    frame = pd.DataFrame(
        {
            "Member": member.member,
            "Texts": holding.texts,
            "Own": holding.origins[Origin.OWN],
            "Newest": clock(engine, holding.newest)[:10] if holding.newest else "",
            "Agreed to": ", ".join(f"{what} (by {by})" for what, by in member.consents.items())
            + "; paused" * member.paused,
        }
        for member, holding in members
    )
    card = st.card("Joined", caption="Own texts came from outside Discord, and may be trained on")
    with card.header_extras:
        csv_button(frame, "members")
    most = max(int(frame["Texts"].max()), 1)
    texts = st.column_config.ProgressColumn(format="%d", max_value=most, color=charts.ACCENT)
    shown = frame if frame["Newest"].any() else frame.drop(columns="Newest")
    card.dataframe(shown, hide_index=True, column_config={"Texts": texts}, height=fitting(frame))


def _rights(engine: Engine, member: Member) -> None:
    who = member.guild, member.member
    st.download_button(
        "Export",
        partial(operators_export, engine.store, *who),
        "member.jsonl",
        help="Without their drafts and edits. They get those with `/style export`.",
        on_click="ignore",
        icon=":material/download:",
    )
    # Keyed by member, so that a second click cannot land on whoever is listed next.
    with st.popover("Forget", icon=":material/person_remove:", key=f"forget {member.row_id}"):
        plain("name", member.member)
        st.markdown(
            "This erases their texts, prompt, feedback and evaluation samples, and this server's "
            "tuned models. No import can bring them back. Earlier backups still hold them."
        )
        if st.button("Forget for good", f"confirm {member.row_id}", type="primary"):
            with explained(), st.spinner("Erasing"):
                count = engine.store.erasure.forget(*who)
                st.session_state["forgot"] = f"Forgotten. Texts erased: {count:,}."
                st.rerun()


def _portrait(engine: Engine, member: Member) -> None:
    if (found := portrait(engine.store, member)) is None:
        with st.container(border=True):
            empty("edit_note", "Too little to go on", f"It takes {MIN_TEXTS} different messages.")
        return
    left, right = st.columns([3, 2])
    with left.card("Habits"):
        chips(found.habits)
        st.caption("Their most typical messages")
        for text in found.typical:
            plain("quote", text)
    with right.card("Distinctive phrases", caption="Used more than by the other members"):
        if found.phrases:
            charts.phrases(found.phrases, "Their uses", "Uses by others")
        else:
            empty("format_quote", "None stands out", "It takes more texts, or more members.")


def _prompt(engine: Engine, member: Member) -> None:
    if not engine.settings.has_llm:
        empty("cloud_off", "No LLM is set", "TICL needs `LIKEME_LLM_URL` and `LIKEME_LLM_MODEL`.")
    elif not has_agreed(engine.settings, member):
        empty("lock", "They have not agreed to this LLM", "They are asked when they choose `ticl`.")
    elif not (
        built := {n: p for n, t in PROMPTS.items() if (p := built_prompt(engine, member, t))}
    ):
        empty(
            "construction", "Not built yet", "Build it under Training. Until then it is few-shot."
        )
    else:
        for tab, prompt in zip(st.tabs(list(built)), built.values(), strict=True):
            with tab:
                _examples(prompt)


def _examples(prompt: BuiltPrompt) -> None:
    if not prompt.finished:
        st.badge("Unfinished: this is its best checkpoint so far", color="orange")
    if not any(example.mistakes for example in prompt.examples):
        st.caption("It holds no failed attempts: the checkpoint without any scored best.")
    with st.grid(2, min_column_width=380):
        for example in prompt.examples:
            with st.container(border=True, gap="xsmall", height="stretch"):
                plain("muted", f"Draft: {example.task}")
                plain("quote", example.text)
                for mistake in example.mistakes:
                    plain("notice", f"Failed: {mistake.attempt}\nWhy: {mistake.explanation}")
    if prompt.hidden:
        st.caption(f"Not shown, because they were made from edits: {prompt.hidden}.")
