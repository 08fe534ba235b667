"""The panels that show what an evaluation found."""

import pandas as pd
import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from admin import charts
from admin.parts import clock, csv_button, empty
from engine.app import Engine
from engine.evaluation.lexical import SIGNIFICANT_Z, fightin_words
from engine.evaluation.systems import DRAFT, METRICS, REAL, REWRITE
from engine.store.evaluations import Evaluation, Sample, Score

CHANCE = 0.5
PHRASES_EACH_WAY = 6
FOLLOWED = {REWRITE: charts.ACCENT, DRAFT: charts.GREY}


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
        floor = evaluation.findings.table.get((DRAFT, metric))
        judged = metric in ("Wins", "Accuracy")
        charts.intervals(
            frame[frame["metric"] == metric], floor.value if floor else CHANCE if judged else None
        )
        dashes = (
            " The dashed line is the unchanged draft."
            if floor
            else " The dashed line is chance." * judged
        )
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
    with st.card("Across nights", caption=metric):
        if len(found) < 2:
            empty("show_chart", "One evaluation so far", "A trend appears with the second.")
            return
        rows = pd.DataFrame(
            {"time": clock(engine, one.created_at), **dict(score)}
            for one in found
            for score in one.findings.scores
            if score.metric == metric and score.system in FOLLOWED
        )
        if not rows.empty:
            charts.trend(rows, {name: FOLLOWED[name] for name in rows["system"].unique()})


def words(found: list[Sample], system: str) -> None:
    card = st.card(
        "Fightin' Words", caption="Phrases that give the rewrites away, and those that they lack"
    )
    with card:
        written, real = ([sample.outputs[name] for sample in found] for name in (system, REAL))
        phrases = [one for one in fightin_words(written, real) if one.first + one.second > 1]
        ends = [*phrases[:PHRASES_EACH_WAY], *phrases[PHRASES_EACH_WAY:][-PHRASES_EACH_WAY:]]
        if not (shown := [phrase for phrase in ends if phrase.z]):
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
        frame, hide_index=True, column_order=order, column_config=wide, row_height=54, height=420
    )
