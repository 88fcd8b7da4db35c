"""Seats, shares of variance, setups and starting hands."""

from collections.abc import Iterator
from functools import partial

import pandas as pd
from matplotlib.figure import Figure

from tajsim.analyses.run import Run
from tajsim.reports.blocks import Chart
from tajsim.reports.figures.changes import CLEAR_OR_NOT, SEAT_GAP, change_rows, reference_line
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
from tajsim.reports.figures.style import strategy_colours, styled, wrap_label
from tajsim.reports.views import fairness as words
from tajsim.reports.wording import point, who_played


def charts(run: Run) -> Iterator[Chart]:
    who = f"Played by {who_played(run.lineup)}."
    yield Chart("seats", partial(_seats, run), run.seats, f"{who} The line is the even share.")
    rest = "Later draws, play and interactions make up the rest."
    yield Chart("sources", partial(_sources, run), run.sources, f"{who} {rest}")
    if len(run.features):
        caption = f"{who} The plans played one another. " if run.plans else f"{who} "
        yield Chart("features", partial(_features, run), run.features, caption + CLEAR_OR_NOT)
    yield Chart("hands", partial(_hands, run), run.hands, f"{who} {CLEAR_OR_NOT}")
    if len(run.setups):
        yield Chart("setups", partial(_setups, run), run.setups, f"{who} Bars are 95% intervals.")
    if len(run.ladder):
        caption = "Each table is filled by one strategy. The line is the even share."
        yield Chart("ladder", partial(_ladder, run), run.ladder, caption)


def _rows(title: str, labels: list[str], table: pd.DataFrame, column: str, unit: str) -> Figure:
    figure = titled(title, rows_height(labels))
    axes = figure.subplots()
    interval_rows(axes, labels, table, column)
    as_percent(axes, "x", "" if column == "spread" else "%")
    axes.set_xlabel(unit)
    return figure


def _largest(changes: pd.DataFrame) -> tuple[pd.Series, str] | None:
    """The largest clear change, and `rises by 0.9 percentage points`."""
    clear = changes[changes["clear"]]
    if clear.empty:
        return None
    top = clear.loc[clear["estimate"].abs().idxmax()]
    size = point(100 * abs(top.estimate), 100 * top.low, 100 * top.high)
    return top, f"{'rises' if top.estimate > 0 else 'falls'} by {size} percentage points"


@styled()
def _seats(run: Run) -> Figure:
    labels = [f"Seat {seat}" for seat in run.seats["seat"]]
    figure = _rows(words.seats_finding(run, brief=True), labels, run.seats, "win_rate", "Win rate")
    even_share(figure.axes[0], run.players, "x")
    return figure


@styled()
def _sources(run: Run) -> Figure:
    table = run.sources[run.sources["source"] != "rest"]
    labels = [words.SOURCES[source] for source in table["source"]]
    # Noise can put an estimate below 0, where no share can lie.
    table = table.assign(**{end: table[end].clip(lower=0) for end in ("share", "low", "high")})
    unit = "Share of who wins that it decides (of the variance of a seat's win)"
    figure = _rows(words.sources_finding(run), labels, table, "share", unit)
    reference_line(figure.axes[0])
    return figure


@styled()
def _setups(run: Run) -> Figure:
    labels = [setup.capitalize() for setup in run.setups["setup"]]
    figure = _rows(words.setups_finding(run), labels, run.setups, "spread", SEAT_GAP)
    reference_line(figure.axes[0])
    return figure


@styled()
def _features(run: Run) -> Figure:
    title = "Nothing in the setup clearly favours any one player"
    if largest := _largest(run.features):
        top, moves = largest
        who = words.owner(top.kind, top.who)
        title = f"The win rate of {who} {moves} for each {words.FEATURES[top.feature]}"
    groups = dict(list(run.features.groupby("feature", sort=False)))
    labels = [words.owner(row.kind, row.who) for row in next(iter(groups.values())).itertuples()]
    figure = titled(title, rows_height(labels, least=0.2) + 0.5)
    titles = [wrap_label(words.FEATURES[str(name)].capitalize(), 21) for name in groups]
    for axes, group in zip(panels(figure, titles, sharey=True), groups.values(), strict=True):
        change_rows(axes, labels, group, is_rate=True)
    figure.supxlabel("Change in win rate for one more, in percentage points", size=8.5)
    return figure


@styled()
def _hands(run: Run) -> Figure:
    title = "Nothing in a starting hand clearly changes the chance of winning"
    if largest := _largest(run.hands):
        top, moves = largest
        title = f"The win rate {moves} for each {words.HANDS[top.feature]} in the starting hand"
    labels = [words.HANDS[feature].capitalize() for feature in run.hands["feature"]]
    figure = titled(title, rows_height(labels, 30))
    axes = figure.subplots()
    change_rows(axes, labels, run.hands, is_rate=True, width=30)
    axes.set_xlabel("Change in win rate for one more, in percentage points")
    return figure


@styled()
def _ladder(run: Run) -> Figure:
    ladder = run.ladder
    top = ladder.loc[ladder["spread_low"].idxmax()]
    title = "No table's seats clearly differ"
    if top.spread_low > 0:
        size = point(100 * top.spread, 100 * top.spread_low, 100 * top.spread_high)
        title = f"The clearest gap is at {top.players} × {top.strategy}: {size} percentage points"
    figure, colours = titled(title, 2.6), strategy_colours(ladder["strategy"])
    groups = dict(list(ladder.groupby("players")))
    row = panels(figure, [f"{players} players" for players in groups], sharey=True)
    for axes, (players, tables) in zip(row, groups.items(), strict=True):
        for number, (name, table) in enumerate(tables.groupby("strategy", sort=False)):
            beside = 0.07 * (number - (len(colours) - 1) / 2)
            interval_line(axes, table["seat"] + beside, table, "win_rate", colours[str(name)])
        even_share(axes, int(str(players)), "y")
        axes.set_xlabel("Seat")
    row[0].set_ylabel("Win rate")
    legend_below(figure, colours)
    return figure
