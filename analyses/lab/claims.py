"""A claim about a game, and the one test of it. `robustness` and the report both use these."""

from collections.abc import Callable
from typing import NamedTuple, Self

import numpy as np

from tajsim.analyses.lab.effects import levels
from tajsim.analyses.lab.thresholds import side_of
from tajsim.analyses.stats.intervals import Estimate
from tajsim.analyses.stats.moments import Joint, bonferroni_level

HOLDS, FAILS, UNDECIDED = "holds", "fails", "undecided"
ABOVE, BELOW = 1, -1

# From the rates of one table, and the level of the interval.
Statistic = Callable[[Joint, float], Estimate]


class Claim(NamedTuple):
    """That a statistic lies on one side of a threshold."""

    statistic: Statistic
    threshold: float
    side: int

    @classmethod
    def seen_in(cls, rates: Joint, statistic: Statistic, threshold: float) -> Self:
        """On whichever side these rates put it."""
        is_above = statistic(rates, 0.95).estimate > threshold
        return cls(statistic, threshold, ABOVE if is_above else BELOW)

    def test(self, rates: Joint, among: int = 1, slack: float = 0.0) -> str:
        """It holds if its interval is on its side, give or take `slack`, and fails on the other.

        A claim must hold in each of the `among` places where it is tested, so only a failure
        allows for how many there are.
        """
        strict = self.statistic(rates, bonferroni_level(among))
        if side_of(strict, self.threshold) == -self.side:
            return FAILS
        found = strict if among == 1 else self.statistic(rates, 0.95)
        return (
            HOLDS if side_of(found, self.threshold - self.side * slack) == self.side else UNDECIDED
        )


def highest(rates: Joint, level: float = 0.95) -> Estimate:
    """The highest rate. Its lower limit allows for its having been picked as the highest."""
    strict = levels(rates, True, bonferroni_level(len(rates.values), level))
    high = levels(rates, True, level).high.max()
    return Estimate(np.clip(rates.values.max(), 0, 1), strict.low.max(), high)
