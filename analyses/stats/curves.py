"""A smooth curve through win rates at several places, from a known rate at 0.

It is a cubic smoothing spline on the arcsine scale, where a rate's error depends on its games
alone. Wahba's intervals include what smoothing may hide, and with many games it meets every point.
"""

import numpy as np
from numpy.typing import ArrayLike

from tajsim.analyses.stats.intervals import Floats
from tajsim.analyses.stats.moments import Joint

# Standard deviations of the curve's first slope, and of how that wanders over a distance of 1.
# Near an even share, 0.01 is about one percentage point.
_SLOPE, _WANDER = 0.2, 0.08


def _prior(first: Floats, second: Floats) -> Floats:
    least = np.minimum.outer(first, second)
    wander = least**2 * (3 * np.maximum.outer(first, second) - least) / 6
    return np.asarray(_SLOPE**2 * np.outer(first, second) + _WANDER**2 * wander)


def smoothed(places: Floats, wins: Floats, games: Floats, start: float, at: ArrayLike) -> Joint:
    """The rates `at` any places. Games must be independent.

    Its `observations` are the games that the least certain of them is worth.
    """
    places, wins, games = (each[games > 0] for each in (places, wins, games))
    origin, wanted = np.arcsin(np.sqrt(start)), np.asarray(at, dtype=float)
    seen = np.arcsin(np.sqrt((wins + 3 / 8) / (games + 3 / 4))) - origin  # Anscombe's transform
    across = _prior(places, wanted)
    weights = np.linalg.solve(_prior(places, places) + np.diag(1 / (4 * games + 2)), across)
    angles = np.clip(origin + seen @ weights, 0.01, np.pi / 2 - 0.01)
    covariance = _prior(wanted, wanted) - across.T @ weights
    slopes, worth = np.sin(2 * angles), 1 / max(4 * covariance.diagonal().max(), 1e-12)
    return Joint(np.sin(angles) ** 2, covariance * np.outer(slopes, slopes), max(worth, 1.0))
