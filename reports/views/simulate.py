"""Win rates, setup fairness and the scoring breakdown of one line-up."""

import pandas as pd

from tajsim.analyses.run import Run
from tajsim.reports.blocks import Grid, Text
from tajsim.reports.wording import (
    counted,
    interval,
    percent,
    plus_minus,
    seeds_of,
    who_played,
)

HAND_FACTORS = {
    "white_cards": "White cards",
    "longest_colour": "Longest colour",
    "elephants": "Elephants",
}
# Rarer rows stay in the data, but would crowd a table with very wide intervals.
_RARE = 0.005


def describe(run: Run) -> list[Text | Grid]:
    seating = ", each deal in every rotation" if run.seating == "rotate" else ""
    blocks: list[Text | Grid] = [
        Text(
            f"{counted(run.facts['games'], 'game')} of {who_played(run.lineup)}{seating}; "
            f"{seeds_of(run)}. Intervals are 95%."
        ),
        _win_rates(run),
        _seats(run),
        _neighbours(run),
        _hands(run),
        scoring_grid(run),
        _spread(
            "Play in a game", "", run.style.rename(columns={"measure": "row", "strategy": "column"})
        ),
    ]
    if len(run.rules):
        blocks += [_rules(run), _by_visit(run)]
    return blocks


def common(run: Run, factor: str) -> pd.DataFrame:
    """The rows of one factor of setup fairness, without its rarest values."""
    rows = run.setup_fairness[run.setup_fairness["factor"] == factor]
    taken = rows.groupby("value")["seats_taken"].transform("sum")
    return rows[taken >= _RARE * rows["seats_taken"].sum()]


def _win_rates(run: Run) -> Grid:
    rows = [
        (
            row.strategy,
            percent(row.win_rate, row.low, row.high),
            interval(row.mean_score, row.score_low, row.score_high),
        )
        for row in run.win_rates.itertuples()
    ]
    note = f"For each seat taken. An even share is {100 / run.players:.3g}%."
    return Grid("Win rates", ("Strategy", "Win rate", "Mean score"), rows, note)


def _seats(run: Run) -> Grid:
    rows = [
        (str(row.seat), percent(row.win_rate, row.low, row.high)) for row in run.seats.itertuples()
    ]
    return Grid("Setup fairness: seats", ("Seat", "Win rate"), rows)


def _neighbours(run: Run) -> Grid:
    rows = [
        (
            str(value),
            f"{seats['seats_taken'].iloc[0]:,}",
            *(percent(row.win_rate, row.low, row.high, short=True) for row in seats.itertuples()),
        )
        for value, seats in common(run, "neighbours").groupby("value")
    ]
    headers = ("Neighbours", "Games", *(f"Seat {seat}" for seat in run.seats["seat"]))
    note = "Win rate by how many provinces have a road to the one visited just before."
    return Grid("Setup fairness: province order", headers, rows, note)


def _hands(run: Run) -> Grid:
    cells = {
        title: {
            row.value: percent(row.win_rate, row.low, row.high, short=True)
            for row in common(run, factor).itertuples()
        }
        for factor, title in HAND_FACTORS.items()
    }
    table = pd.DataFrame(cells).sort_index().fillna("")
    rows = [(str(value), *row) for value, *row in table.itertuples()]
    note = "Win rate by what the starting hand holds."
    return Grid("Setup fairness: starting hand", ("How many", *table.columns), rows, note)


def _spread(title: str, corner: str, table: pd.DataFrame) -> Grid:
    """Means with their intervals, laid out by the table's `row` and `column`."""
    rows = [
        (
            str(name).replace("_", " "),
            *(plus_minus(r.mean, r.low, r.high) for r in cells.itertuples()),
        )
        for name, cells in table.groupby("row", sort=False)
    ]
    first = table[table["row"] == table["row"].iloc[0]]
    return Grid(title, (corner, *first["column"]), rows)


def scoring_grid(run: Run) -> Grid:
    table = pd.concat(
        [
            run.scoring.rename(columns={"strategy": "column"}),
            run.winners.assign(column=run.winners["group"].map("All {}".format)),
        ]
    )
    return _spread(
        "Scoring breakdown: mean points", "Source", table.rename(columns={"source": "row"})
    )


def _rules(run: Run) -> Grid:
    rows = [
        (row.strategy, f"{row.rule}. {row.text}", f"{row.fired:,}", f"{row.per_game:.2f}")
        for row in run.rules.itertuples()
    ]
    return Grid("Rules fired", ("Strategy", "Rule", "Times", "A game"), rows, labels=2)


def _by_visit(run: Run) -> Grid:
    scripted = run.by_visit[run.by_visit["strategy"].isin(run.rules["strategy"])]
    passes = scripted.query("measure == 'passes'").itertuples()
    cards = scripted.query("measure == 'cards_played'").itertuples()
    cells: dict[int, list[str]] = {}
    for passed, played in zip(passes, cards, strict=True):
        cells.setdefault(passed.visit, []).append(f"{passed.mean:.0%} / {played.mean:.1f}")
    rows = [(str(visit), *row) for visit, row in cells.items()]
    note = "How often it passed / cards played. The table `by_visit` has the intervals."
    return Grid("Play by visit", ("Visit", *scripted["strategy"].unique()), rows, note)
