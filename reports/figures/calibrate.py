"""How far the real games are from each player's, in each measure."""

from collections.abc import Iterator
from functools import partial

import pandas as pd
from matplotlib.figure import Figure

from tajsim.analyses.playtests.measures import OF_SCORES, OF_SEATS, OF_SOURCES
from tajsim.analyses.run import Run
from tajsim.reports.blocks import Chart
from tajsim.reports.figures.marks import DASHED, interval_rows, rows_height, titled
from tajsim.reports.figures.style import QUIET, strategy_colours, styled
from tajsim.reports.views.calibrate import MEANINGS, headline, label
from tajsim.reports.wording import counted, listed, number

_GROUPS = {
    "scores": (OF_SCORES, MEANINGS),
    "seats": (OF_SEATS, "A seat's figure is its score less the table's mean."),
    "sources": (OF_SOURCES, "Points are for each player."),
}


def charts(run: Run) -> Iterator[Chart]:
    for topic, (members, meaning) in _GROUPS.items():
        table = run.measures[run.measures["measure"].isin(members)]
        if table.empty:
            continue
        caption = (
            f"From {counted(table['real_games'].max(), 'real game')}. On the dashed line, a table "
            f"of that player scores as the group did. Bars are 95% intervals. {meaning}"
        )
        title = headline(run) if topic == "scores" else _title(topic, table, run.closest)
        yield Chart(f"playtests-{topic}", partial(_draw, title, table), table, caption)


def _title(topic: str, table: pd.DataFrame, closest: str) -> str:
    wrong = table.loc[(table["strategy"] == closest) & table["differs"], "measure"]
    if wrong.empty:
        return f"No {topic.removesuffix('s')} differs beyond doubt between the group and {closest}"
    return f"The real games differ from those of {closest} in {listed(list(map(label, wrong)))}"


@styled()
def _draw(title: str, table: pd.DataFrame) -> Figure:
    names, measures = list(table["strategy"].unique()), table.groupby("measure", sort=False)
    columns = min(len(measures), 3 if len(measures) in (5, 6) else 4)
    lines = -(-len(measures) // columns)
    figure = titled(title, lines * (rows_height(names, least=0.2) - 0.1) + 0.2)
    grid = list(figure.subplots(lines, columns, sharey=True, squeeze=False).flat)
    colours = list(strategy_colours(names).values())
    for axes, (measure, own) in zip(grid, measures, strict=False):
        interval_rows(axes, names, own, "estimate", colours)
        axes.axvline(0, **DASHED)
        heading = f"{label(str(measure)).capitalize()}: real {number(own['real'].iloc[0], 1)}"
        axes.set_title(heading, size=8.5, weight="normal", color=QUIET)
        axes.update_datalim([(-1, 0), (1, 0)], updatey=False)  # so that a tiny gap looks tiny
        axes.autoscale_view(scaley=False)
        axes.locator_params(axis="x", nbins=8 - max(columns, 3), steps=[1, 2, 5, 10])
    for axes in grid[len(measures) :]:
        axes.remove()
    figure.supxlabel("Real less simulated, in points", size=8.5, color=QUIET)
    return figure
