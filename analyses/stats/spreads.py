"""Simultaneous intervals, and the spread (largest less smallest) of correlated estimates."""

import numpy as np
from numpy.typing import ArrayLike
from scipy.special import ndtr

from tajsim.analyses.stats.intervals import Estimate, Floats
from tajsim.analyses.stats.moments import Joint, bonferroni_level, contrast, standard_error

DRAWS = 20_000


def simultaneous_level(joint: Joint, weights: ArrayLike, level: float = 0.95) -> float:
    """The level at which to draw each contrast so that all hold together at `level`.

    It comes from the largest standardised error in seeded normal draws with the estimated
    covariance, so it is never stricter than Bonferroni's.
    """
    weights = np.asarray(weights, dtype=float).reshape(-1, len(joint.values))
    errors = standard_error(joint, weights)
    bonferroni = bonferroni_level(len(weights), level)
    if not errors.all() or len(weights) < 2:
        return bonferroni
    variances, axes = np.linalg.eigh(joint.covariance)
    # The symmetric root is unique, so the draws do not depend on LAPACK's choice of axes.
    root = (axes * np.sqrt(np.maximum(variances, 0.0))) @ axes.T
    draws = np.random.default_rng(0).standard_normal((len(root), DRAWS))
    largest = np.abs((weights / errors[:, None]) @ root @ draws).max(axis=0)
    return float(np.clip(2 * ndtr(np.quantile(largest, level)) - 1, level, bonferroni))


def spread(joint: Joint, *, bound: float | None = None, level: float = 0.95) -> Estimate:
    """The largest value less the smallest. `bound` is as in `contrast`, for one pair.

    The estimate is the observed spread, which noise inflates. The interval allows for that: it
    starts at 0 unless some pair differs after allowing for all pairs.
    """
    pairs = _ordered_pairs(len(joint.values))
    strict = simultaneous_level(joint, pairs[: len(pairs) // 2], level)
    low = contrast(joint, pairs, bound=bound, level=strict).low.max()
    # Only the truly widest pair has to stay under its upper limit, so that needs no allowance.
    high = contrast(joint, pairs, bound=bound, level=level).high.max()
    return Estimate(joint.values.max() - joint.values.min(), np.maximum(low, 0.0), high)


def spread_change(
    joint: Joint,
    after: ArrayLike,
    before: ArrayLike,
    *,
    bound: float | None = None,
    level: float = 0.95,
) -> Estimate:
    """The spread of `values[after]` less that of `values[before]`, whose indices correspond.

    `bound` is the most that the gap of one pair can change in one observation (2 for win rates).
    """
    after, before = np.asarray(after), np.asarray(before)
    unit, pairs = np.eye(len(joint.values)), _ordered_pairs(len(after))
    # The change is the largest over p of the smallest over q of (gap p after - gap q before).
    weights = (pairs @ unit[after])[:, None] - (pairs @ unit[before])[None, :]
    # Each limit rests on one true row or column. Its diagonal term gains most from the pairing,
    # so that term gets half of the risk.
    risk = np.where(np.eye(len(pairs)), 1.0, 1 / (len(pairs) - 1)) * (1 - level) / 2
    gaps = contrast(joint, weights, bound=bound, level=1 - risk)
    change = np.ptp(joint.values[after]) - np.ptp(joint.values[before])
    return Estimate(change, gaps.low.max(axis=0).min(), gaps.high.min(axis=1).max())


def _ordered_pairs(size: int) -> Floats:
    """Weights for each difference of two values, followed by the same with the signs reversed."""
    if size < 2:
        raise ValueError("a spread needs at least two values")
    first, second = np.triu_indices(size, 1)
    pairs = np.eye(size)[first] - np.eye(size)[second]
    return np.concatenate([pairs, -pairs])
