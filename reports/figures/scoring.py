"""Where points come from: for each strategy, and for the winners against the rest."""

from functools import partial

import numpy as np
import pandas as pd
from matplotlib.figure import Figure

from tajsim.reports.blocks import Chart
from tajsim.reports.figures.marks import legend_below, panels, titled
from tajsim.reports.figures.side_by_side import Runs, by_players, chart_of, stacked, who_sat
from tajsim.reports.figures.style import INK, MARKERS, QUIET, strategy_colours, wrap_label
from tajsim.reports.wording import brief

GROUP_COLOURS = {"winners": INK, "others": "#a59fab"}
_MOST_BARS = 4
_SHAPES = ("circles", "squares", "triangles")
_SOURCES = {"bonus": "bonus tiles", "special": "special cards", "hand": "last hand"}
_SOURCES["house"] = "house rules"


def scoring(runs: Runs) -> Chart:
    table = _scored(stacked(runs, lambda run: run.scoring))
    top = next(runs[0].scoring.nlargest(1, "mean").itertuples())
    title = (
        f"With {runs[0].players} players, the richest source is {_named(top.source)}: "
        f"{brief(top.mean, top.low, top.high)} points a game for {top.strategy}"
    )
    is_crowded = table["strategy"].nunique() > _MOST_BARS
    scales = "Each source has its own scale. " * is_crowded
    scales += "Colour marks the strategy, and shape the number of players. " * (
        is_crowded and len(runs) > 1
    )
    caption = f"Mean points from each source, with 95% intervals. {scales}{who_sat(runs)}"
    draw = _draw_many_sources if is_crowded else partial(_draw_sources, "strategy")
    return chart_of("scoring", draw, title, table, caption)


def winners(runs: Runs) -> Chart:
    table = _scored(stacked(runs, lambda run: run.winners))
    won, lost = (
        runs[0].winners.query(f"group == '{g}'").set_index("source") for g in GROUP_COLOURS
    )
    source = (won["mean"] - lost["mean"]).idxmax()
    first, second = (brief(*each.loc[source, ["mean", "low", "high"]]) for each in (won, lost))
    title = f"winners gain most on the others in {_named(source)}: {first} points against {second}"
    if won.loc[source, "low"] <= lost.loc[source, "high"]:
        title = "no source of points clearly sets the winners apart in these games"
    caption = f"Mean points from each source, with 95% intervals. {who_sat(runs)}"
    title = f"With {runs[0].players} players, {title}"
    return chart_of("winners", partial(_draw_sources, "group"), title, table, caption)


def _named(source: str) -> str:
    return _SOURCES.get(source, source)


def _scored(table: pd.DataFrame) -> pd.DataFrame:
    """Without starting points, where there are none."""
    has_start = table.query("source == 'start'")["mean"].any()
    return table if has_start else table.query("source != 'start'")


def _draw_sources(by: str, title: str, table: pd.DataFrame) -> Figure:
    import seaborn

    names, sources = list(table[by].unique()), list(table["source"].unique())
    colours = strategy_colours(names) if by == "strategy" else GROUP_COLOURS
    figure = titled(title, 0.8 + len(sources) * (0.1 + 0.07 * len(names)))
    for axes, _, rows in by_players(figure, table):
        seaborn.barplot(
            rows, x="mean", y="source", hue=by, hue_order=names, palette=colours, ax=axes,
            saturation=1, errorbar=None, legend=False, orient="y", dodge=True,
        )  # fmt: skip
        offsets = 0.8 * ((rows[by].map(names.index) + 0.5) / len(names) - 0.5)
        places = rows["source"].map(sources.index) + offsets
        axes.hlines(places, rows["low"], rows["high"], colors=QUIET, linewidth=1.1)
        axes.set(xlabel="Points a game", ylabel="", xlim=(min(table["low"].min(), 0), None))
        axes.set_xlim(right=1.04 * max(table["high"].max(), 1))
        axes.set_yticks(range(len(sources)), [_named(source) for source in sources])
        axes.tick_params(axis="y", length=0)
        axes.grid(axis="x")
    legend_below(figure, colours, "s" * len(colours))
    return figure


def _draw_many_sources(title: str, table: pd.DataFrame) -> Figure:
    """A row for each strategy and a panel for each source, since thin bars cannot be told apart."""
    names, counts = list(table["strategy"].unique()), list(table["players"].unique())
    colours, sources = strategy_colours(names), table.groupby("source", sort=False)
    labels = [wrap_label(name, 20) for name in names]
    heights = np.array(
        [max(0.12 * label.count("\n") + 0.18, 0.1 * len(counts) + 0.04) for label in labels]
    )
    middles = dict(zip(names, np.cumsum(heights) - heights / 2, strict=True))  # in inches
    figure = titled(title, heights.sum() + 0.8)
    row = panels(figure, [_named(str(source)) for source, _ in sources], sharey=True)
    for axes, (_, cells) in zip(row, sources, strict=True):
        for number, (_, rows) in enumerate(cells.groupby("players")):
            y = rows["strategy"].map(middles) + 0.08 * (number - (len(counts) - 1) / 2)
            shades = list(rows["strategy"].map(colours))
            axes.hlines(y, rows["low"], rows["high"], colors=shades, linewidth=1.1)
            axes.scatter(rows["mean"], y, c=shades, s=14, marker=MARKERS[number], zorder=3)
        axes.set_yticks(list(middles.values()), labels, size=8 if max(map(len, names)) < 14 else 7)
        axes.set_title(axes.get_title("left"), size=7.5, weight="normal", color=QUIET)
        axes.set_ylim(heights.sum(), 0)
        axes.set_xlim(min(cells["low"].min(), 0), 1.15 * max(cells["high"].max(), 1))
        axes.locator_params(axis="x", nbins=2)
        axes.tick_params(axis="y", length=0)
        axes.grid(axis="x")
    row[0].set_xlabel("Points a game")
    if len(counts) > 1:
        shapes = {f"{shape}: {n} players": INK for shape, n in zip(_SHAPES, counts, strict=False)}
        legend_below(figure, shapes, MARKERS)
    return figure
