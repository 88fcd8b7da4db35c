"""A tournament's sums, and its win rates, ratings, matchups and crowding."""

from collections.abc import Sequence
from functools import lru_cache
from typing import NamedTuple

import numpy as np
import pandas as pd

from tajsim.analyses.grouping import group_sums
from tajsim.analyses.stats.intervals import Estimate, mean_interval, rate_interval
from tajsim.analyses.stats.moments import contrast
from tajsim.analyses.stats.payoffs import table_sums
from tajsim.analyses.stats.ratings import rating_sums, ratings
from tajsim.analyses.stats.strata import stratified
from tajsim.analyses.tournament.schedule import Table
from tajsim.simcore.engine.jit import Array
from tajsim.simcore.engine.state import WHOLE_WIN
from tajsim.simcore.runs.arm import Arm
from tajsim.simcore.runs.games import Games
from tajsim.simcore.runs.sums import Sums


class Companies(NamedTuple):
    """A company is who is at a table, whatever their order."""

    members: Array  # by company: its strategies, sorted
    shares: Array  # by company: how many tables of the schedule it has
    of_table: Array
    order: Array  # by table: its places, in the order of its company's members


@lru_cache(maxsize=4)
def companies(tables: tuple[Table, ...]) -> Companies:
    members, of_table, shares = np.unique(
        np.sort(tables, axis=1), axis=0, return_inverse=True, return_counts=True
    )
    return Companies(members, shares, of_table.ravel(), np.argsort(tables, axis=1, kind="stable"))


def field_sums(played: Sequence[Games]) -> dict[str, Array]:
    """The reduction."""
    (games,) = played
    arm, score = games.arm, games["score"]
    known, tables = companies(arm.tables), arm.table_numbers(games.start, games.stop)
    turns = games.by_observation(games["win"])
    by_place = sum(np.roll(turns[:, turn], -turn, axis=1) for turn in range(arm.games_per_deal))
    wins = np.take_along_axis(np.asarray(by_place), known.order[tables], axis=1)
    # An edition may break a tie for first place.
    finish = 2 * score + (games["win"] > 0)
    return {
        "companies": table_sums(known.of_table[tables], wins, len(known.members)),
        "scores": group_sums(games, score, games.seating, len(arm.lineup)),
        "finishes": rating_sums(games.deals, games.seating, finish, len(arm.lineup)),
    }


class Standings:
    def __init__(self, arm: Arm, sums: Sums) -> None:
        self._sums, self._even = sums, 1 / arm.players
        self._names, self._players = [each.name for each in arm.lineup], arm.players
        members, shares, _, _ = companies(arm.tables)
        # A cell is one strategy in one company, with all the seats that it has there.
        same = members[:, :, None] == members[:, None, :]
        company, place = np.nonzero(np.diff(members, axis=1, prepend=-1))
        own, moments = same[company, place].astype(float), sums["companies"][company]
        copies = own.sum(axis=1).astype(int)
        count, seats = moments[:, 0, 0], copies * arm.games_per_deal
        y = (moments[:, 0, 1:] * own).sum(axis=1)
        yy = np.einsum("ca,cab,cb->c", own, moments[:, 1:, 1:], own)
        self._ratio_sums = np.column_stack(
            [count, y, count * seats, yy, y * seats, count * seats**2]
        )
        strategy = members[company, place]
        self._cells = pd.DataFrame(
            {
                "strategy": strategy,
                "copies": copies,
                "kinds": np.bincount(company)[company],
                "other": members[company, 0] + members[company, -1] - strategy,
                "share": shares[company],
            }
        )

    def win_rates(self) -> pd.DataFrame:
        table = self._rates(self._cells, ["strategy"])
        if len(table) == 1:
            table[["win_rate", "low", "high"]] = self._even
        scores = np.column_stack(mean_interval(self._sums["scores"]))
        table[["mean_score", "score_low", "score_high"]] = np.where(
            table[["seats_taken"]] > 0, scores, np.nan
        )
        return self._named(table)

    def ratings(self) -> pd.DataFrame:
        alone = Estimate(*np.zeros((3, 1)))
        found = contrast(ratings(self._sums["finishes"])) if len(self._names) > 1 else alone
        columns = dict(zip(("rating", "low", "high"), found, strict=True))
        return pd.DataFrame({"strategy": self._names, **columns})

    def matchups(self) -> pd.DataFrame:
        """Each strategy alone against a table of each other one."""
        table = self._rates(self._cells.query("kinds == 2 and copies == 1"), ["strategy", "other"])
        return self._named(table.rename(columns={"other": "against", "seats_taken": "games"}))

    def crowding(self) -> pd.DataFrame:
        """By the number of rivals who follow it too. The rest all follow one other strategy."""
        cells = self._cells.query("kinds == 2")
        table = self._rates(cells, ["strategy", "copies"])
        expected = cells.assign(rate=self._by_strength(cells)).groupby(["strategy", "copies"])
        table["by_strength"] = expected["rate"].mean().to_numpy()
        full = pd.DataFrame({"strategy": range(len(self._names)), "copies": self._players})
        full = full.assign(win_rate=self._even, low=self._even, high=self._even, seats_taken=0)
        full["by_strength"] = self._even
        table = pd.concat([table, full] if len(table) else [full])
        table = table.sort_values(["strategy", "copies"], ignore_index=True)
        table.insert(1, "followers", table.pop("copies") - 1)
        return self._named(table)

    def _by_strength(self, cells: pd.DataFrame) -> Array:
        """Each cell's win rate if chances went by strength alone. It is NaN where none played.

        A strong strategy wins less beside its own kind merely because they are strong rivals. One
        ratio of strengths for each pair, fitted to all of that pair's tables, accounts for this.
        """
        pair = cells.groupby(["strategy", "other"]).ngroup().to_numpy(dtype=np.intp)
        copies, sums = cells["copies"].to_numpy(), self._ratio_sums[cells.index]
        wins, seats = sums[:, 1] / WHOLE_WIN, sums[:, 2]
        log_ratio = np.zeros(len(cells))
        for step in 8 * 0.5 ** np.arange(30):  # bisection
            rates = 1 / (copies + (self._players - copies) * np.exp(-log_ratio))
            log_ratio += step * np.sign(np.bincount(pair, wins - seats * rates))[pair]
        return np.where(seats > 0, rates, np.nan)

    def _rates(self, cells: pd.DataFrame, by: list[str]) -> pd.DataFrame:
        """A group that has not played yet gets the even share, from 0 to 1."""
        groups = cells.groupby(by)
        merged = [stratified(self._ratio_sums[rows.index], rows["share"]) for _, rows in groups]
        sums = np.reshape(merged, (-1, 6))
        rate, low, high = rate_interval(sums, scale=WHOLE_WIN)
        return (
            groups.size()
            .index.to_frame(index=False)
            .assign(
                win_rate=np.where(sums[:, 0] > 0, rate, self._even),
                low=low,
                high=high,
                seats_taken=sums[:, 2].astype(np.int64),
            )
        )

    def _named(self, table: pd.DataFrame) -> pd.DataFrame:
        columns = table.columns.intersection(["strategy", "against"])
        return table.assign(**{name: [self._names[n] for n in table[name]] for name in columns})
