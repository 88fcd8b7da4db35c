"""One arm's win rates, setup fairness, scoring breakdown and style of play."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
import pandas as pd

from tajsim.analyses.grouping import group_sums
from tajsim.analyses.stats.intervals import Estimate, mean_interval, rate_interval
from tajsim.simcore.engine.jit import Array
from tajsim.simcore.engine.state import MAX_DECK, WHOLE_WIN
from tajsim.simcore.engine.tally import GAME_TALLIES
from tajsim.simcore.runs.arm import Arm
from tajsim.simcore.runs.games import Games
from tajsim.simcore.runs.sums import Sums
from tajsim.simcore.words import ALL_SOURCES

_HAND_FACTORS = {
    "white_cards": "start_white",
    "longest_colour": "start_longest_colour",
    "elephants": "start_elephants",
}
_MOST_IN_HAND = 3 * MAX_DECK
*_POINTS, _HOUSE = (f"points_{source}" for source in ALL_SOURCES)
_SIGNED_SOURCES = ("start", "house")  # handicaps and house rules can take points away
_STYLE = ("passes", "cards_played", "tokens", "palaces", "province_tiles")
# The order of the stored sums, which must not follow changes to GAME_TALLIES. The last is
# stored only for an edition whose house rules give points.
_MEASURES = ("score", "win", *_POINTS, *_STYLE, _HOUSE)
_COLUMNS = [GAME_TALLIES.index(name) for name in _MEASURES]


def summarise(played: Sequence[Games]) -> dict[str, Array]:
    """The reduction of a trial with one arm."""
    (games,) = played
    arm, seating = games.arm, games.seating
    players, strategies, visits = arm.players, len(arm.lineup), games.played.shape[2]
    win = np.ascontiguousarray(games["win"])
    seats = np.arange(players, dtype=np.int32)
    by_neighbours = (seats[:, None] + games.neighbours * np.int32(players)).T
    columns = _COLUMNS if "house" in arm.edition.sources else _COLUMNS[:-1]
    return {
        "strategies": group_sums(games, games.tallies, seating, strategies)[:, columns],
        "winners": group_sums(games, games.tallies, 0, 1, win)[0, columns],
        "others": group_sums(games, games.tallies, 0, 1, WHOLE_WIN - win)[0, columns],
        "seats": group_sums(games, win, seats, players),
        "neighbours": group_sums(games, win, by_neighbours, visits * players),
        **{
            factor: group_sums(games, win, games[tally], _MOST_IN_HAND + 1)
            for factor, tally in _HAND_FACTORS.items()
        },
        "cards_by_visit": group_sums(games, games.played, seating, strategies),
        "passes_by_visit": group_sums(games, games.played == 0, seating, strategies),
        "fired": games.fired,
    }


def summary_tables(arm: Arm, sums: Sums) -> dict[str, pd.DataFrame]:
    seats = _rates({"seat": range(1, arm.players + 1)}, sums["seats"])
    return {
        "win_rates": _win_rates(arm, sums),
        "seats": seats.drop(columns="seats_taken"),
        "setup_fairness": _setup_fairness(arm, sums, seats),
        "scoring": _scoring(arm, sums),
        "winners": _winners(arm, sums),
        "style": _means(
            {"strategy": _names(arm), "measure": _STYLE}, _measures(sums["strategies"], _STYLE)
        ),
        "by_visit": _by_visit(arm, sums),
        "rules": _rules(arm, sums),
    }


def interval_table(
    axes: Mapping[str, Any], found: Estimate, name: str = "estimate"
) -> pd.DataFrame:
    """A row for each combination of the axes' labels, with the estimate and its interval."""
    labels = [pd.Index(list(each)) for each in axes.values()]
    places = np.indices([len(each) for each in labels])
    keys = [each.take(place.ravel()) for each, place in zip(labels, places, strict=True)]
    columns = zip((*axes, name, "low", "high"), (*keys, *map(np.ravel, found)), strict=True)
    return pd.DataFrame(dict(columns))


def _names(arm: Arm) -> list[str]:
    return [strategy.name for strategy in arm.lineup]


def _measures(sums: Array, names: Sequence[str]) -> Array:
    return sums[..., [_MEASURES.index(name) for name in names], :]


def _by_source(arm: Arm, sums: Array) -> Array:
    return _measures(sums, [f"points_{source}" for source in arm.edition.sources])


