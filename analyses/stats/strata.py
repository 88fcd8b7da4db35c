"""Rates over a fixed schedule, where what differs between its tables is not sampling error."""

import numpy as np
from numpy.typing import ArrayLike

from tajsim.analyses.stats.intervals import Floats


def stratified(sums: ArrayLike, shares: ArrayLike) -> Floats:
    """Merge `sums[strata, 6]` into six sums whose spread is only that within the strata.

    `shares` is each stratum's weight in the schedule. Where a stratum got more or fewer
    observations than its share, the error that this causes is counted as well. Until every stratum
    has two observations, they count as drawn at random, and the sums are simply added.
    """
    sums, shares = np.asarray(sums, dtype=float), np.asarray(shares, dtype=float)
    total = sums.sum(axis=0)
    count, y, n, yy, yn, nn = sums.T
    if not count.size or count.min() < 2:
        return total
    ratio = total[1] / total[2]
    mean, squares = (y - ratio * n) / count, yy - 2 * ratio * yn + ratio**2 * nn
    within = (squares - count * mean**2) @ (count / (count - 1))
    surplus = count - total[0] * shares / shares.sum()
    total[3] += within + (surplus @ mean) ** 2 - squares.sum()
    return total
