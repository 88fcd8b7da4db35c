"""The trade-off between goals, the candidates for a single goal, and the seats."""

from collections.abc import Iterator
from functools import partial
from math import isfinite
from typing import Any

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from tajsim.analyses.lab.goals import MISSED
from tajsim.analyses.lab.measures import metric_of
from tajsim.analyses.lab.variants import BASELINE
from tajsim.analyses.run import Run
from tajsim.reports.blocks import Chart
from tajsim.reports.figures.marks import (
    DASHED,
    as_percent,
    even_share,
    interval_line,
    interval_rows,
    legend_below,
    rows_height,
    titled,
)
from tajsim.reports.figures.side_by_side import EVEN
from tajsim.reports.figures.style import INK, RULE, styled
from tajsim.reports.views.effects import label
from tajsim.reports.views.rebalance import aims, conflict, wanted
from tajsim.reports.wording import brief, who_played

TRADE_OFF, CANDIDATES = "trade-off", "candidates"
_MOST_CANDIDATES = 12
_MARKERS = "os^vD"
_SHADE = "#e6eef0"
_NAMES = {BASELINE: "as it is", "fix": "the answer"}


def charts(run: Run) -> Iterator[Chart]:
    who, pair = f"Played by {who_played(run.lineup)}.", _goals_to_plot(run)
    screened = "Pale: screened, roughly and without a handicap. Dark: confirmed on fresh deals."
    caption = f"{who} {screened} Shaded: what is wanted."
    if len(pair) == 2:
        yield Chart(TRADE_OFF, partial(_trade_off, run, *pair), _plotted(run, pair), caption)
    else:
        yield Chart(CANDIDATES, partial(_candidates, run, pair[0]), _plotted(run, pair), caption)
    if "seat_spread" in set(run.goals["metric"]):
        yield Chart("fix", partial(_seats, run), run.seats, f"{who} {EVEN}")


def _goals_to_plot(run: Run) -> list[Any]:
    """Up to two, of different metrics. Those in conflict come first, and the seats last."""
    rows = sorted(
        run.goals.itertuples(),
        key=lambda row: (
            row.goal not in run.conflict,
            row.verdict != MISSED,
            row.metric == "seat_spread",
        ),
    )
    return [rows[0], *[row for row in rows if row.metric != rows[0].metric][:1]]


def _plotted(run: Run, goals: list[Any]) -> pd.DataFrame:
    confirmed = run.finalists.rename(columns={"edition": "variant"}).assign(confirmed=True)
    screened = run.candidates[run.candidates["variant"] != BASELINE].assign(confirmed=False)
    table = pd.concat([confirmed, *([screened] if len(screened) else [])], ignore_index=True)
    table = table[table["goal"].isin([each.goal for each in goals])].dropna(subset="value")
    return table[["variant", "confirmed", "goal", "value", "low", "high"]]


def _show_goal(axes: Axes, axis: str, goal: Any, run: Run) -> tuple[float, float]:
    """Label the axis, and rule the goal's bounds. Gives the part of the axis that meets it."""
    for end in filter(isfinite, (goal.least, goal.most)):
        (axes.axvline if axis == "x" else axes.axhline)(end, **DASHED)
    is_gap = goal.metric.endswith("_spread")
    if metric_of(goal.metric).is_percent:
        as_percent(axes, axis, "" if is_gap else "%")
    text = label(goal.metric, run.skill).capitalize() + (", percentage points" if is_gap else "")
    axes.set(**{f"{axis}label": text})
    ends = axes.get_xlim() if axis == "x" else axes.get_ylim()
    axes.set(**{f"{axis}lim": ends})
    least, most = np.clip([goal.least, goal.most], *ends)
    return least, most


@styled()
def _trade_off(run: Run, across: Any, up: Any) -> Figure:
    table = _plotted(run, [across, up])
    x, y = (table[table["goal"] == each.goal] for each in (across, up))
    both = x.merge(y, on=["variant", "confirmed"])
    title = f"The search for {aims(run, [across.goal, up.goal])}"
    figure = titled(conflict(run) if run.conflict else title, 2.7)
    axes, pale = figure.subplots(), both[~both["confirmed"]]
    axes.scatter(pale["value_x"], pale["value_y"], color=RULE, s=10, zorder=2)
    confirmed = both[both["confirmed"]]
    for row, marker in zip(confirmed.itertuples(), _MARKERS, strict=False):
        axes.hlines(row.value_y, row.low_x, row.high_x, colors=INK, linewidth=1)
        axes.vlines(row.value_x, row.low_y, row.high_y, colors=INK, linewidth=1)
        axes.scatter(row.value_x, row.value_y, color=INK, s=26, marker=marker, zorder=3)
    legend_below(figure, {_NAMES.get(name, name): INK for name in confirmed["variant"]}, _MARKERS)
    wide, tall = _show_goal(axes, "x", across, run), _show_goal(axes, "y", up, run)
    axes.fill_between(wide, *tall, color=_SHADE, zorder=0, linewidth=0)
    return figure


@styled()
def _candidates(run: Run, goal: Any) -> Figure:
    table = _plotted(run, [goal])
    beyond = np.maximum(goal.least - table["value"], table["value"] - goal.most)
    nearest = beyond[~table["confirmed"]].nsmallest(_MOST_CANDIDATES).index
    table = pd.concat([table[table["confirmed"]], table.loc[nearest]])
    labels = [_NAMES.get(name, name) for name in table["variant"]]
    title = f"The editions nearest the goal, which is {wanted(goal)}"
    figure = titled(conflict(run) if run.conflict else title, min(rows_height(labels, 52), 7.2))
    axes = figure.subplots()
    colours = [INK if is_confirmed else RULE for is_confirmed in table["confirmed"]]
    interval_rows(axes, labels, table, "value", colours, 52)
    axes.axvspan(*_show_goal(axes, "x", goal, run), color=_SHADE, zorder=0, linewidth=0)
    return figure


@styled()
def _seats(run: Run) -> Figure:
    goal = run.goals[run.goals["metric"] == "seat_spread"].iloc[0]
    was = brief(*(100 * goal[key] for key in ("baseline", "baseline_low", "baseline_high")))
    now = brief(*(100 * goal[key] for key in ("value", "low", "high")))
    gap = f"goes from {was} to {now}" if run.changed else f"is {was}"
    figure = titled(f"The gap between the best and worst seats {gap} percentage points", 2.2)
    axes, colours = figure.subplots(), {"before": RULE, "after": INK}
    before, after = (rates for _, rates in run.seats.groupby("edition", sort=False))
    if run.changed:
        interval_line(axes, before["seat"], before, "win_rate", colours["before"])
        legend_below(figure, colours)
    interval_line(axes, after["seat"], after, "win_rate", colours["after"])
    even_share(axes, run.players, "y")
    axes.set(xlabel="Seat", ylabel="Win rate")
    return figure
