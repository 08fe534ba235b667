"""A server's tuned models, and which of them serves."""

from typing import get_args

import streamlit as st

from admin.parts import clock, empty, state_badge
from admin.text import explained, plain
from engine.app import Engine
from engine.rewrite.request import Task
from engine.store.registry import Registry, TunedModel

MODELS_IN_VIEW = 4
FOR = {"restyle": "rewrites", "headline": "headlines"}


def draw(engine: Engine, guild: str) -> None:
    models = Registry(engine.store).of(guild)
    live = {model.task: f"model {model.id}" for model in models if model.state == "live"}
    serving = "Serving now: " + ", ".join(
        f"{live.get(task, 'the shared model')} for {FOR[task]}" for task in get_args(Task)
    )
    with st.card("Models", icon=":material/deployed_code:", caption=serving):
        if not models:
            empty("deployed_code", "No tuned model yet", "A fine-tune makes one for this server.")
        # Those that can be acted on stay in view, however many rejected ones follow them.
        older = [m for m in models[MODELS_IN_VIEW:] if m.state != "live" and not m.can_be_promoted]
        for model in models:
            if model not in older:
                _row(engine, guild, model)
        if older:
            with st.expander(f"Older: {len(older)}", type="compact"):
                for model in older:
                    _row(engine, guild, model)


def _row(engine: Engine, guild: str, model: TunedModel) -> None:
    with st.container(border=True, gap="xsmall"):
        with st.container(horizontal=True, vertical_alignment="center"):
            st.markdown(f"**Model {model.id}** · {FOR[model.task]}", width="content")
            state_badge(model.state)
            st.caption(clock(engine, model.created_at), width="content")
            st.space("stretch")
            rolled = model.state == "live" and st.button(
                "Roll back", f"roll back {model.id}", icon=":material/undo:", size="small"
            )
            promoted = model.can_be_promoted and st.button(
                "Promote", f"promote {model.id}", icon=":material/arrow_upward:", size="small"
            )
        counts = ", ".join(
            f"{n.replace('_', ' ')} {count:,}" for n, count in model.card.data.items()
        )
        plain("muted", f"{model.card.verdict}\n{counts.capitalize()}".strip())
        with explained():
            if rolled:
                Registry(engine.store).roll_back(guild, model.task)
                st.rerun()
            if promoted:
                Registry(engine.store).promote(guild, model.id)
                st.rerun()
