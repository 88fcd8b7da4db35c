"""What is decided before the first move."""

import pandas as pd

from tajsim.analyses.run import Run
from tajsim.reports.blocks import Grid, Text
from tajsim.reports.views.effects import gap, headline, played, rate_cell
from tajsim.reports.wording import interval, percent, percentage_points, point, rate

SOURCES = {
    "seat": "Seat",
    "province_order": "Province order",
    "bonus_tiles": "Bonus tiles",
    "hands": "Starting hands",
    "rest": "Later draws, play and interactions",
}
FEATURES = {
    "neighbours": "province next to the one before",
    "early_goods": "goods tile in an early province",
    "early_points": "points tile in an early province",
    "tiles_when_opening": "bonus tile in a visit that they start",
}
HANDS = {
    "white_cards": "white card",
    "longest_colour": "card of the longest colour",
    "elephants": "elephant",
}


def describe(run: Run) -> list[Text | Grid]:
    blocks: list[Text | Grid] = [
        headline(run, f"{seats_finding(run)} {sources_finding(run)}"),
        played(run),
        _seats(run),
        _sources(run),
        *(_features(str(kind), rows) for kind, rows in run.features.groupby("kind", sort=False)),
        _hands(run),
    ]
    if len(run.setups):
        blocks.append(_setups(run))
    if len(run.ladder):
        blocks.append(_ladder(run))
    return blocks


def seats_finding(run: Run, *, brief: bool = False) -> str:
    seats = {row.seat: row for row in run.seats.itertuples()}
    best, worst = seats[run.best_seat], seats[run.worst_seat]
    limit = f"{100 * run.threshold:g} percentage points"
    opening = {
        "fair": f"The seats are fair, to within {limit}",
        "unfair": "The seats are not fair",
        "undecided": f"These games cannot tell whether the seats are within {limit}",
    }[run.verdict]
    if best is worst:
        return f"{opening}: all won equally often."
    rates = f"seat {best.seat} wins {rate(best)} and seat {worst.seat} wins {rate(worst)}"
    return f"{opening}: {rates}" + ("." if brief else f", a gap of {gap(run.spread)}.")


def sources_finding(run: Run) -> str:
    rest = run.sources.set_index("source").loc["rest"]
    most = point(100 * (1 - rest.low), 100 * rest.low, 100 * rest.high, unit="%")
    parts = "seat, the province order, the bonus tiles and the starting hands"
    if rest.low <= 0:
        return f"There are too few games to say how much the {parts} decide."
    if rest.high >= 1 or rest.share > 1:
        return f"Taken one at a time, the {parts} decide at most {most} of who wins."
    share = point(100 * (1 - rest.share), 100 * rest.low, 100 * rest.high, unit="%")
    return f"Taken one at a time, the {parts} decide {share} of who wins."


def setups_finding(run: Run) -> str:
    if run.setup_gap["low"] <= 0:
        return "On fresh deals, the two setups do not clearly differ."
    return f"On fresh deals, the least fair setup's gap is wider by {gap(run.setup_gap)}."


def owner(kind: str, who: str) -> str:
    return f"seat {who}" if kind == "seat" else who


def _seats(run: Run) -> Grid:
    rows = [(str(r.seat), percent(r.win_rate, r.low, r.high)) for r in run.seats.itertuples()]
    return Grid("Seats", ("Seat", "Win rate"), rows, f"An even share is {100 / run.players:.3g}%.")


def _sources(run: Run) -> Grid:
    rows = [(SOURCES[r.source], percent(r.share, r.low, r.high)) for r in run.sources.itertuples()]
    note = "A share that is really 0 often comes out just below it."
    return Grid("Shares of the variance of a seat's win", ("Source", "Share"), rows, note)


def _features(kind: str, table: pd.DataFrame) -> Grid:
    rows = [
        (
            FEATURES[str(feature)],
            *(
                percentage_points(r.estimate, r.low, r.high, short=True) + " *"[r.clear].rjust(2)
                for r in group.itertuples()
            ),
        )
        for feature, group in table.groupby("feature", sort=False)
    ]
    headers = ("For each", *(owner(kind, who) for who in table["who"].unique()))
    note = (
        "Change in win rate, in percentage points. Early is the first third of the visits. "
        "* Clear after allowing for all the comparisons."
    )
    return Grid(f"Which setups favour which {kind}", headers, rows, note)


def _hands(run: Run) -> Grid:
    rows = [
        (
            HANDS[row.feature],
            percentage_points(row.estimate, row.low, row.high),
            interval(row.points, row.points_low, row.points_high, signed=True),
        )
        for row in run.hands.itertuples()
    ]
    headers = ("One more", "Win rate, percentage points", "Points")
    return Grid("What a starting hand is worth", headers, rows, "With the other two held level.")


def _setups(run: Run) -> Grid:
    rows = [
        (
            row.setup,
            row.file,
            interval(100 * row.spread, 100 * row.low, 100 * row.high),
            *map(str, (row.best_seat, row.worst_seat, row.neighbours)),
        )
        for row in run.setups.itertuples()
    ]
    headers = ("Setup", "File", "Gap, percentage points", "Best seat", "Worst seat", "Neighbours")
    note = f"{setups_finding(run)} --out FOLDER writes the files, for --setup."
    return Grid("The most and least fair setups found", headers, rows, note, labels=2)


def _ladder(run: Run) -> Grid:
    most, rows = run.ladder["players"].max(), []
    for _, table in run.ladder.groupby(["players", "strategy"], sort=False):
        seats = list(table.itertuples())
        first, cells = seats[0], [rate_cell(row) for row in seats] + [""] * (most - len(seats))
        spread = interval(100 * first.spread, 100 * first.spread_low, 100 * first.spread_high)
        rows.append((f"{first.players} × {first.strategy}", f"{first.games:,}", *cells, spread))
    headers = ("Table", "Games", *(f"Seat {seat + 1}" for seat in range(most)), "Gap")
    note = "The gap is the best seat less the worst, in percentage points."
    return Grid("Seats, by the number and strength of the players", headers, rows, note)