def _rates(axes: Mapping[str, Any], sums: Array) -> pd.DataFrame:
    table = interval_table(axes, rate_interval(sums, scale=WHOLE_WIN), "win_rate")
    return table.assign(seats_taken=sums[..., 2].ravel().astype(np.int64))


def _means(axes: Mapping[str, Any], sums: Array) -> pd.DataFrame:
    """An interval stops at 0 only where the value cannot be negative."""
    table = interval_table(axes, mean_interval(sums), "mean")
    is_signed = table["source"].isin(_SIGNED_SOURCES) if "source" in table else False
    return table.assign(low=table["low"].where(is_signed | (table["low"] > 0), 0.0))


def _exact(table: pd.DataFrame, rows: Any, column: str) -> pd.DataFrame:
    table.loc[rows, "low"] = table.loc[rows, "high"] = table.loc[rows, column]
    return table


def _win_rates(arm: Arm, sums: Sums) -> pd.DataFrame:
    score, win = _measures(sums["strategies"], ("score", "win")).swapaxes(0, 1)
    table = _rates({"strategy": _names(arm)}, win)
    if len(arm.lineup) == 1:
        table[["win_rate", "low", "high"]] = 1 / arm.players
    for column, values in zip(
        ("mean_score", "score_low", "score_high"), mean_interval(score), strict=True
    ):
        table.insert(len(table.columns) - 1, column, values)
    return table


def _setup_fairness(arm: Arm, sums: Sums, seats: pd.DataFrame) -> pd.DataFrame:
    """Neighbours are split by seat, since all the seats together always win the even share."""
    counts = range(len(sums["neighbours"]) // arm.players)
    parts = {
        "seat": seats.assign(value=seats["seat"]),
        "neighbours": _rates({"value": counts, "seat": seats["seat"]}, sums["neighbours"]),
        **{name: _rates({"value": range(len(sums[name]))}, sums[name]) for name in _HAND_FACTORS},
    }
    table = pd.concat(parts, names=["factor"]).reset_index("factor").query("seats_taken > 0")
    columns = ["factor", "value", "seat", "win_rate", "low", "high", "seats_taken"]
    return table.astype({"seat": "Int64"})[columns].reset_index(drop=True)


def _scoring(arm: Arm, sums: Sums) -> pd.DataFrame:
    axes = {"strategy": _names(arm), "source": arm.edition.sources}
    table = _means(axes, _by_source(arm, sums["strategies"]))
    if arm.edition.rules.house_points_as_start:
        return table
    # Every deal gives a strategy the same seats, and so the same starting points.
    return _exact(table, table["source"] == "start", "mean")


def _winners(arm: Arm, sums: Sums) -> pd.DataFrame:
    """A tied winner counts as its share of a winner, and the remainder as one of the others."""
    both = _by_source(arm, np.stack([sums["winners"], sums["others"]]))
    table = _means({"group": ("winners", "others"), "source": arm.edition.sources}, both)
    if arm.edition.rules.house_points_as_start:
        return table
    rules = arm.edition.rules_for(arm.players)
    starts = list(rules.starting_points[: arm.players])
    for gift in rules.gifts:
        if gift.seat <= arm.players:
            starts[gift.seat - 1] += gift.points or 0
    start = table["source"] == "start"
    if len(set(starts)) == 1:
        return _exact(table, start, "mean")
    found = mean_interval(both[:, ALL_SOURCES.index("start")], bounds=(min(starts), max(starts)))
    table.loc[start, ["mean", "low", "high"]] = np.column_stack(found)
    return table


def _by_visit(arm: Arm, sums: Sums) -> pd.DataFrame:
    axes = {"strategy": _names(arm), "visit": range(1, sums["cards_by_visit"].shape[1] + 1)}
    parts = {
        "passes": interval_table(axes, rate_interval(sums["passes_by_visit"]), "mean"),
        "cards_played": _means(axes, sums["cards_by_visit"]),
    }
    return pd.concat(parts, names=["measure"]).reset_index("measure").reset_index(drop=True)


def _rules(arm: Arm, sums: Sums) -> pd.DataFrame:
    """How often each rule of each script decided. These are counts, not estimates."""
    taken = sums["strategies"][:, 0, 2]
    rows = [
        (strategy.name, number + 1, text, int(fired[number]), fired[number] / seats)
        for strategy, fired, seats in zip(arm.lineup, sums["fired"], taken, strict=True)
        for number, text in enumerate(strategy.rules)
    ]
    return pd.DataFrame(rows, columns=["strategy", "rule", "text", "fired", "per_game"])
