"""A field's win rates, ratings, matchups, crowding and equilibrium mix."""

from collections.abc import Mapping
from functools import partial

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from tajsim.analyses.run import Run
from tajsim.reports.blocks import Chart
from tajsim.reports.figures.changes import reference_line
from tajsim.reports.figures.marks import (
    as_percent,
    even_share,
    interval_line,
    interval_rows,
    rows_height,
    titled,
)
from tajsim.reports.figures.style import (
    DIVERGING,
    INK,
    QUIET,
    RULE,
    strategy_colours,
    styled,
    wrap_label,
)
from tajsim.reports.views.tournament import (
    FEWEST_DEALS,
    NO_GAMES,
    crowding_sentence,
    headline,
    mix_sentence,
    ranked,
)

# A page has room for only so many of the best strategies.
_MOST_ROWS, _MOST_PANELS = 30, 12
_TALLEST = 7.2  # inches
_LONGEST_NAME = 70

Colours = Mapping[str, str]


def charts(run: Run) -> list[Chart]:
    colours = strategy_colours(run.field)
    names = ranked(run, "win_rates")["strategy"].tolist()
    kinds = [
        ("win_rates", _win_rates, _MOST_ROWS, "For each seat taken, over the whole field."),
        ("ratings", _ratings, _MOST_ROWS, "One rated 1 higher finishes ahead 73% of the time."),
        ("matchups", _matchups, _MOST_PANELS, "White is the even share; red is above it."),
        (
            "crowding",
            _crowding,
            _MOST_PANELS,
            "A strategy's win rate as more rivals copy it, while the rest all follow one other. A "
            "line that starts above the grey one and falls below it shows that copies get in each "
            "other's way.",
        ),
        ("equilibrium", _mix, _MOST_ROWS, "No strategy wins over an even share against this mix."),
    ]
    kinds = [kind for kind in kinds if kind[0] != "crowding" or run.players > 2]
    found = []
    for name, draw, most, caption in kinds if len(names) > 1 else kinds[:1]:
        table = ranked(run, name)
        shown = table.filter(["strategy", "against"]).isin(names[:most]).all(axis=1)
        caption += " Intervals are 95%."
        if len(names) > most:
            caption += f" It shows the {most} strategies that won most."
        drawing = partial(draw, run, table[shown], colours)
        found.append(Chart(name.replace("_", "-"), drawing, table, caption))
    return found


def _shortened(name: str, most: int) -> str:
    """The end stays, since that is where parameters tell names apart."""
    return name if len(name) <= most else f"{name[: most // 2 - 1]}…{name[-(most // 2) :]}"


def _rows(title: str, table: pd.DataFrame, column: str, colours: Colours) -> tuple[Figure, Axes]:
    names, width = table["strategy"].tolist(), 28
    labels = [_shortened(name, _LONGEST_NAME) for name in names]
    if rows_height(labels, width) > _TALLEST:
        width = 44
        labels = [_shortened(name, width) for name in names]
    figure = titled(title, min(max(rows_height(labels, width), 1.1), _TALLEST))
    axes = figure.subplots()
    interval_rows(axes, labels, table, column, [colours[name] for name in names], width)
    return figure, axes


@styled()
def _win_rates(run: Run, table: pd.DataFrame, colours: Colours) -> Figure:
    table = table.assign(win_rate=table["win_rate"].where(table["seats_taken"] > 0))
    figure, axes = _rows(headline(run), table, "win_rate", colours)
    even_share(axes, run.players, "x")
    axes.set_xlabel("Win rate (dashed: the even share)")
    return figure


@styled()
def _ratings(run: Run, table: pd.DataFrame, colours: Colours) -> Figure:
    table = table.sort_values("rating", ascending=False)
    best, *others = table.itertuples()
    clear = all(row.high < best.low for row in others)
    doubt = "" if clear else f", but is not clear of {max(others, key=lambda r: r.high).strategy}"
    title = f"{best.strategy} is rated highest by finishing order{doubt}."
    figure, axes = _rows(title, table, "rating", colours)
    reference_line(axes)
    axes.set_xlabel("Rating (dashed: the field's mean)")
    return figure


@styled()
def _mix(run: Run, table: pd.DataFrame, colours: Colours) -> Figure:
    table = table.sort_values("share", ascending=False, kind="stable")
    figure, axes = _rows(mix_sentence(run), table, "share", colours)
    axes.set(xlim=(-0.03, 1.03), xlabel="Share of the field")
    as_percent(axes, "x")
    return figure


