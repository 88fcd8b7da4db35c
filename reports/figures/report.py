"""A study's own figures: seats at every table, the board and the lead."""

from collections.abc import Callable, Mapping
from functools import partial

import pandas as pd
from matplotlib.figure import Figure

from tajsim.analyses.run import Run, edition_of, parts_of
from tajsim.reports.blocks import Chart
from tajsim.reports.figures.board import KEY, draw_board
from tajsim.reports.figures.ladder import SUBJECTS, along_the_ladder
from tajsim.reports.figures.marks import even_share, interval_line, legend_below, panels, titled
from tajsim.reports.figures.side_by_side import EVEN
from tajsim.reports.figures.style import INK, MARKERS, QUIET, strategy_colours, styled
from tajsim.reports.wording import brief, listed, point, rate
from tajsim.simcore.edition import Edition

_BOARD_HEIGHT = 3.7


def charts(run: Run) -> list[Chart]:
    topics = [topic for topic in SUBJECTS if topic in run.subjects]
    ladder = [chart for topic in topics for chart in along_the_ladder(run, topic)]
    return [*ladder, seats_everywhere(run), early_provinces(run), connections(run), lead(run)]


def seats_everywhere(run: Run) -> Chart:
    tables = [
        part.seats.assign(players=part.players, strategy=part.lineup[0])
        for label, part in parts_of(run).items()
        if label.partition("_")[0] in ("equals", "greedy")
    ]
    table = pd.concat(tables).sort_values("players", kind="stable").reset_index(drop=True)
    title, widest = "No seat is clearly better than another in these games", 0.0
    for players, rows in table[table["strategy"] == run.player].groupby("players"):
        ranked = list(rows.sort_values("win_rate").itertuples())
        best, worst = ranked[-1], ranked[0]
        if best.low - worst.high > widest:
            widest = best.low - worst.high
            opening = f"The seats differ most with {players} players"
            if len(run.counts) == 1:
                opening = "The seats differ"
            if table["strategy"].nunique() > 1:
                opening = f"For {run.player}, {opening.lower().replace('the ', '')}"
            title = f"{opening}: seat {best.seat} wins {rate(best)}"
            title += f" and seat {worst.seat} wins {rate(worst)}"
    who = listed(list(table["strategy"].unique()))
    caption = f"Every seat played by {who}{' in turn' * (table['strategy'].nunique() > 1)}. {EVEN}"
    return Chart("seats", partial(_draw_seats, title, table), table, caption)


def early_provinces_matter(run: Run) -> bool:
    """The ends of a dozen rates lie further apart by chance than two would."""
    table = run.province_early[run.province_early["seat"] == int(run.subjects["seats"][0])]
    gap = table["win_rate"].max() - table["win_rate"].min()
    return bool(gap > 1.5 * (table["high"] - table["low"]).max())


def early_provinces(run: Run) -> Chart:
    seat = int(run.subjects["seats"][0])
    table = run.province_early[run.province_early["seat"] == seat]
    ranked = list(table.sort_values("win_rate").itertuples())
    best, worst = ranked[-1], ranked[0]
    title = f"Which provinces come early makes no clear difference to seat {seat}"
    reach = 100 * (table["high"] - table["low"]).max() / 2
    if early_provinces_matter(run):
        title = (
            f"Seat {seat} wins {rate(best)} when province {best.province} comes early, "
            f"and {rate(worst)} when {worst.province} does"
        )
    caption = (
        f"The best seat's win rate when a province is among the first {run.early_visit} visited, "
        f"to within {_margin(reach)} percentage points. The capital's always comes last. "
        f"{run.players} × {run.player} played."
    )
    heat = dict(zip(table["province"], 100 * table["win_rate"], strict=True))
    centre = float((100 * table["win_rate"] * table["games"]).sum() / table["games"].sum())
    label = f"Seat {seat}'s win rate, %"
    least_reach = min(3 * reach, centre, 100 - centre)
    draw = partial(_draw_heat, title, edition_of(run), heat, label, centre, least_reach)
    return Chart("board_early", draw, table, caption)


