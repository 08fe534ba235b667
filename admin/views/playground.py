"""One draft through every method and retriever."""

from typing import Any, get_args

import streamlit as st

from admin.parts import empty, nobody_yet
from admin.text import explained, plain, word_diff
from engine.app import Engine
from engine.errors import LikemeError
from engine.evaluation.systems import variants
from engine.insight.playground import Attempt, try_out
from engine.rewrite.request import MAX_DRAFT_CHARACTERS, Request, Strength
from engine.settings import RetrieverName

DRAFT = (
    "I would like to inform you that I will be unable to attend tomorrow. "
    "Would you be so kind as to share the notes afterwards?"
)
SEMANTIC = "`semantic` downloads its model on first use, and takes about 1 GB more memory."


def draw(engine: Engine, guild: str) -> None:
    if not (members := {one.member: one for one in engine.store.members.list(guild)}):
        nobody_yet()
        return
    with st.form("draft"):
        left, right = st.columns([3, 2], gap="medium")
        text = left.text_area("Draft", DRAFT, height="stretch", max_chars=MAX_DRAFT_CHARACTERS)
        with right:
            name = st.selectbox("In the voice of", members)
            strength, systems = _choices(engine)
        with st.container(horizontal=True):
            restyle = st.form_submit_button("Restyle", type="primary", icon=":material/edit:")
            headline = st.form_submit_button("Write headlines", icon=":material/title:")
    if restyle or headline:
        st.session_state.pop("tried", None)
        with explained(), st.spinner("Rewriting. The first time also loads the models."):
            if not systems:
                raise LikemeError("There is nothing to compare. Choose a retriever.")
            request = Request(
                guild, name, text, strength, task="headline" if headline else "restyle"
            )
            st.session_state["tried"] = (
                members[name].row_id,
                text,
                try_out(engine, request, systems),
            )

    owner, draft, attempts = st.session_state.get("tried", (None, "", {}))
    # Also false once they are forgotten, or another server is chosen.
    if owner not in (member.row_id for member in members.values()):
        st.session_state.pop("tried", None)
        empty("compare_arrows", "Try a draft", "Nothing that you try here is stored or counted.")
        return
    with st.grid(2, min_column_width=380):
        for system, attempt in attempts.items():
            with st.card(system):
                _show(draft, attempt)
    st.caption(
        "**Style** is the cosine to the member's mean style, before and after. "
        "**Meaning** is the check's own estimate that nothing changed. Both helped to choose the "
        "rewrite, so Evaluations is the fairer test."
    )


def _choices(engine: Engine) -> tuple[Strength, dict[str, dict[str, Any]]]:
    settings, names = engine.settings, get_args(RetrieverName)
    usual = [name for name in names if name != "semantic" or name == settings.retriever]
    retrievers = st.pills("Retrievers", names, selection_mode="multi", default=usual, help=SEMANTIC)
    with st.container(horizontal=True, vertical_alignment="bottom"):
        strength: Strength = st.segmented_control(
            "Strength", get_args(Strength), default="normal", required=True, size="large"
        )
        count = st.number_input("Examples (k)", 1, 8, settings.examples, width=120)
        ticl = st.toggle(
            "TICL",
            settings.has_llm,
            disabled=not settings.has_llm,
            help="Sends the draft to the LLM, if one is set and the member agreed.",
        )
    return strength, variants(retrievers, [count], ticl)


def _show(draft: str, attempt: Attempt | LikemeError) -> None:
    if isinstance(attempt, LikemeError):
        plain("problem", str(attempt))
        return
    rewrite = attempt.rewrite
    for text in (rewrite.text, *rewrite.alternatives):
        plain("quote", text)
    scores = f":violet-badge[Style {attempt.style:.2f}]"
    if attempt.meaning is not None:
        word_diff(draft, rewrite.text)
        scores = (
            f":violet-badge[Style {attempt.draft_style:.2f} → {attempt.style:.2f}] "
            f":green-badge[Meaning {attempt.meaning:.0%}]"
        )
    st.markdown(f"{scores} :gray-badge[:material/timer: {1000 * attempt.seconds:,.0f} ms]")
    for notice in rewrite.notices:
        plain("notice", notice)
    with st.container(gap="xxsmall"):
        for example in rewrite.examples:
            plain("muted", f"Example: {example}")
        if attempt.hidden_examples:
            st.caption(f"Examples not shown, being made from edits: {attempt.hidden_examples}.")
    if rewrite.dropped:
        with st.expander(f"Dropped candidates: {len(rewrite.dropped)}", type="compact"):
            for wording, reason in rewrite.dropped:
                plain("muted", f"{wording}\n→ {reason}")
