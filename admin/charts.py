"""The charts. Their colours hold on a light page and a dark one."""

from collections.abc import Sequence

import altair as alt
import pandas as pd
import streamlit as st

from engine.evaluation.lexical import Phrase

ACCENT, GREY, TEAL, AMBER, RED = "#7a6ff0", "#908fa6", "#1fa99a", "#e09a2b", "#e0605a"
MOST_NAMED_ON_THE_MAP = 25
LEGEND = alt.Legend(
    title=None, orient="bottom", labelLimit=300, offset=8, padding=0, symbolOpacity=1
)
NAMES = alt.Axis(labelLimit=260, labelOverlap=False, labelFlush=False)
FEW_TICKS = alt.Axis(tickCount=6)


def _show(chart: alt.Chart | alt.LayerChart, height: int, about: str) -> None:
    st.altair_chart(chart, width="stretch", height=height, alt=about)


def _colours(field: str, colours: dict[str, str]) -> alt.Color:
    scale = alt.Scale(domain=list(colours), range=list(colours.values()))
    return alt.Color(f"{field}:N", scale=scale, legend=LEGEND)


def by_day(frame: pd.DataFrame, amount: str, kind: str, colours: dict[str, str]) -> None:
    """The month up to the latest day, with gaps for days that have nothing."""
    frame = frame.assign(Day=frame["Day"].astype(str))
    month = pd.date_range(end=frame["Day"].max(), periods=31).strftime("%Y-%m-%d")
    frame = frame[frame["Day"].isin(month)]
    day = "utcFormat(toDate(datum.value), '%e %b')"
    chart = (
        alt.Chart(frame)
        .mark_bar(cornerRadius=2)
        .encode(
            x=alt.X(
                "Day:O",
                scale=alt.Scale(domain=list(month)),
                title=None,
                axis=alt.Axis(labelAngle=0, labelOverlap=True, labelSeparation=12, labelExpr=day),
            ),
            y=alt.Y(f"{amount}:Q", title=None, axis=alt.Axis(tickMinStep=1)),
            color=_colours(kind, colours),
            tooltip=["Day", kind, amount],
        )
    )
    _show(chart, 230, f"{amount} by day")


def intervals(scores: pd.DataFrame, floors: list[float], in_grey: pd.Series) -> None:
    """One metric: each system's value and 95% interval, against dashed floors."""
    base = alt.Chart(scores.assign(reference=in_grey)).encode(
        y=alt.Y("system:N", sort=list(scores["system"]), title=None, axis=NAMES),
        color=alt.when(alt.datum.reference).then(alt.value(GREY)).otherwise(alt.value(ACCENT)),
        tooltip=[
            "system",
            *(alt.Tooltip(f"{name}:Q", format=".3f") for name in ("value", "low", "high")),
        ],
    )
    scale = (
        alt.Scale(domain=[0, 1], clamp=True) if scores["value"].between(0, 1).all() else alt.Scale()
    )
    layers = [
        base.mark_rule(strokeWidth=3, opacity=0.5).encode(
            x=alt.X("low:Q", scale=scale, title=None, axis=FEW_TICKS), x2="high:Q"
        ),
        base.mark_circle(size=110, opacity=1).encode(x="value:Q"),
    ]
    if floors:
        rule = alt.Chart(pd.DataFrame({"value": floors})).mark_rule(strokeDash=[4, 4], color=GREY)
        layers.append(rule.encode(x="value:Q"))
    _show(alt.LayerChart(layer=layers), 50 + 30 * len(scores), "Scores with their 95% intervals")


def trend(scores: pd.DataFrame, colours: dict[str, str]) -> None:
    base = alt.Chart(scores).encode(
        x=alt.X("time:T", title=None, axis=alt.Axis(tickCount=4, format="%e %b %H:%M")),
        color=_colours("system", colours),
    )
    band = base.mark_area(opacity=0.15).encode(
        y=alt.Y("low:Q", title=None, scale=alt.Scale(zero=False), stack=None), y2="high:Q"
    )
    line = base.mark_line(point=True).encode(
        y="value:Q", tooltip=["time:T", "system", alt.Tooltip("value:Q", format=".3f")]
    )
    _show(band + line, 350, "Scores over time")


def phrases(found: Sequence[Phrase], first: str, second: str) -> None:
    frame = pd.DataFrame(found, columns=["phrase", "z", first, second])
    frame["side"] = [first if z > 0 else second for z in frame["z"]]
    colour = _colours("side", {first: ACCENT, second: TEAL})
    chart = (
        alt.Chart(frame)
        .mark_bar(cornerRadiusEnd=3)
        .encode(
            x=alt.X("z:Q", title="Log-odds, as a z-score", axis=FEW_TICKS),
            y=alt.Y("phrase:N", sort="-x", title=None, axis=NAMES),
            color=colour if frame["side"].nunique() > 1 else colour.legend(None),
            tooltip=[
                "phrase",
                alt.Tooltip("z:Q", format=".2f"),
                alt.Tooltip(field=first),
                alt.Tooltip(field=second),
            ],
        )
    )
    _show(chart, 100 + 20 * len(frame), "Distinctive phrases")


def style_map(points: pd.DataFrame, chosen: str) -> None:
    points = points.assign(chosen=points["Member"] == chosen, place=points["x"].rank()).sort_values(
        "chosen"
    )
    few, is_chosen = len(points) <= MOST_NAMED_ON_THE_MAP, alt.when(alt.datum.chosen)
    scale = alt.Scale(padding=45, zero=False)
    base = alt.Chart(points).encode(
        x=alt.X("x:Q", axis=None, scale=scale),
        y=alt.Y("y:Q", axis=None, scale=scale),
        color=is_chosen.then(alt.value(ACCENT)).otherwise(alt.value(GREY)),
    )
    dots = base.mark_circle().encode(
        size=is_chosen.then(alt.value(300)).otherwise(alt.value(150 if few else 25)),
        opacity=is_chosen.then(alt.value(1)).otherwise(alt.value(0.6)),
        tooltip=["Member"],
    )
    # Neighbours from left to right take turns above and below, so that their names do not collide.
    height = alt.expr("datum.place % 2 ? 19 : -18")
    names = base.mark_text(dy=height, fontSize=12, limit=120).encode(text="Member:N")
    _show(dots + (names if few else names.transform_filter(alt.datum.chosen)), 260, "Map of styles")


def curve(points: Sequence[tuple[float, float]]) -> None:
    chart = (
        alt.Chart(pd.DataFrame(points, columns=["Progress", "Loss"]))
        .mark_line(color=ACCENT)
        .encode(
            x=alt.X(
                "Progress:Q", title=None, axis=alt.Axis(format="%"), scale=alt.Scale(domain=[0, 1])
            ),
            y=alt.Y("Loss:Q", scale=alt.Scale(zero=False)),
        )
    )
    _show(chart, 190, "Loss as the job went on")
