"""First-order shares of the variance of a seat's outcome, from blocks of replays.

A block holds one random stream while the others vary. Two different replays of a block then have
the held stream's variance as their covariance. Multiplying only different replays leaves out the
noise of each, which would otherwise inflate the share by about 1/replays.
"""

from collections.abc import Sequence

import numpy as np
from numpy.typing import ArrayLike
from scipy.special import chndtr, chndtrinc, ndtr

from tajsim.analyses.stats.intervals import Estimate, Floats, t_quantile
from tajsim.analyses.stats.moments import Joint, contrast, means, moment_sums

# Beyond this squared signal-to-noise ratio, the variance of the seat means is as good as normal.
CLEAR_SIGNAL = 1_000.0


def block_sums(y: ArrayLike) -> Floats:
    """Reduce `y[block, replay, seat]` to `[P+4, P+4]`. All blocks of an arm have equal replays."""
    y = np.asarray(y, dtype=float)
    blocks, replays, _ = y.shape
    if replays < 2:
        raise ValueError("a block needs at least two replays")
    totals, squares = y.sum(axis=1), (y * y).sum(axis=(1, 2))
    crossed = (totals**2).sum(axis=1) - squares
    return moment_sums(np.column_stack([totals, crossed, squares, np.full(blocks, replays)]))


def variance_shares(sums: Sequence[ArrayLike], *, level: float = 0.95) -> Estimate:
    """The shares of the seat, of each held stream, and of the rest, in that order.

    `sums` has the merged `block_sums` of each held stream, from arms that share no deals. The
    estimates add up to 1 and are not clipped, so a share that is really 0 is often just below it.
    """
    arms = [_per_game(np.asarray(arm, dtype=float)) for arm in sums]
    size = len(arms) + 2
    blocks = min(arm.observations for arm in arms)
    unknown = Estimate(np.eye(size)[-1], np.zeros(size), np.ones(size))
    if blocks < 2:
        return unknown
    games = np.array([np.asarray(arm)[0, -1] for arm in sums], dtype=float)
    weights = games / games.sum()
    values = np.array([arm.values for arm in arms])
    covariances = np.array([arm.covariance for arm in arms])
    seats = values.shape[1] - 2
    centre = np.eye(seats) - 1 / seats
    seat_noise = centre @ np.tensordot(weights**2, covariances[:, :seats, :seats], 1) @ centre
    mean_noise = np.einsum("aii->a", covariances[:, :seats, :seats]) / seats
    pooled = weights @ values
    total = pooled[-1] - pooled[:seats].mean() ** 2
    if total <= 1e-12 * pooled[-1]:
        return unknown

    def shares(values: np.ndarray) -> np.ndarray:
        # A squared mean is too large by its own variance, which each noise term takes back.
        pooled = weights @ values
        seat = (((centre @ pooled[:seats]) ** 2).sum() - np.trace(seat_noise)) / seats
        held = values[:, -2] - (values[:, :seats] ** 2).mean(axis=1) + mean_noise
        parts = np.append(seat, held) / (pooled[-1] - pooled[:seats].mean() ** 2)
        return np.append(parts, 1 - parts.sum())

    # A complex step gives the delta method's derivatives to machine precision.
    steps = 1e-30j * np.eye(values.size).reshape(-1, *values.shape)
    gradient = np.array([shares(values + step).imag * 1e30 for step in steps])
    gradient = gradient.reshape(*values.shape, size)
    covariance = np.einsum("aik,aij,ajl->kl", gradient, covariances, gradient)
    estimate, low, high = contrast(Joint(shares(values), covariance, blocks), level=level)

    limits = _squared_length(centre @ pooled[:seats], seat_noise, blocks, level)
    if limits is not None:
        low[0], high[0] = np.array(limits) / (seats * total)
    # An estimate far below 0 is bad luck, and no proof that the share is exactly 0.
    high = np.maximum(high, (high - low) / 4)
    return Estimate(
        estimate,
        np.minimum(np.maximum(low, 0.0), estimate),
        np.maximum(np.minimum(high, 1.0), estimate),
    )


def _per_game(sums: Floats) -> Joint:
    """Each seat's mean, then the mean product of two replays, and the mean square."""
    seats = len(sums) - 4
    replays = sums[0, -1] / sums[0, 0] if sums[0, 0] else 2.0
    scale = replays * np.array([1.0] * seats + [(replays - 1) * seats, seats])
    return means(sums[:-1, :-1], scale=scale)


def _squared_length(
    gaps: Floats, noise: Floats, blocks: float, level: float
) -> tuple[float, float] | None:
    """Limits for the true |gaps|², by the noncentral χ², or None where the delta method serves."""
    squared = gaps @ gaps
    unit = gaps @ noise @ gaps / squared if squared > 0 else np.trace(noise) / (len(gaps) - 1)
    if unit <= 0 or squared > CLEAR_SIGNAL * unit:
        return None
    statistic, freedom = squared / unit, np.trace(noise) / unit
    # The noise is itself estimated, so thin the tails as Student's t does.
    tail = max(float(ndtr(-t_quantile(blocks, level))), 1e-9)
    low, high = (
        unit * chndtrinc(statistic, freedom, p) if chndtr(statistic, freedom, 0) > p else 0.0
        for p in (1 - tail, tail)
    )
    return low, max(high, np.trace(noise))
