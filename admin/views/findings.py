"""The panels that show what an evaluation found."""

from itertools import cycle

import pandas as pd
import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from admin import charts
from admin.parts import WRAPPING_ROW, clock, csv_button, empty
from engine.app import Engine
from engine.evaluation.lexical import SIGNIFICANT_Z, fightin_words
from engine.evaluation.systems import DRAFT, JUDGE, METRICS, REAL, REWRITE, WRONG
from engine.store.evaluations import Evaluation, Sample, Score

CHANCE = 0.5
PHRASES_EACH_WAY = 6


def _is_floor(system: str) -> bool:
    """What doing nothing gives: the draft as it is, or a post's first words as its title."""
    return system == DRAFT or system.startswith("First ")


def _is_reference(system: str) -> bool:
    return _is_floor(system) or system in (WRONG, JUDGE) or system.startswith("The real ")


def _serves(system: str) -> bool:
    return system == REWRITE or (system.endswith(", checked") and not system.startswith("Untuned"))


def choose(
    engine: Engine, found: list[Evaluation], kind: str, bar: DeltaGenerator
) -> Evaluation | None:
    labels = {f"Evaluation {one.id} · {clock(engine, one.created_at)}": one for one in found}
    # Keyed by the newest, so that one which has just finished is the one shown.
    key = f"{kind} up to {found[0].id}" if found else None
    label = key and bar.selectbox(
        "Evaluation", labels, key=key, width=300, label_visibility="collapsed"
    )
    bar.space("stretch")
    return labels.get(label or "")


def _frame(evaluation: Evaluation) -> pd.DataFrame:
    frame = pd.DataFrame(map(dict, evaluation.findings.scores), columns=list(Score.model_fields))
    return frame.astype(dict.fromkeys(("value", "low", "high"), float))


def scores(evaluation: Evaluation) -> str:
    """Returns the metric that is chosen."""
    frame = _frame(evaluation)
    metrics = list(frame["metric"].unique())
    card = st.card("Scores", caption=evaluation.findings.about)
    if not metrics:
        return ""
    with card.header_extras:
        csv_button(frame, f"evaluation-{evaluation.id}")
    with card:
        metric = st.segmented_control(
            "Metric",
            metrics,
            default=metrics[0],
            required=True,
            key=f"metric {evaluation.id}",
            label_visibility="collapsed",
        )
        rows = frame[frame["metric"] == metric]
        floor = {name: value for name, value in rows[["system", "value"]].values if _is_floor(name)}
        floor |= {"chance": CHANCE} if metric in ("Wins", "Accuracy") else {}
        charts.intervals(rows, list(floor.values()), rows["system"].map(_is_reference))
        dashes = "".join(f" Dashed: {name.lower()}." for name in floor)
        st.caption(f"{METRICS.get(metric, '')} Bars are 95% intervals.{dashes}")
        with st.expander("All figures", type="compact"):
            cells = frame.assign(cell=list(map(str, evaluation.findings.scores)))
            table = cells.pivot(index="system", columns="metric", values="cell")
            st.dataframe(
                table.loc[frame["system"].unique(), metrics].rename_axis(""),
                height="content",
                placeholder="",
            )
            st.caption(
                "  \n".join(f"**{name}.** {METRICS[name]}" for name in metrics if name in METRICS)
            )
    return str(metric)


def trend(engine: Engine, found: list[Evaluation], metric: str) -> None:
    found = [one for one in found if one.findings.everyone]
    with st.card("Trend", caption=metric):
        if len(found) < 2:
            empty("show_chart", "No trend yet", "It appears with the second evaluation.")
            return
        rows = pd.DataFrame(
            {"time": clock(engine, one.created_at), **dict(score)}
            for one in found
            for score in one.findings.scores
            if score.metric == metric and (_serves(score.system) or _is_floor(score.system))
        )
        if not rows.empty:
            colours = cycle((charts.ACCENT, charts.TEAL, charts.AMBER))
            names = rows["system"].unique()
            charts.trend(rows, {n: charts.GREY if _is_floor(n) else next(colours) for n in names})


def words(found: list[Sample], system: str) -> None:
    card = st.card(
        "Fightin' Words", caption="Phrases that give the rewrites away, and those that they lack"
    )
    with card:
        written, real = ([sample.outputs[name] for sample in found] for name in (system, REAL))
        phrases = [one for one in fightin_words(written, real) if one.first + one.second > 1]
        ends = [*phrases[:PHRASES_EACH_WAY], *phrases[PHRASES_EACH_WAY:][-PHRASES_EACH_WAY:]]
        if not (shown := [phrase for phrase in ends if phrase.first != phrase.second]):
            empty("format_quote", "No phrase differs", "Or this evaluation's samples are gone.")
            return
        charts.phrases(shown, system, REAL)
        clear = sum(abs(phrase.z) >= SIGNIFICANT_Z for phrase in phrases)
        st.caption(
            f"Beyond ±{SIGNIFICANT_Z} is unlikely to be chance. Phrases that pass it: {clear}."
        )


def samples(found: list[Sample]) -> None:
    card = st.card("Samples", caption="Held-out messages, made stiff and rewritten")
    if not found:
        with card:
            empty(
                "history", "Its samples are gone", "They are kept for the ten latest evaluations."
            )
        return
    frame = pd.DataFrame({"Member": sample.member, **sample.outputs} for sample in found)
    first = ["Member", DRAFT, REWRITE, REAL]
    with card.header_extras:
        csv_button(frame, "samples")
    order = [*first, *(name for name in frame.columns if name not in first)]
    wide = {name: st.column_config.TextColumn(width=280) for name in order[1:]}
    card.dataframe(
        frame,
        hide_index=True,
        column_order=order,
        column_config=wide,
        row_height=WRAPPING_ROW,
        height=420,
    )
