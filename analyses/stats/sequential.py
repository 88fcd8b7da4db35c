"""An interval for a paired difference that stays valid however a fixed schedule of looks stops.

The risk is spent over the looks in advance, so the intervals of all looks hold together.
"""

from collections.abc import Sequence
from functools import lru_cache

import numpy as np
from numpy.typing import ArrayLike
from scipy.special import ndtr, ndtri

from tajsim.analyses.stats.intervals import (
    Estimate,
    Floats,
    ratio_and_error,
    t_quantile,
    unseen_share,
)
from tajsim.analyses.stats.verdicts import UNDECIDED

FIRST_LOOK_GAMES = 2_000
GROWTH = 1.5
# The risk spent by a look grows as this power of its size. Early looks are cheap to pass, so
# they get little, and the long runs, where games are at stake, get narrower intervals.
SPENDING_POWER = 0.4
# The rest of the risk is held back for the error of the normal approximation.
SPENT = 0.95
# Beyond this, a level rounds to 1.
_MOST_CRITICAL_VALUE = 8.0


def schedule(
    games_per_observation: int, cap: int, first: int = FIRST_LOOK_GAMES
) -> tuple[int, ...]:
    """The number of observations at each look, up to `cap` games an arm (rounded up)."""
    if games_per_observation < 1 or cap < 1:
        raise ValueError("a schedule needs at least one game")
    last = -(-cap // games_per_observation)
    look = max(first // games_per_observation, 2)
    looks: list[int] = []
    # A look just short of the cap would spend risk and save almost nothing.
    while look * (1.2 if looks else 1) < last:
        looks.append(look)
        look = round(look * GROWTH)
    return (*looks, last)


@lru_cache
def critical_values(looks: tuple[int, ...], level: float = 0.95) -> tuple[float, ...]:
    """The normal critical value at each look, by integrating over the paths not yet stopped."""
    sizes = np.asarray(looks, dtype=float)
    if sizes.size == 0 or (np.diff(sizes, prepend=0) <= 0).any():
        raise ValueError("looks must be positive and increasing")
    risks = np.diff(SPENT * (1 - level) * (sizes / sizes[-1]) ** SPENDING_POWER, prepend=0)
    midpoints = (np.arange(300) + 0.5) / 150 - 1
    points, mass = np.zeros(1), np.ones(1)
    values = []
    for risk, carried in zip(risks, np.append(0, sizes[:-1]) / sizes, strict=True):
        centres, step = points * np.sqrt(carried), np.sqrt(1 - carried)
        value = _boundary(centres, mass, step, risk)
        values.append(value)
        points = value * midpoints
        density = np.exp(-0.5 * ((points[:, None] - centres) / step) ** 2) @ mass
        mass = density / density.sum() * (mass.sum() - risk)
    return tuple(values)


def look_level(looks: Sequence[int], count: ArrayLike, level: float = 0.95) -> Floats:
    """The level at which to draw any interval after `count` observations, to allow for stopping."""
    look = np.maximum(np.searchsorted(looks, np.asarray(count), side="right") - 1, 0)
    return 2 * ndtr(np.asarray(critical_values(tuple(looks), level))[look]) - 1


def anytime_level(count: ArrayLike, typical: float, level: float = 0.95) -> Floats:
    """As `look_level`, for a rule of stopping that is not known: Robbins's normal mixture.

    It is narrowest at about ten times `typical` observations, a number fixed in advance.
    """
    size = np.maximum(np.asarray(count, dtype=float), 1.0) / typical
    value = np.sqrt((1 + 1 / size) * np.log((1 + size) / (1 - level) ** 2))
    return 2 * ndtr(np.minimum(value, _MOST_CRITICAL_VALUE)) - 1


def stopped_interval(sums: ArrayLike, nominal: ArrayLike, *, scale: float = 1.0) -> Estimate:
    """The mean difference for each game, in [-1, 1], at a level that already allows for stopping.

    `sums` is `ratio_sums(A's wins - B's wins, games)`, one observation a deal.
    """
    count = np.asarray(sums, dtype=float)[..., 0]
    mean, error = ratio_and_error(sums, scale)
    # Arms that seldom differ show too little variance, so allow for differences not yet seen.
    seen, unseen = t_quantile(count, nominal) * error, unseen_share(count, nominal)
    low = mean - np.hypot(seen, unseen * (1 + mean))
    high = mean + np.hypot(seen, unseen * (1 - mean))
    return Estimate(mean, np.maximum(low, -1.0), np.minimum(high, 1.0))


def verdict(low: float | Floats, high: float | Floats, margin: float) -> str:
    """`equal` within ± margin, else the side that the interval is on, else `undecided`."""
    if -margin <= low and high <= margin:
        return "equal"
    if low > 0:
        return "first"
    return "second" if high < 0 else UNDECIDED


def _boundary(centres: Floats, mass: Floats, step: float, risk: float) -> float:
    """The value that the surviving paths, one normal step on, cross with probability `risk`."""
    from scipy.optimize import brentq

    def excess(value: float) -> float:
        return 2 * mass @ ndtr((centres - value) / step) - risk

    return float(brentq(excess, 0.0, 1 - ndtri(risk / 2)))