def connections(run: Run) -> Chart:
    # The capital's is always the last visit, when networks are largest, and would drown the rest.
    table = run.province_connections
    is_last = table["province"] == edition_of(run).capital_province
    (last,) = table[is_last].itertuples()
    table = table if is_last.all() else table[~is_last]
    ranked = list(table.sort_values("mean").itertuples())
    best, worst = ranked[-1], ranked[0]
    most, least = (brief(row.mean, row.low, row.high) for row in (best, worst))
    title = f"Connections pay {most} points in province {best.province}"
    title += f", and only {least} in province {worst.province}"
    if best.low <= worst.high:
        title = "No province clearly pays more for connections than another in these games"
    reach = (table["high"] - table["low"]).max() / 2
    caption = (
        "Points for connections that all the players score in the visit to each province, to "
        f"within {_margin(reach)}. The capital's is left out: it always comes last, when networks "
        f"are largest, and pays {brief(last.mean, last.low, last.high)}. "
        f"{run.players} × {run.player} played. {KEY}"
    )
    heat = dict(zip(table["province"], table["mean"], strict=True))
    draw = partial(_draw_heat, title, edition_of(run), heat, "Points for connections")
    return Chart("board_connections", draw, run.province_connections, caption)


def lead(run: Run) -> Chart:
    leaders = {row.visit: row for row in run.lead_wins.query("place == 'first'").itertuples()}
    early, late = run.early_visit, max(round(2 * len(leaders) / 3), 1)
    title = (
        f"The leader after visit {early} wins {rate(leaders[early])} of games, "
        f"and the leader after visit {late} wins {rate(leaders[late])}"
    )
    wins = run.lead_wins.rename(columns={"place": "line", "win_rate": "estimate"})
    size = run.lead_size.rename(columns={"over": "line", "mean": "estimate"})
    table = pd.concat([wins.assign(measure="win rate"), size.assign(measure="lead in points")])
    caption = f"Before the points for cards in hand. {run.players} × {run.player} played. {EVEN}"
    return Chart("lead", partial(_draw_lead, title, wins, size, run.players), table, caption)


@styled()
def retitled(draw: Callable[[], Figure], title: str) -> Figure:
    """Another command's figure under a title of the study's own."""
    figure = draw()
    figure.texts[0].set_text(title)
    return figure


def _margin(reach: float) -> str:
    return point(reach, -reach, reach)


@styled()
def _draw_seats(title: str, table: pd.DataFrame) -> Figure:
    figure, groups = titled(title, 2.2), list(table.groupby("players"))
    colours = strategy_colours(table["strategy"])
    row = panels(figure, [f"{players} players" for players, _ in groups])
    even = 1 / table["players"]
    reach = 1.15 * max((table["high"] - even).max(), (even - table["low"]).max(), 0.01)
    for axes, (players, rows) in zip(row, groups, strict=True):
        for place, (name, colour) in enumerate(colours.items()):
            seats = rows[rows["strategy"] == name]
            x = seats["seat"] + 0.2 * (place - (len(colours) - 1) / 2)
            interval_line(
                axes, x, seats, "win_rate", colour, marker=MARKERS[place], ls="", markersize=2.8
            )
        even_share(axes, players, "y")
        seat_numbers = range(1, players + 1)
        axes.set_xticks(seat_numbers, [f"seat {n}" if n == 1 else str(n) for n in seat_numbers])
        axes.set_xlim(0.5, players + 0.5)
        # One scale for all, each around its own even share.
        axes.set_ylim(max(1 / players - reach, -0.03), min(1 / players + reach, 1.03))
    row[0].set_ylabel("Win rate")
    if len(colours) > 1:
        legend_below(figure, colours, MARKERS)
    return figure


@styled()
def _draw_heat(
    title: str,
    edition: Edition,
    heat: Mapping[str, float],
    label: str,
    centre: float | None = None,
    least_reach: float = 0.0,
) -> Figure:
    figure = titled(title, _BOARD_HEIGHT)
    draw_board(figure.subplots(), edition, heat, label, centre=centre, least_reach=least_reach)
    return figure


@styled()
def _draw_lead(title: str, wins: pd.DataFrame, size: pd.DataFrame, players: int) -> Figure:
    figure = titled(title, 2.7)
    row = panels(figure, ["Goes on to win", "The leader's lead, in points"])
    names = {"first": "the leader", "last": "the last", "second": "over the second"}
    for axes, table in zip(row, (wins, size), strict=True):
        lines = zip(table.groupby("line", sort=False), (INK, QUIET), MARKERS, strict=False)
        for (line, rows), colour, marker in lines:
            name = "over the last" if table is size and line == "last" else names[str(line)]
            look = {"marker": marker, "label": name, "linestyle": "-" if colour == INK else ":"}
            interval_line(axes, rows["visit"], rows, "estimate", colour, **look)
        axes.set(xlabel="After visit", ylim=(0, None))
        axes.legend(loc="upper center", bbox_to_anchor=(0.5, -0.25), ncols=2)
    even_share(row[0], players, "y")
    return figure