def _matchups_finding(run: Run) -> str:
    enough = run.matchups["games"] >= FEWEST_DEALS * run.players
    if not enough.any():
        return f"No matchup has over {run.matchups['games'].max()} games, too few for a finding."
    above = enough & (run.matchups["low"] > 1 / run.players)
    beaten = above.groupby(run.matchups["strategy"], sort=False).sum()
    others, leaders = len(run.field) - 1, beaten.index[beaten == beaten.max()]
    if not beaten.max():
        return "No strategy clearly beats the even share alone against a table of another."
    who = f"{leaders[0]} wins" if len(leaders) == 1 else f"{len(leaders)} strategies each win"
    whom = f"{beaten.max()} of the {others} others"
    if beaten.max() == others:
        whom = "every other strategy" if others > 1 else "the other"
    return f"As the odd one out, {who} clearly more than an even share against {whom}."


@styled()
def _matchups(run: Run, table: pd.DataFrame, colours: Colours) -> Figure:
    names, even = table["strategy"].unique().tolist(), 1 / run.players
    size = len(names)
    labels = [f"{n}. {_shortened(name, _LONGEST_NAME)}" for n, name in enumerate(names, 1)]
    figure = titled(_matchups_finding(run), min(rows_height(labels, 30, 0.36) + 0.25, _TALLEST))
    axes = figure.subplots()
    excess = np.full((size, size), np.nan)
    for row in table.itertuples():
        y, x = names.index(row.strategy), names.index(row.against)
        text = NO_GAMES
        if row.games:
            # The way to 0% and the way to 100% each take half of the colours.
            excess[y, x] = (row.win_rate - even) / (1 - even if row.win_rate > even else even)
            reach = 100 * max(row.high - row.win_rate, row.win_rate - row.low)
            digits = int(reach < 2)
            text = f"{100 * row.win_rate:.{digits}f}\n±{max(reach, 0.1):.{digits}f}"
        ink = "white" if abs(excess[y, x]) > 0.7 else INK
        axes.text(x, y, text, ha="center", va="center", size=8 if size < 9 else 6.5, color=ink)
    edges = np.arange(size + 1) - 0.5
    axes.pcolormesh(edges, edges, excess, cmap=DIVERGING, vmin=-1.2, vmax=1.2, edgecolors="white")
    fits = max(map(len, names)) * size <= 56
    axes.set_xticks(range(size), names if fits else [str(n) for n in range(1, size + 1)])
    axes.set_yticks(range(size), names if fits else [wrap_label(label, 30) for label in labels])
    axes.set(ylim=(size - 0.5, -0.5), ylabel="Alone")
    axes.set_xlabel(f"Against a table of\n(win rates in %; the even share is {100 * even:.3g})")
    axes.tick_params(length=0)
    axes.spines[:].set_visible(False)
    return figure


@styled()
def _crowding(run: Run, table: pd.DataFrame, colours: Colours) -> Figure:
    size = table["strategy"].nunique()
    rows = -(-size // 4)
    columns = -(-size // rows)
    width = 76 // columns
    titles = {name: wrap_label(_shortened(name, _LONGEST_NAME), width) for name in run.field}
    lines = max(title.count("\n") for title in titles.values())
    height = 0.4 + rows * ((1.5 if rows > 1 else 2) + 0.13 * lines)
    figure = titled(crowding_sentence(run), height)
    grid = figure.subplots(rows, columns, sharey=True, squeeze=False).ravel()
    for axes, (name, own) in zip(grid, table.groupby("strategy", sort=False), strict=False):
        known = own[(own["seats_taken"] > 0) | (own["low"] == own["high"])]
        interval_line(axes, known["followers"], known, "win_rate", colours[str(name)])
        axes.plot(known["followers"], known["by_strength"], color=RULE, linewidth=2.6, zorder=1)
        even_share(axes, run.players, "y")
        axes.set(xticks=range(run.players), xlim=(-0.3, run.players - 0.7))
        axes.set_title(titles[name], size=8, weight="normal")
    for axes in grid[size:]:
        axes.remove()
    figure.supxlabel("Rivals who follow it too (grey: as by strength alone)", size=8.5, color=QUIET)
    figure.supylabel("Win rate (dashed: even)", size=8.5, color=QUIET)
    return figure
