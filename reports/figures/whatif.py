"""What variants change: every metric for a few of them, and the chief metrics across many."""

from collections.abc import Iterator
from functools import partial

import pandas as pd
from matplotlib.figure import Figure

from tajsim.analyses.run import Run
from tajsim.reports.blocks import Chart
from tajsim.reports.figures.changes import CLEAR_OR_NOT, change_rows
from tajsim.reports.figures.marks import panels, rows_height, titled
from tajsim.reports.figures.style import styled, wrap_label
from tajsim.reports.views.effects import label, weightiest
from tajsim.reports.views.whatif import KEY_METRICS, finding, scored
from tajsim.reports.wording import who_played

_MOST_IN_FULL, _ACROSS, _MOST_HEIGHT = 4, 3, 7.0


def charts(run: Run) -> Iterator[Chart]:
    names = list(run.variants["variant"])
    tuned = "adapted to each edition" if run.adapted else "unadapted"
    caption = f"Played by {who_played(run.lineup)}, {tuned}. {CLEAR_OR_NOT}"
    if len(names) <= _MOST_IN_FULL:
        for number, name in enumerate(names, 1):
            rows = run.effects[run.effects["variant"] == name]
            draw = partial(_one_variant, finding(run, name, most=1), scored(rows), run.skill)
            yield Chart(f"variant-{number}", draw, rows, caption)
        return
    present = [metric for metric in KEY_METRICS if metric in set(run.effects["metric"])]
    chief = list(dict.fromkeys([*present[: _ACROSS - 1], present[-1]]))
    page = max(int(len(names) * _MOST_HEIGHT / rows_height(names, 30)), 1)
    for start in range(0, len(names), page):
        shown = run.effects[run.effects["variant"].isin(names[start : start + page])]
        top = weightiest(shown)["variant"]
        title = finding(run, top.iloc[0], most=1) if len(top) else "No variant has a clear effect."
        rows = shown[shown["metric"].isin(chief)]
        yield Chart(f"variants-{start // page + 1}", partial(_across, title, rows), rows, caption)


@styled()
def _one_variant(title: str, rows: pd.DataFrame, skill: list[str]) -> Figure:
    sides = [rows[rows["is_rate"]], rows[~rows["is_rate"]]]
    labels = [[label(metric, skill) for metric in side["metric"]] for side in sides]
    figure = titled(title, max(rows_height(each, 34, 0.175) for each in labels) + 0.3)
    row = panels(figure, ["Rates", "Means"])
    for axes, side, words, is_rate in zip(row, sides, labels, (True, False), strict=True):
        change_rows(axes, words, side, is_rate=is_rate, width=34)
        axes.set_xlabel("Change, in percentage points" if is_rate else "Change")
    return figure


@styled()
def _across(title: str, rows: pd.DataFrame) -> Figure:
    names = list(rows["variant"].unique())
    groups = dict(list(rows.groupby("metric", sort=False)))
    figure = titled(title, rows_height(names, 30) + 0.4)
    titles = [wrap_label(label(str(metric)).capitalize(), 22) for metric in groups]
    for axes, group in zip(panels(figure, titles, sharey=True), groups.values(), strict=True):
        is_rate = bool(group["is_rate"].iloc[0])
        change_rows(axes, names, group, is_rate=is_rate, width=30)
        axes.set_xlabel("Percentage points" if is_rate else "Points")
    return figure
