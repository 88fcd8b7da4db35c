"""Win rates, setup fairness and play by visit of a line-up."""

import pandas as pd
from matplotlib.figure import Figure

from tajsim.analyses.run import Run
from tajsim.reports.blocks import Chart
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
from tajsim.reports.figures.scoring import scoring, winners
from tajsim.reports.figures.side_by_side import EVEN, Runs, by_players, chart_of, stacked, who_sat
from tajsim.reports.figures.style import INK, MARKERS, strategy_colours
from tajsim.reports.views.simulate import HAND_FACTORS, common
from tajsim.reports.wording import brief, counted, listed, rate, who_played

_VISIT_MEASURES = {"cards_played": "Cards played", "passes": "Passes without playing"}
_HELD = {
    "white_cards": ("white card", ""),
    "longest_colour": ("card", " in its longest colour"),
    "elephants": ("elephant", ""),
}


def charts(run: Run) -> list[Chart]:
    runs = [run]
    mixed = [win_rates(runs)] if len(run.win_rates) > 1 else []
    fairness = [seats(runs), neighbours(runs), hands(runs)]
    return [*mixed, *fairness, scoring(runs), winners(runs), by_visit(run)]


def win_rates(runs: Runs) -> Chart:
    table, players = stacked(runs, lambda run: run.win_rates), runs[0].players
    best, second = runs[0].win_rates.nlargest(2, "win_rate").itertuples()
    title = f"With {players} players, {best.strategy} wins most often: {rate(best)} of its games"
    if best.low <= second.high:
        title = f"With {players} players, {best.strategy} is not clearly ahead of {second.strategy}"
    return chart_of("win_rates", _draw_win_rates, title, table, f"{who_sat(runs)} {EVEN}")


def seats(runs: Runs) -> Chart:
    table = stacked(runs, lambda run: run.seats.assign(lineup=who_played(run.lineup)))
    ranked = list(runs[0].seats.sort_values("win_rate", kind="stable").itertuples())
    worst, best, players = ranked[0], ranked[-1], runs[0].players
    title = (
        f"With {players} players, seat {best.seat} wins {rate(best)} of games "
        f"and seat {worst.seat} wins {rate(worst)}"
    )
    if best.low <= worst.high:
        title = f"With {players} players, no seat is clearly better than another in these games"
    return chart_of("seats", _draw_seats, title, table, f"{who_sat(runs)} {EVEN}")


def neighbours(runs: Runs) -> Chart:
    table = stacked(runs, lambda run: common(run, "neighbours"))
    cells = common(runs[0], "neighbours").merge(runs[0].seats, on="seat", suffixes=("", "_all"))
    # Among dozens of cells, only a gap of twice the half-width is more than chance.
    gap = (cells["win_rate"] - cells["win_rate_all"]).abs()
    clear = cells[gap > cells["high"] - cells["low"]]["seat"].unique()
    effect = "makes no clear difference to any seat"
    if len(clear):
        effect = f"changes the chances of {listed([f'seat {seat}' for seat in sorted(clear)])}"
    title = f"With {runs[0].players} players, a well-connected order of provinces {effect}"
    caption = (
        "Win rate by how many provinces have a road to the one visited just before; rare counts "
        f"are left out. {who_sat(runs)} {EVEN}"
    )
    return chart_of("neighbours", _draw_neighbours, title, table, caption)


def hands(runs: Runs) -> Chart:
    table = stacked(runs, lambda run: pd.concat(common(run, name) for name in HAND_FACTORS))
    title, widest = "no one kind of starting hand stands out clearly", 0.0
    for factor, (thing, where) in _HELD.items():
        rows = list(common(runs[0], factor).itertuples())
        least, most = rows[0], rows[-1]
        gap = max(most.low - least.high, least.low - most.high)
        if gap > widest:
            widest = gap
            title = (
                f"a starting hand with {counted(least.value, thing)}{where} wins {rate(least)}, "
                f"and one with {most.value} wins {rate(most)}"
            )
    caption = f"Win rate by what the starting hand holds; rare hands are left out. {who_sat(runs)}"
    title = f"With {runs[0].players} players, {title}"
    return chart_of("hands", _draw_hands, title, table.drop(columns="seat"), f"{caption} {EVEN}")


