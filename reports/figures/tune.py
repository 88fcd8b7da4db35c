"""What tuning gained, how the search went, and which weights moved."""

import numpy as np
import pandas as pd
from matplotlib.figure import Figure

from tajsim.analyses.run import Run
from tajsim.reports.blocks import Chart
from tajsim.reports.figures.marks import (
    even_share,
    interval_line,
    interval_rows,
    rows_height,
    titled,
)
from tajsim.reports.figures.style import QUIET, strategy_colours, styled
from tajsim.reports.views.tune import headline, largest_moves
from tajsim.reports.wording import listed, rate


def charts(run: Run) -> list[Chart]:
    colour = strategy_colours([run.strategy])[run.strategy]
    tuned = {name: run.facts[name] for name in run.untuned}
    rates = pd.DataFrame([{"values": "tuned", **tuned}, {"values": "untuned", **run.untuned}])
    caption = f"Win rates on fresh deals against {listed(run.against)}, with 95% intervals."
    found = [Chart("gain", lambda: _gain(run, rates, colour), rates, caption)]
    if len(run.generations):
        caption = "The candidates try values at random, so they tend to win less than the result."
        found.append(Chart("search", lambda: _search(run, colour), run.generations, caption))
    if run.verdict != "unchanged":
        moved = largest_moves(run)
        caption = "A step is a change that is felt. A weight that matters little can drift."
        found.append(Chart("weights", lambda: _moves(moved, colour), moved, caption))
    return found


@styled()
def _gain(run: Run, rates: pd.DataFrame, colour: str) -> Figure:
    labels = rates["values"].tolist()
    figure = titled(headline(run), rows_height(labels, least=0.35))
    axes = figure.subplots()
    interval_rows(axes, labels, rates, "win_rate", [colour, QUIET])
    even_share(axes, run.players, "x")
    axes.set_xlabel("Win rate on fresh deals (dashed: the even share)")
    return figure


@styled()
def _search(run: Run, colour: str) -> Figure:
    table = run.generations
    rows = list(table.itertuples())
    title = f"The first generation's candidates won {rate(rows[0])} of their games"
    figure = titled(title + (f", and the last's {rate(rows[-1])}." if len(rows) > 1 else "."))
    axes = figure.subplots()
    interval_line(axes, table["generation"], table, "win_rate", colour)
    even_share(axes, run.players, "y")
    axes.set(xlabel="Generation", ylabel="Win rate (dashed: even)")
    return figure


@styled()
def _moves(moved: pd.DataFrame, colour: str) -> Figure:
    most, labels = moved.iloc[0], moved["name"].tolist()
    verb = "moved furthest," if len(moved) > 1 else "moved"
    title = f"{most['name']} {verb} from {most['before']:g} to {most['after']:g}."
    figure = titled(title, min(rows_height(labels, 32), 7))
    axes, steps = figure.subplots(), moved["steps"]
    stems = moved.assign(low=np.minimum(steps, 0), high=np.maximum(steps, 0))
    interval_rows(axes, labels, stems, "steps", colour, 32)
    axes.axvline(0, color=QUIET, linewidth=0.8)
    axes.set_xlabel("Change, in steps")
    return figure
