"""Rows and columns that were worked out from the scores, found by their arithmetic.

`values` has a row for each row of a table and a column for each of its columns, with NaN for none.
"""

import warnings
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from itertools import combinations

import numpy as np

from tajsim.analyses.stats.intervals import Floats

# Of each row of an array, with how far off a rounded figure can be.
_STATISTICS: dict[str, tuple[Callable[[Floats], Floats], float]] = {
    "sum": (lambda values: np.nansum(values, axis=1), 0),
    "highest": (lambda values: np.nanmax(values, axis=1), 0),
    "lowest": (lambda values: np.nanmin(values, axis=1), 0),
    "mean": (lambda values: np.nanmean(values, axis=1), 0.5),
    "median": (lambda values: np.nanmedian(values, axis=1), 0.5),
}
_OF_A_GAME = _STATISTICS | {
    "spread": (lambda values: np.nanmax(values, axis=1) - np.nanmin(values, axis=1), 0),
    "margin": (lambda values: np.diff(np.sort(-values)[:, :2])[:, 0], 0),
    "second highest": (lambda values: -np.sort(-values)[:, 1], 0),
}
_ROWS_ENOUGH, _MOST_COLUMNS = 40, 30


@contextmanager
def _allowing_empty() -> Iterator[None]:
    with warnings.catch_warnings():
        warnings.simplefilter("ignore", RuntimeWarning)
        yield


@_allowing_empty()
def summary_of(row: Floats, games: Floats, least: int) -> str:
    """The statistic of `games` that `row` holds in at least `least` columns, if any."""
    for name, (statistic, rounding) in _STATISTICS.items() if len(games) > 1 else ():
        matches = np.abs(statistic(games.T) - row) <= rounding
        # Whoever played once has the same sum, mean and best.
        telling = matches & (np.isfinite(games).sum(axis=0) > 1)
        if telling.sum() >= least and matches.sum() >= 0.75 * np.isfinite(row).sum():
            return name
    return ""


@_allowing_empty()
def derived_columns(values: Floats) -> dict[int, str]:
    """Each column that is a statistic of the players' columns, or a running total of one."""
    values = values[:_ROWS_ENOUGH, :_MOST_COLUMNS]
    columns = range(values.shape[1])
    if len({row.tobytes() for row in values}) < 2:
        return {}
    running = np.nancumsum(values, axis=0)
    found = {
        column: "the running total of another column"
        for column in columns
        for other in columns
        if other != column and np.array_equal(values[:, column], running[:, other])
    }
    rest = [column for column in columns if column not in found]
    # The players' columns are side by side, or are all but one.
    runs = [rest[start : end + 1] for start, end in combinations(range(len(rest)), 2)]
    runs += [[each for each in rest if each != column] for column in reversed(rest)]
    best: dict[int, str] = {}
    for players in (each for each in runs if 2 <= len(each) < len(rest)):
        others = [column for column in rest if column not in players]
        explained = dict(_explained(values, players, others))
        # In a few games, a match is believed only if it leaves no column over.
        if len(explained) > len(best) and (len(explained) == len(others) or len(values) > 3):
            best = explained
    return found | best


def _explained(
    values: Floats, players: Sequence[int], others: Sequence[int]
) -> Iterator[tuple[int, str]]:
    for name, (statistic, rounding) in _OF_A_GAME.items():
        expected = statistic(values[:, players])
        for column in others:
            given = np.isfinite(values[:, column]).sum()
            matches = (np.abs(values[:, column] - expected) <= rounding).sum()
            # One in five may have been worked out wrongly.
            if matches >= max(0.8 * given, min(len(values), 4)):
                yield column, f"the {name} of each game's scores"
