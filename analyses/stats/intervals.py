"""Intervals for a mean or a rate, from six sums that merge by addition.

An observation has a total y over n seats. `sums[..., 6]` holds the observations with n > 0, then
Σy, Σn, Σy², Σyn and Σn². Every function works on all leading axes at once.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray
from scipy.special import ndtri, stdtrit

Floats = NDArray[np.float64]
Ints = NDArray[np.intp]

# A sum of squared residuals this small, beside the raw sum of squares, is rounding error.
ROUNDING = 1e-13


class Estimate(NamedTuple):
    """A value and its interval: three arrays of one shape, or three floats."""

    estimate: Floats
    low: Floats
    high: Floats

    def as_floats(self, name: str = "estimate") -> dict[str, float]:
        """A single one as plain values, for a table's row or a fact."""
        return dict(zip((name, "low", "high"), map(float, self), strict=True))


def ratio_sums(y: ArrayLike, n: ArrayLike = 1) -> Floats:
    """Reduce totals `y` over `n` seats, with observations along the first axis, to `[..., 6]`."""
    y, n = np.broadcast_arrays(np.asarray(y, dtype=float), np.asarray(n, dtype=float))
    taken = n > 0
    y = y * taken
    return np.stack([term.sum(axis=0) for term in (taken, y, n, y * y, y * n, n * n)], axis=-1)


def t_quantile(count: ArrayLike, level: ArrayLike) -> Floats:
    """The two-sided critical value of Student's t for `count` observations."""
    return -stdtrit(np.maximum(np.asarray(count) - 1.0, 1.0), (1 - np.asarray(level)) / 2)


def unseen_share(count: ArrayLike, level: ArrayLike) -> Floats:
    """How common a kind of observation can be and yet miss all `count`: the rule of three."""
    tail = (1 - np.asarray(level)) / 2
    return np.where(np.asarray(count) > 0, -np.expm1(np.log(tail) / np.maximum(count, 1)), 1.0)


def ratio_and_error(sums: ArrayLike, scale: float = 1.0) -> tuple[Floats, Floats]:
    """Σy/Σn and its cluster-robust standard error, which is 0 where the data show no spread."""
    count, y, n, yy, yn, nn = np.moveaxis(np.asarray(sums, dtype=float), -1, 0)
    n = np.where(n > 0, n, 1.0)
    ratio = y / n
    residual = yy - 2 * ratio * yn + ratio**2 * nn
    residual = np.where((count > 1) & (residual > ROUNDING * yy), residual, 0.0)
    return ratio / scale, np.sqrt(residual * count / np.maximum(count - 1, 1)) / (n * scale)


def mean_interval(
    sums: ArrayLike,
    *,
    scale: float = 1.0,
    bounds: tuple[ArrayLike, ArrayLike] | None = None,
    level: float = 0.95,
) -> Estimate:
    """The mean of y / scale for each seat taken.

    `bounds` is the metric's plausible range, after scaling. It matters only where the data show
    no spread, and defaults to the mean ± its own size (at least 1). An empty group gets the
    whole range, with its middle as the estimate.
    """
    count = np.asarray(sums, dtype=float)[..., 0]
    mean, error = ratio_and_error(sums, scale)
    below = above = np.maximum(np.abs(mean), 1.0)
    if bounds is not None:
        least, most = np.asarray(bounds[0], dtype=float), np.asarray(bounds[1], dtype=float)
        mean = np.where(count > 0, mean, (least + most) / 2)
        plausible = (least <= mean) & (mean <= most) & (least < most)
        below = np.where(plausible, mean - least, below)
        above = np.where(plausible, most - mean, above)
    half, unseen = t_quantile(count, level) * error, unseen_share(count, level)
    return Estimate(
        mean[()],
        mean - np.where(error > 0, half, unseen * below),
        mean + np.where(error > 0, half, unseen * above),
    )


def rate_interval(sums: ArrayLike, *, scale: float = 1.0, level: float = 0.95) -> Estimate:
    """A rate in [0, 1]: Wilson's interval on the number of independent seats the data are worth.

    An empty group gets 0.5, from 0 to 1.
    """
    count, _, seats, _, _, seats_squared = np.moveaxis(np.asarray(sums, dtype=float), -1, 0)
    rate, error = ratio_and_error(sums, scale)
    rate = np.where(count > 0, np.clip(rate, 0.0, 1.0), 0.5)
    seats = np.where(count > 0, seats, 1.0)

    # The design effect is at its worst when the seats of an observation all win or lose together.
    # A few wins cannot rule that out, so half a win of that kind joins the data.
    worst = np.where(count > 0, seats_squared, 1.0) / seats
    effect = ((error * seats) ** 2 + worst / 2) / (rate * (1 - rate) * seats + 1 / 2)
    z = ndtri((1 + level) / 2)
    pull = np.minimum(t_quantile(count, level) ** 2 * effect, z**2 * worst) / seats

    centre = (rate + pull / 2) / (1 + pull)
    half = np.sqrt(pull * rate * (1 - rate) + pull**2 / 4) / (1 + pull)
    # Equal observations strictly between 0 and 1 would otherwise pass for great precision.
    unseen = np.where((error == 0) & (rate > 0) & (rate < 1), unseen_share(count, level), 0.0)
    low = np.minimum(centre - half, rate * (1 - unseen))
    high = np.maximum(centre + half, rate + unseen * (1 - rate))
    return Estimate(rate[()], np.clip(low, 0.0, 1.0), np.clip(high, 0.0, 1.0))
