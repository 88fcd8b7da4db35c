"""Two arms that differ only in the strategy under test: their sums, and their differences."""

from collections.abc import Sequence

import numpy as np
import pandas as pd

from tajsim.analyses.stats.intervals import Estimate, mean_interval, rate_interval, ratio_sums
from tajsim.analyses.stats.moments import (
    Joint,
    bound_if_few,
    difference,
    means,
    moment_sums,
    select,
    standard_error,
)
from tajsim.simcore.engine.jit import Array
from tajsim.simcore.engine.state import WHOLE_WIN
from tajsim.simcore.engine.tally import GAME_TALLIES
from tajsim.simcore.runs.arm import Arm
from tajsim.simcore.runs.games import Games
from tajsim.simcore.runs.sums import TOP
from tajsim.simcore.runs.trial import Outcome

_EXTREMES = f"{TOP}extremes"
_HALF_SEED = 2**32  # a whole seed is too long for a float


def _measures(arm: Arm) -> tuple[str, ...]:
    """The order of the stored sums: these for the first arm, then for the second."""
    return ("win_rate", "score", *arm.edition.sources)


def leads(games: Games) -> Array:
    """For each game, the tested seat's score less its best rival's."""
    score, tested = games["score"], games.tested
    return np.asarray(score[tested] - np.where(tested, score.min(), score).max(axis=1))


def pair_sums(played: Sequence[Games], seed: int = 0) -> dict[str, Array]:
    """The reduction. The seed tells the games of pooled runs apart."""
    first, second = played
    measures = _measures(first.arm)
    names = ("win", "score", *(f"points_{source}" for source in measures[2:]))
    columns = [GAME_TALLIES.index(name) for name in names]
    tallies = [games.tallies[games.tested][:, columns] for games in played]
    totals = first.by_observation(np.hstack(tallies)).sum(axis=1)
    lead = [leads(first), leads(second)]
    extremes = np.broadcast_arrays(
        np.abs(lead[0] - lead[1]),
        first.numbers,
        *divmod(seed, _HALF_SEED),
        first.tested.argmax(axis=1) + 1,
        *(each[:, measures.index("score")] for each in tallies),
        *lead,
    )
    gap = totals[:, 0] - totals[:, len(measures)]
    return {
        "moments": moment_sums(totals),
        "difference": ratio_sums(gap, len(first) // len(totals)),
        _EXTREMES: np.column_stack(extremes),
    }


class Pair:
    """What an outcome of `pair_sums` shows. Differences are the first arm less the second."""

    def __init__(self, outcome: Outcome) -> None:
        self._outcome, self.measures = outcome, _measures(outcome.arms[0])
        self._moments = outcome.sums["moments"]
        self._seats = outcome.arms[0].games_per_deal
        self.games = outcome.deals * self._seats
        scale = self._seats * np.tile([WHOLE_WIN] + [1] * (len(self.measures) - 1), 2)
        self._joint: Joint = means(self._moments, scale=scale)

    @property
    def identical(self) -> bool:
        """Whether the arms are the same by construction, so that each difference is exactly 0."""
        first, second = self._outcome.arms
        alike = first.lineup[0].definition == second.lineup[0].definition
        # A plug-in in plain Python might draw on something outside the game.
        agree = not self._outcome.sums[_EXTREMES][:, 0].any()
        return alike and agree and first.own_stream == second.own_stream

    def value(self, arm: int, measure: str, level: float = 0.95) -> Estimate:
        column = 1 + arm * len(self.measures) + self.measures.index(measure)
        count, seats = self._moments[0, 0], self._seats
        y, yy = self._moments[0, column], self._moments[column, column]
        sums = [count, y, count * seats, yy, y * seats, count * seats**2]
        if measure != "win_rate":
            return mean_interval(sums, level=level)
        tested, *rivals = self._outcome.arms[arm].lineup
        found = rate_interval(sums, scale=WHOLE_WIN, level=level)
        # A strategy that fills the table takes each seat of one and the same game in turn.
        fills = all(rival.definition == tested.definition for rival in rivals)
        exact = fills and not self._outcome.arms[arm].own_stream and y == count * WHOLE_WIN
        return Estimate(*[found.estimate] * 3) if exact else found

    def difference(self, measure: str, level: float = 0.95) -> Estimate:
        index, is_rate = self.measures.index(measure), measure == "win_rate"
        both = select(self._joint, [index, index + len(self.measures)])
        found = difference(both, 0, 1, bound=1 if is_rate else bound_if_few(both), level=level)
        # Both arms take every seat, and so the same starting points.
        if self.identical or (
            measure == "start" and not self._outcome.arms[0].edition.rules.house_points_as_start
        ):
            return Estimate(*[found.estimate] * 3)
        return Estimate(*np.clip(found, -1, 1)) if is_rate else found

    @property
    def pairing_factor(self) -> float | None:
        """How many times the games it would take on separate deals. None if they never differed."""
        first, second = np.eye(2 * len(self.measures))[[0, len(self.measures)]]
        alone, other, paired = standard_error(self._joint, [first, second, first - second]) ** 2
        return float((alone + other) / paired) if paired > 0 else None

    def extremes(self, count: int) -> pd.DataFrame:
        """The games in which the two leads over the best rival were furthest apart."""
        rows = self._outcome.sums[_EXTREMES].astype(np.int64)
        rows = rows[rows[:, 0] > 0][:count]
        names = ["seat", "first_score", "second_score", "first_lead", "second_lead"]
        table = pd.DataFrame(rows[:, 4:], columns=names)
        table.insert(0, "game", rows[:, 1])
        return table.assign(seed=rows[:, 2] * _HALF_SEED + rows[:, 3])
