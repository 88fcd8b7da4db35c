"""Two strategies' win rates, their difference, and the points behind it."""

import pandas as pd
from matplotlib.figure import Figure

from tajsim.analyses.run import Run
from tajsim.reports.blocks import Chart
from tajsim.reports.figures.marks import (
    even_share,
    interval_rows,
    legend_below,
    panels,
    rows_height,
    titled,
)
from tajsim.reports.figures.style import GRID, INK, QUIET, strategy_colours, styled
from tajsim.reports.views.compare import headline, sides
from tajsim.reports.wording import brief, listed


def charts(run: Run) -> list[Chart]:
    colours = strategy_colours([run.first, run.second])
    both = [colours[run.first], colours[run.second] if run.first != run.second else QUIET]
    gap = run.differences.query("measure == 'win_rate'")
    points = run.differences.query("measure not in ['win_rate', 'start']")
    rates = pd.concat([run.win_rates, gap.assign(arm="A less B", win_rate=gap["estimate"])])
    caption = (
        f"Against {listed(run.against)}, with 95% intervals. The dashed line is the even share, "
        f"and the band is the margin of ±{100 * run.margin:g} percentage points."
    )
    return [
        Chart(
            "verdict",
            lambda: _verdict(run, gap, both),
            rates[["arm", "strategy", "win_rate", "low", "high"]],
            caption,
        ),
        Chart(
            "points",
            lambda: _points(run, points, both),
            points,
            "Points a game, with 95% intervals. A clear difference has its leader's colour.",
        ),
    ]


@styled()
def _verdict(run: Run, gap: pd.DataFrame, colours: list[str]) -> Figure:
    labels = [f"A: {run.first}", f"B: {run.second}"]
    figure = titled(headline(run), rows_height(labels, least=0.45) + 0.2)
    rates, change = panels(figure, ["Win rate", "A less B, in percentage points"])
    interval_rows(rates, labels, run.win_rates, "win_rate", colours)
    even_share(rates, run.players, "x")
    rates.locator_params(axis="x", nbins=4)
    change.axvspan(-100 * run.margin, 100 * run.margin, color=GRID, zorder=0)
    change.axvline(0, color=QUIET, linewidth=0.8)
    change.use_sticky_edges = False
    interval_rows(change, [""], 100 * gap[["estimate", "low", "high"]], "estimate")
    return figure


def _points_finding(run: Run, points: pd.DataFrame) -> str:
    first, second = sides(run)
    score, *sources = points.itertuples()
    if score.low <= 0 <= score.high:
        return f"{first} and {second} show no clear difference in score."
    sign = 1 if score.estimate > 0 else -1
    most = max(sources, key=lambda row: sign * row.estimate)
    size = brief(abs(score.estimate), score.low, score.high)
    where = f", with its biggest edge in {most.measure}" if most.low * most.high > 0 else ""
    more = "more" if sign > 0 else "fewer"
    if sign < 0 and where:
        where = f", losing most in {most.measure}"
    return f"{first} scores {size} {more} points a game than {second}{where}."


@styled()
def _points(run: Run, points: pd.DataFrame, colours: list[str]) -> Figure:
    labels = ["whole score", *points["measure"].iloc[1:]]
    figure = titled(_points_finding(run, points), rows_height(labels))
    axes = figure.subplots()
    leaders = [
        colours[0] if row.low > 0 else colours[1] if row.high < 0 else INK
        for row in points.itertuples()
    ]
    interval_rows(axes, labels, points, "estimate", leaders)
    axes.axvline(0, color=QUIET, linewidth=0.8)
    axes.set_xlabel("Points a game, A less B")
    legend_below(figure, {f"A: {run.first}": colours[0], f"B: {run.second}": colours[1]})
    return figure
