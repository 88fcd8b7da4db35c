"""Several correlated means or ratios, and intervals for their differences.

`moment_sums` reduces observations; `means` or `ratios` turns the merged sums into a `Joint`;
`contrast`, `difference` and the functions of `spreads` turn that into intervals.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from tajsim.analyses.stats.intervals import ROUNDING, Estimate, Floats, t_quantile, unseen_share

# With fewer observations than this, their scatter says little.
_FEW = 30


class Joint(NamedTuple):
    """Estimates, the covariance of their errors, and the independent observations behind them."""

    values: Floats
    covariance: Floats
    observations: float


def moment_sums(x: ArrayLike) -> Floats:
    """Reduce observations × k to (k+1) × (k+1): the count at [0, 0], sums in row 0, products."""
    x = np.asarray(x, dtype=float)
    padded = np.column_stack([np.ones(len(x)), x])
    return padded.T @ padded


def means(moments: ArrayLike, *, scale: ArrayLike = 1.0) -> Joint:
    """The mean of each column, divided by `scale` (one number, or one for each column)."""
    moments = np.asarray(moments, dtype=float)
    count, totals, products = moments[0, 0], moments[0, 1:], moments[1:, 1:]
    mean = totals / max(count, 1)
    centred = products - np.outer(totals, mean)
    varies = np.diag(centred) > ROUNDING * np.diag(products)
    covariance = centred * np.outer(varies, varies) / max(count * (count - 1), 1)
    factor = np.ones(len(mean)) / np.asarray(scale, dtype=float)
    return Joint(mean * factor, covariance * np.outer(factor, factor), float(count))


def ratios(
    moments: ArrayLike, numerators: ArrayLike, denominators: ArrayLike, *, scale: ArrayLike = 1.0
) -> Joint:
    """Ratios of column totals, by the delta method. Columns count from 0.

    A ratio whose denominator is 0 is unknown, and comes out as 0 with a standard error of 1.
    """
    columns = means(moments)
    top, bottom = np.broadcast_arrays(np.atleast_1d(numerators), np.atleast_1d(denominators))
    known = columns.values[bottom] != 0
    inverse = known / np.where(known, columns.values[bottom], 1.0)
    ratio = columns.values[top] * inverse
    unit = np.eye(len(columns.values))
    residuals = unit[top] - ratio[:, None] * unit[bottom]
    varies = standard_error(columns, residuals) > 0
    gradient = residuals * (varies * inverse / np.asarray(scale, dtype=float))[:, None]
    covariance = gradient @ columns.covariance @ gradient.T + np.diag(1.0 * ~known)
    return Joint(ratio / np.asarray(scale, dtype=float), covariance, columns.observations)


def select(joint: Joint, indices: ArrayLike) -> Joint:
    """Keep some of the estimates, in the order given."""
    keep = np.asarray(indices, dtype=np.intp)
    return Joint(joint.values[keep], joint.covariance[np.ix_(keep, keep)], joint.observations)


def bound_if_few(joint: Joint) -> float | None:
    """A `bound` for contrasts of means: with few observations, the size of the means themselves."""
    return float(max(np.abs(joint.values).max(), 1.0)) if joint.observations < _FEW else None


def contrast(
    joint: Joint,
    weights: ArrayLike | None = None,
    *,
    bound: ArrayLike | None = None,
    level: ArrayLike = 0.95,
) -> Estimate:
    """Intervals for `weights[..., k] @ values`; without weights, for each value.

    `bound` is the largest size that the contrast can have in one observation (1 for a difference
    of win rates). The interval is then never narrower than the rule of three allows. Without it,
    that rule applies only where the data show no spread, with the value's size (at least 1).
    """
    weights = np.eye(len(joint.values)) if weights is None else np.asarray(weights, dtype=float)
    value, error = weights @ joint.values, standard_error(joint, weights)
    reach = np.where(error > 0, 0.0, np.maximum(np.abs(value), 1.0))
    if bound is not None:
        # A constant difference at its bound can still be wrong by the whole range.
        reach = np.asarray(bound, dtype=float) + np.where(error > 0, 0.0, np.abs(value))
    half = np.maximum(
        t_quantile(joint.observations, level) * error,
        unseen_share(joint.observations, level) * reach,
    )
    return Estimate(value, value - half, value + half)


def difference(
    joint: Joint,
    first: ArrayLike,
    second: ArrayLike,
    *,
    bound: ArrayLike | None = None,
    level: float = 0.95,
) -> Estimate:
    """The paired difference `values[first] - values[second]`, for indices or arrays of them."""
    unit = np.eye(len(joint.values))
    weights = unit[np.asarray(first)] - unit[np.asarray(second)]
    return contrast(joint, weights, bound=bound, level=level)


def bonferroni_level(comparisons: int, level: float = 0.95) -> float:
    """The level at which to draw each of many intervals so that all hold together at `level`."""
    return 1 - (1 - level) / max(comparisons, 1)


def standard_error(joint: Joint, weights: ArrayLike) -> Floats:
    """The standard error of each contrast; 0 where the data show no spread."""
    weights = np.asarray(weights, dtype=float)
    variance = ((weights @ joint.covariance) * weights).sum(axis=-1)
    # Centring the sums left rounding error in proportion to the squared means.
    raw = np.diag(joint.covariance) + joint.values**2 / max(joint.observations, 1)
    return np.sqrt(np.where(variance > ROUNDING * (weights**2 @ raw), variance, 0.0))
