"""Which player a group's games are like, and in what they differ from each."""

import re

from tajsim.analyses.playtests.fit import MOST_MORE_GAMES
from tajsim.analyses.playtests.verdict import DIFFERS, FITS, FURTHER, NONE_FITS
from tajsim.analyses.run import Run
from tajsim.reports.blocks import Grid, Text
from tajsim.reports.wording import counted, listed, number, seeds_of

_LABELS = {"mean_score": "mean score", "spread": "spread", "winning_margin": "winning margin"}
_MOST_COLUMNS, _MOST_PEOPLE, _MOST_LINES, _MOST_NAMED = 12, 20, 15, 6
MEANINGS = "The spread is the first score less the last, and the margin the first less the second."


def label(measure: str) -> str:
    return _LABELS.get(measure) or measure.removeprefix("points_").replace("_", " ")


def describe(run: Run) -> list[Text | Grid]:
    grids = [_left_out(run), _standings(run), _measures(run), _people(run)]
    return [Text(summary(run), strong=True), Text(_played(run)), *(g for g in grids if g.rows)]


def headline(run: Run) -> str:
    games = counted(run.real_games, "game")
    if run.verdict == FITS:
        if len(run.strategies) == 1:
            return f"Nothing in {games} tells this group from {run.closest}."
        return f"Of these players, the group plays most like {run.closest}."
    if run.verdict == NONE_FITS:
        return (
            f"None fits: the group plays like none of these players. The closest is {run.closest}."
        )
    return f"Too few games to tell: after {games}, the closest player is {run.closest}."


def summary(run: Run) -> str:
    rest = [_gaps(run)] * (run.closest not in run.possible)
    if run.verdict == FITS and len(run.strategies) > 1:
        rest.append("No measure differs from it beyond doubt, and the others are ruled out.")
    elif run.verdict not in (FITS, NONE_FITS):
        if others := [name for name in run.possible if name != run.closest]:
            rest.append(f"But {listed(others)} cannot be ruled out.")
        rest.append(
            f"If the group plays like {run.possible[0]}, about "
            f"{counted(run.more_games, 'more game')} should settle it."
            if run.more_games
            else f"Even {MOST_MORE_GAMES:,} more might not settle it: they score too alike, "
            "or --games is too low."
        )
    return " ".join([headline(run), *rest])


def _gaps(run: Run) -> str:
    own = run.measures[(run.measures["strategy"] == run.closest) & run.measures["differs"]]
    gaps = [
        f"{label(row.measure)} by {_gap(row.estimate, row.low, row.high)}"
        for row in own.itertuples()
    ]
    return f"In points, the real games differ from it in {listed(gaps)}."


def _gap(*values: float) -> str:
    estimate, low, high = (number(value, 1, signed=True) for value in values)
    return f"{estimate} ({low} to {high})"


def _played(run: Run) -> str:
    sizes = run.by_size.drop_duplicates("players")
    counts = [f"{row.real_games:,} with {row.players}" for row in sizes.itertuples()]
    columns = run.columns[:_MOST_COLUMNS]
    columns += [f"{len(run.columns) - len(columns)} more"] * (len(run.columns) > len(columns))
    under = f", with scores under {listed(columns)}" if columns else ""
    return (
        f"{counted(run.real_games, 'real game')} from {run.sheet} ({listed(counts)} players)"
        f"{under}. They are set against {run.facts['games']:,} simulated "
        "games of those sizes, with one strategy in every seat: "
        f"edition {run.arms[0].edition.name}, {seeds_of(run)}."
    )


def _left_out(run: Run) -> Grid:
    """Where there are many, those with one reason share a line."""
    table = run.left_out
    if len(table) <= _MOST_LINES:
        rows = [tuple(row) for row in table.itertuples(index=False)]
    else:
        rows = [
            (_some(list(own["where"])), _some(list(own["what"].unique())), str(why))
            for why, own in table.groupby("why", sort=False)
        ]
    places = [each for each in table["where"] if re.match(r"(row|play|cell|column) ", each)]
    note = f'To put one back: --keep "{places[0]}".' if places else ""
    if len(table) > _MOST_LINES:
        note += f" --json lists all {len(table):,}."
    headers = ("Where", "What", "Why")
    return Grid(
        "Left out", headers, rows[: 2 * _MOST_LINES], note.strip(), labels=3, name="left_out"
    )


def _some(words: list[str]) -> str:
    rest = len(words) - _MOST_NAMED
    return listed([*words[:_MOST_NAMED], f"{rest:,} more"] if rest > 1 else words)


def _people(run: Run) -> Grid:
    rows = [
        (
            row.person,
            f"{row.games:,}",
            f"{round(row.wins, 1):g}",
            f"{row.win_rate:.0%} ({100 * row.low:.0f} to {100 * row.high:.0f})",
            f"{row.even_share:.0%}",
            _gap(row.lead, row.lead_low, row.lead_high),
        )
        for row in run.people.head(_MOST_PEOPLE).itertuples()
    ]
    note = (
        "A lead is a score less the best rival's, so most are below 0. Tied winners share the win. "
        "Brackets hold 95% intervals."
    )
    if len(run.people) > _MOST_PEOPLE:
        note += f" --json lists all {len(run.people):,} people."
    headers = ("Person", "Games", "Wins", "Win rate", "Even share", "Mean lead")
    return Grid("The people, in their own games", headers, rows, note, name="people")


def _standings(run: Run) -> Grid:
    words = {DIFFERS: "ruled out", FURTHER: "ruled out"}
    rows = [
        (
            row.strategy,
            words.get(row.standing, "fits" if run.verdict == FITS else "possible"),
            f"differs in {listed([label(each) for each in row.differs_in.split('+')])}"
            if row.differs_in
            else f"further than {run.closest}" * (row.standing == FURTHER),
            "closest" if row.strategy == run.closest else _gap(row.behind, row.low, row.high),
        )
        for row in run.standings.itertuples()
    ]
    note = (
        "The distance takes all measures together, in squared standard deviations of one game. "
        "Brackets hold 95% intervals."
    )
    headers = ("Player", "Verdict", "Why", "Extra distance")
    return Grid("The players, closest first", headers, rows, note, labels=3, name="standings")


def _measures(run: Run) -> Grid:
    rows = []
    for measure, own in run.measures.groupby("measure", sort=False):
        for place, row in enumerate(own.itertuples()):
            first = (label(str(measure)), number(row.real, 1), f"{row.real_games:,}")
            name, real, games = ("", "", "") if place else first
            gap = _gap(row.estimate, row.low, row.high)
            mark = "differs" * row.differs
            rows.append((name, row.strategy, games, real, number(row.simulated, 1), gap, mark))
    measures = " ".join(run.measures["measure"])
    note = MEANINGS
    note += " A seat's figure is its score less the table's mean." * ("seat_" in measures)
    note += " A source's is for each player." * ("points_" in measures)
    note += (
        " A measure differs if it is off by over half a point even when we allow for the number of "
        "measures, so an interval that misses 0 is not always enough."
    )
    headers = ("Measure", "Player", "Games", "Real", "Simulated", "Real less simulated", "")
    return Grid("Real and simulated points", headers, rows, note, labels=2, name="measures")
