"""Gifts and bans, and each belief against its threshold."""

from collections.abc import Iterator
from functools import partial

import pandas as pd
from matplotlib.figure import Figure

from tajsim.analyses.run import Run
from tajsim.reports.blocks import Chart
from tajsim.reports.figures.changes import CLEAR_OR_NOT, change_rows, reference_line
from tajsim.reports.figures.marks import as_percent, interval_rows, panels, rows_height, titled
from tajsim.reports.figures.style import styled
from tajsim.reports.views.worth import bans_finding, beliefs_finding, gifts_finding, point_note
from tajsim.reports.wording import who_played


def charts(run: Run) -> Iterator[Chart]:
    who = f"Played by {who_played(run.lineup)}, {'retuned' if run.retune_games else 'unadapted'}."
    banned = run.components["kind"] == "ban"
    parts = {"gifts": (gifts_finding, ~banned), "bans": (bans_finding, banned)}
    for name, (finding, rows) in parts.items():
        table = run.components[rows].sort_values("win_rate", ascending=False)
        caption = f"{who} {CLEAR_OR_NOT} {point_note(run) if name == 'gifts' else ''}".rstrip()
        if len(table):
            yield Chart(name, partial(_components, finding(run), table), table, caption)
    tested = run.beliefs.dropna(subset="estimate")
    if len(tested):
        caption = (
            f"The table was {who_played(run.lineup)}. Each belief has its own scale, in "
            "percentage points of win rate (for connections, in points), and a dashed line at the "
            "result that it needs. The intervals are widened so that all hold together."
        )
        yield Chart("beliefs", partial(_beliefs, beliefs_finding(run), tested), tested, caption)


@styled()
def _components(title: str, table: pd.DataFrame) -> Figure:
    labels = list(table["component"])
    figure = titled(title, rows_height(labels, 28, 0.2) + 0.2)
    wins, points = panels(figure, ["Win rate", "Final score"], sharey=True)
    change_rows(wins, labels, table.assign(estimate=table["win_rate"]), is_rate=True, width=28)
    scores = table.assign(
        estimate=table["points"],
        low=table["points_low"],
        high=table["points_high"],
        clear=table["points_clear"],
    )
    change_rows(points, labels, scores, is_rate=False, width=28)
    wins.set_xlabel("Change, in percentage points")
    points.set_xlabel("Change, in points")
    return figure


@styled()
def _beliefs(title: str, table: pd.DataFrame) -> Figure:
    table = table.assign(low=table["adjusted_low"], high=table["adjusted_high"])
    figure = titled(title, 0.2 + 0.54 * len(table))
    column = figure.subplots(len(table), 1, squeeze=False)[:, 0]
    for number, (axes, row) in enumerate(zip(column, table.itertuples(), strict=True)):
        interval_rows(axes, [row.belief], table.iloc[[number]], "estimate", width=38)
        reference_line(axes, row.threshold)
        axes.set_ylabel(row.verdict, rotation=0, ha="left", va="center", weight="bold")
        axes.yaxis.set_label_position("right")
        axes.locator_params(axis="x", nbins=5)
        axes.margins(x=0.15)
        if row.is_rate:
            as_percent(axes, "x", "")
    return figure