def by_visit(run: Run) -> Chart:
    top = next(run.by_visit.query("measure == 'cards_played'").nlargest(1, "mean").itertuples())
    title = (
        f"Spending peaks in visit {top.visit}, when {top.strategy} plays "
        f"{brief(top.mean, top.low, top.high)} cards"
    )
    caption = f"Means for each seat, with 95% intervals. {who_sat([run])}"
    return chart_of("by_visit", _draw_by_visit, title, run.by_visit, caption)


def _draw_win_rates(title: str, table: pd.DataFrame) -> Figure:
    names = list(table["strategy"].unique())
    colours = strategy_colours(names)
    figure = titled(title, rows_height(names) + 0.3)
    for axes, players, rows in by_players(figure, table):
        rows = rows.set_index("strategy").reindex(names)
        interval_rows(axes, names, rows, "win_rate", list(colours.values()))
        even_share(axes, players, "x")
        axes.set_xlabel("Win rate")
        axes.locator_params(axis="x", nbins=4, steps=[1, 2, 5, 10])
    figure.set_layout_engine("constrained", wspace=0.08)
    return figure


def _draw_seats(title: str, table: pd.DataFrame) -> Figure:
    figure = titled(title, 2.1)
    for axes, players, rows in by_players(figure, table):
        interval_line(axes, rows["seat"], rows, "win_rate", linestyle="none")
        even_share(axes, players, "y")
        axes.set(xlabel="Seat", xticks=rows["seat"].tolist(), xlim=(0.5, players + 0.5))
    figure.axes[0].set_ylabel("Win rate")
    return figure


def _draw_neighbours(title: str, table: pd.DataFrame) -> Figure:
    import seaborn

    figure = titled(title, 2.4)
    most = table["players"].max()
    shades = seaborn.color_palette("rocket", most + 1).as_hex()[:most]
    for axes, players, rows in by_players(figure, table):
        for seat, cells in rows.groupby("seat"):
            x = cells["value"] + 0.1 * (seat - (players + 1) / 2)
            interval_line(axes, x, cells, "win_rate", shades[seat - 1], marker=MARKERS[seat - 1])
        even_share(axes, players, "y")
        axes.set_xlabel("Neighbours in a row")
    figure.axes[0].set_ylabel("Win rate")
    legend_below(figure, {f"seat {n}": shade for n, shade in enumerate(shades, 1)}, MARKERS)
    return figure


def _draw_hands(title: str, table: pd.DataFrame) -> Figure:
    figure, counts = titled(title, 2.2), list(table["players"].unique())
    shades = dict(zip(counts, (INK, "#7d7684", "#b0aab6"), strict=False))
    row = panels(figure, [""] * len(HAND_FACTORS), sharey=True)
    for axes, (factor, name) in zip(row, HAND_FACTORS.items(), strict=True):
        for marker, players in zip(MARKERS, counts, strict=False):
            rows = table[(table["factor"] == factor) & (table["players"] == players)]
            interval_line(axes, rows["value"], rows, "win_rate", shades[players], marker=marker)
            even_share(axes, players, "y")
        axes.set_xlabel(name)
    row[0].set_ylabel("Win rate")
    if len(counts) > 1:
        legend_below(figure, {f"{n} players": shade for n, shade in shades.items()}, MARKERS)
    return figure


def _draw_by_visit(title: str, table: pd.DataFrame) -> Figure:
    figure, colours = titled(title, 2.2), strategy_colours(table["strategy"])
    row = panels(figure, list(_VISIT_MEASURES.values()))
    for axes, measure in zip(row, _VISIT_MEASURES, strict=True):
        for marker, (name, colour) in zip(MARKERS, colours.items(), strict=False):
            rows = table[(table["measure"] == measure) & (table["strategy"] == name)]
            interval_line(axes, rows["visit"], rows, "mean", colour, marker=marker)
        axes.set(xlabel="Visit", ylim=(0, None))
    as_percent(row[1], "y")
    if len(colours) > 1:
        legend_below(figure, colours, MARKERS)
    return figure
