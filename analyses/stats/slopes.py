"""Least-squares slopes with cluster-robust errors, from sums that merge by addition.

An observation's score, X'y - X'Xβ, is linear in its own cross-products. The moments of those
cross-products therefore give the sandwich covariance at any β, without a second pass.
"""

from math import isqrt

import numpy as np
from numpy.typing import ArrayLike

from tajsim.analyses.stats.intervals import Floats
from tajsim.analyses.stats.moments import Joint, means, moment_sums, standard_error


def slope_sums(x: ArrayLike, y: ArrayLike, included: ArrayLike = True) -> Floats:
    """Reduce `x[observation, row, k]` and `y[observation, row]`. An intercept is added.

    `included[observation, row]` leaves rows out. The result has about k⁴/4 entries.
    """
    y = np.asarray(y, dtype=float)[..., None]
    kept = np.broadcast_to(np.asarray(included, dtype=bool), y.shape[:2])
    rows = np.concatenate([np.ones_like(y), np.asarray(x, dtype=float), y], axis=-1)
    rows = (rows * kept[..., None])[kept.any(axis=1)]
    first, second = np.triu_indices(rows.shape[-1])
    return moment_sums((rows.transpose(0, 2, 1) @ rows)[:, first, second])


def slopes(sums: ArrayLike, *, scale: float = 1.0) -> Joint:
    """The k slopes of y / scale, then the intercept. `contrast(slopes(sums))` gives intervals.

    A slope that the data cannot tell (its column is constant, or follows from the others) gets
    a standard error of at least 1, and at least the root mean square of y / scale.
    """
    products = means(sums)
    size = isqrt(2 * len(products.values))
    first, second = np.triu_indices(size)
    position = np.empty((size, size), dtype=np.intp)
    position[first, second] = position[second, first] = np.arange(len(first))
    gram = products.values[position]

    inverse, unknown = _invert(gram[:-1, :-1])
    beta = inverse @ gram[:-1, -1]
    scores = np.einsum("ijp,j->ip", np.eye(len(first))[position[:-1]], np.append(-beta, 1.0))
    scores *= standard_error(products, scores)[:, None] > 0
    gradient = inverse @ scores / scale
    rows = gram[0, 0] * products.observations
    small_sample = max(rows - 1, 1) / max(rows - len(beta), 1)
    covariance = small_sample * gradient @ products.covariance @ gradient.T
    mean_square = gram[-1, -1] / max(gram[0, 0], 1) / scale**2
    covariance += np.diag(unknown * max(mean_square, 1.0))
    order = np.roll(np.arange(len(beta)), -1)
    return Joint(beta[order] / scale, covariance[np.ix_(order, order)], products.observations)


def _invert(gram: Floats) -> tuple[Floats, Floats]:
    """A generalised inverse, and 1 for each coefficient that it does not determine."""
    norms = np.sqrt(np.diag(gram))
    norms = np.where(norms > 0, norms, 1.0)
    scaled = gram / np.outer(norms, norms)
    inverse = np.linalg.pinv(scaled, rcond=1e-11, hermitian=True)
    unknown = np.diag(inverse @ scaled) < 1 - 1e-5
    return inverse / np.outer(norms, norms), unknown.astype(float)
