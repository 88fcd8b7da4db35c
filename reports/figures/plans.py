"""The plans' curves: win rate against how far a plan is followed."""

from collections.abc import Mapping
from functools import partial

import pandas as pd
from matplotlib.figure import Figure

from tajsim.analyses.lab.questions import DOMINANCE, FOLLOWED, TRAP_COST
from tajsim.analyses.run import Run
from tajsim.reports.blocks import Chart
from tajsim.reports.figures.marks import as_percent, even_share, legend_below, panels, titled
from tajsim.reports.figures.style import GRID, RULE, strategy_colours, styled, wrap_label
from tajsim.reports.page_one.cast import quoted
from tajsim.reports.page_one.headline import Headline

_KEY = "Dashed: an even share, with 5 points shaded on each side. Upright line: one turn in six."


def curves(run: Run) -> list[Chart]:
    """Page one's in full, and then those of each player and number of players."""
    found, table = Headline(run, "plans"), run.plan_curves
    own, verdicts = found.own("plan_curves"), found.own("plan_verdicts")
    by_plan = {
        f"{row.plan}:\n{row.verdict}": own[own["plan"] == row.plan] for row in verdicts.itertuples()
    }
    title = "What a plan wins, by how far it is followed"
    caption = (
        f"Played by {quoted(found.row.player)}, at tables of {run.players}. Dots are the games at "
        f"each tilt, and the line and its 95% band are fitted to them. {_KEY}"
    )
    charts = [Chart("plan-curves", partial(_draw, title, by_plan, True), own, caption)]
    by_table = {
        f"{wrap_label(str(player), 20)},\n{players} players": rows
        for (players, player), rows in table.groupby(["players", "player"])
    }
    if len(by_table) > 1:
        draw = partial(_draw, "The plans at other tables", by_table, False)
        charts.append(Chart("plan-curves-elsewhere", draw, table, _KEY))
    return charts


@styled()
def _draw(title: str, groups: Mapping[str, pd.DataFrame], in_full: bool) -> Figure:
    figure, whole = titled(title, 2.2), pd.concat(groups.values())
    colours = strategy_colours(whole["plan"].unique())
    row = panels(figure, list(groups), sharey=True)
    for axes, rows in zip(row, groups.values(), strict=True):
        players = int(rows["players"].iloc[0])
        even = 1 / players
        axes.axhspan(even - TRAP_COST, even + DOMINANCE, color=GRID, linewidth=0, zorder=0)
        axes.axvline(FOLLOWED, color=RULE, linewidth=0.6, zorder=1)
        for plan, own in rows.groupby("plan", sort=False):
            across, colour = [0, *own["followed"]], colours[str(plan)]
            axes.plot(across, [even, *own["win_rate"]], color=colour, linewidth=1.2)
            if in_full:
                band = [even, *own["low"]], [even, *own["high"]]
                axes.fill_between(across, *band, color=colour, alpha=0.25, linewidth=0)
                axes.scatter(own["followed"], own["wins"] / own["games"], s=9, color=colour)
            else:
                axes.vlines(own["followed"], own["low"], own["high"], colour, linewidth=0.5)
        axes.set_xlim(0, 1.05 * max(whole["followed"].max(), FOLLOWED))
        axes.locator_params(axis="x", nbins=3)
        even_share(axes, players, "y")
        as_percent(axes, "x")
    row[0].set(ylabel="Win rate", ylim=(0, None))
    row[len(row) // 2].set_xlabel("Turns that follow the plan")
    if not in_full:
        legend_below(figure, colours)
    return figure
