"""Seats before and after a fix, the other remedies, and the candidates."""

from collections.abc import Iterator
from functools import partial

from matplotlib.figure import Figure

from tajsim.analyses.run import Run
from tajsim.reports.blocks import Chart
from tajsim.reports.figures.changes import SEAT_GAP, reference_line
from tajsim.reports.figures.marks import (
    as_percent,
    even_share,
    interval_line,
    interval_rows,
    legend_below,
    panels,
    rows_height,
    titled,
)
from tajsim.reports.figures.side_by_side import EVEN
from tajsim.reports.figures.style import INK, QUIET, RULE, styled
from tajsim.reports.views.effects import label
from tajsim.reports.views.rebalance import finding
from tajsim.reports.wording import brief, who_played

_MOST_CANDIDATES = 16


def charts(run: Run) -> Iterator[Chart]:
    who = f"Played by {who_played(run.lineup)}."
    if run.goal["metric"] == "seat_spread":
        caption = f"{finding(run)} {who} {EVEN}" if run.changed else f"{who} {EVEN}"
        yield Chart("fix", partial(_seats, run), run.seats, caption)
    if len(run.remedies):
        caption = (
            "The mixed table has both kinds of player. Bars are 95% intervals; the dashed line is "
            "the widest gap that counts as even."
        )
        yield Chart("remedies", partial(_remedies, run), run.remedies, caption)
    if "candidates" in run.tables:
        caption = f"{who} The candidates nearest the goal, on the deals that chose among them."
        yield Chart("candidates", partial(_candidates, run), run.candidates, caption)


@styled()
def _seats(run: Run) -> Figure:
    gaps = [
        brief(100 * gap["estimate"], 100 * gap["low"], 100 * gap["high"])
        for gap in (run.before, run.after)
    ]
    title = "The fix takes the gap between seats from {} to {} percentage points".format(*gaps)
    figure = titled(title if run.changed else finding(run), 2.2)
    axes, colours = figure.subplots(), {"before": RULE, "after": INK}
    before, after = (rates for _, rates in run.seats.groupby("edition", sort=False))
    if run.changed:
        interval_line(axes, before["seat"], before, "win_rate", colours["before"])
        legend_below(figure, colours)
    interval_line(axes, after["seat"], after, "win_rate", colours["after"])
    even_share(axes, run.players, "y")
    axes.set(xlabel="Seat", ylabel="Win rate")
    return figure


@styled()
def _remedies(run: Run) -> Figure:
    table = run.remedies
    worst = table.groupby("remedy", sort=False)[["spread", "low", "high"]].max()
    best = worst["spread"].idxmin()
    title = "No one rule is clearly the fairest at every table"
    if worst.loc[best, "high"] < worst.drop(index=best)["low"].min():
        name = f"the {best}" if best in ("fix", "baseline") else best
        title = f"Judged by its worst table, {name} leaves the seats most even"
    groups = dict(list(table.groupby("table", sort=False)))
    figure = titled(title, rows_height(list(worst.index)) + 0.45)
    row = panels(figure, [f"{name} table" for name in groups], sharey=True)
    for axes, group in zip(row, groups.values(), strict=True):
        interval_rows(axes, list(group["remedy"]), group, "spread")
        reference_line(axes, run.goal["tolerance"] or run.goal["target"])
        axes.set_xlim(0, 1.08 * max(table["high"].max(), run.goal["tolerance"]))
        as_percent(axes, "x", "")
    figure.supxlabel(SEAT_GAP, size=8.5, color=QUIET)
    return figure


@styled()
def _candidates(run: Run) -> Figure:
    goal, table = run.goal, run.candidates
    ranks = (table["value"] - goal["target"]).abs().rank(method="first")
    table = table[(ranks <= _MOST_CANDIDATES) | table["chosen"] | (table.index == 0)]
    labels = list(table["variant"])
    figure = titled(finding(run), min(rows_height(labels, 44), 7.2))
    axes = figure.subplots()
    colours = [INK if chosen else RULE for chosen in table["chosen"]]
    interval_rows(axes, labels, table, "value", colours, 44)
    reference_line(axes, goal["target"] + goal["tolerance"])
    if goal["is_rate"]:
        as_percent(axes, "x")
    axes.set_xlabel(label(goal["metric"], run.skill).capitalize())
    return figure
