"""Plackett-Luce ratings from finishing orders with ties.

Under that model, i finishes ahead of j with probability expit(rating i - rating j), whoever else
is at the table. Counting each order's pairs therefore estimates the ratings from sums that grow
as the square of the field, where whole tables would grow as its fifth power. Pairs of one game,
and games of one deal, are dependent, so errors come from a jackknife over folds of deals.
"""

import numpy as np
from numpy.typing import ArrayLike
from scipy.special import expit, log_expit

from tajsim.analyses.stats.intervals import Floats, Ints
from tajsim.analyses.stats.moments import Joint

FOLD_BITS = 6
FOLDS = 1 << FOLD_BITS
# A normal prior keeps the rating of a strategy that always or never wins finite.
PRIOR_SD = 3.0


def rating_sums(
    observation: ArrayLike, table: ArrayLike, score: ArrayLike, strategies: int
) -> Floats:
    """Reduce games to `[FOLDS, i, j]`: 2 each time i finished ahead of j, and 1 for a tie.

    `table[game, seat]` is the strategy, from 0, and a higher `score[game, seat]` is better.
    `observation[game]` numbers the game's deal in the whole run, not in its chunk.
    """
    who, score = np.asarray(table, dtype=np.intp).T, np.asarray(score).T
    if who.size and not 0 <= who.min() <= who.max() < strategies:
        raise ValueError(f"strategies must be numbered from 0 to {strategies - 1}")
    first, second = np.triu_indices(len(who), 1)
    cells = ((_fold(observation) * strategies + who) * strategies)[first] + who[second]
    outcomes = 3 * cells + (score[first] > score[second]) + (score[first] >= score[second])
    counts = np.bincount(outcomes.ravel(), minlength=3 * FOLDS * strategies**2)
    behind, tied, ahead = np.moveaxis(counts.reshape(FOLDS, strategies, strategies, 3), -1, 0)
    points = 2 * ahead + tied + (2 * behind + tied).transpose(0, 2, 1)
    return points * (1.0 - np.eye(strategies))


def ratings(sums: ArrayLike) -> Joint:
    """Log strengths with a mean of 0. `contrast` gives their intervals, `difference` their gaps."""
    folds = np.asarray(sums, dtype=float) / 2
    size = folds.shape[-1]
    ahead = folds.sum(axis=0)
    rating = _fit(ahead)
    folds = folds[folds.any(axis=(1, 2))]
    count = len(folds)
    centre = np.eye(size) - 1 / size
    if count < 2:
        return Joint(rating, PRIOR_SD**2 * centre, count)

    prior = np.eye(size) / PRIOR_SD**2
    scores, information = _derivatives(folds, rating)
    total = information.sum(axis=0) + prior
    # One Newton step stands in for the refit without each fold.
    shifts = np.linalg.solve(total - information, (scores - scores.mean(axis=0))[..., None])[..., 0]
    covariance = shifts.T @ shifts * (count - 1) / count
    # Results that never varied show no error, so allow each strategy one upset not yet seen.
    inverse = np.linalg.inv(total)
    return Joint(rating, centre @ (covariance + inverse @ inverse) @ centre, count)


def _fold(observation: ArrayLike) -> Ints:
    """Scatter deals over the folds, so that no period in a schedule lines up with them."""
    mixed = np.asarray(observation).astype(np.uint64) * np.uint64(0x9E3779B97F4A7C15)
    mixed = (mixed ^ (mixed >> np.uint64(31))) * np.uint64(0xBF58476D1CE4E5B9)
    return (mixed >> np.uint64(64 - FOLD_BITS)).astype(np.intp)


def _derivatives(ahead: Floats, rating: Floats) -> tuple[Floats, Floats]:
    """The gradient of the pairs' log-likelihood, and its negative Hessian."""
    chance = expit(rating[:, None] - rating)
    meetings = ahead + ahead.swapaxes(-1, -2)
    weight = meetings * chance * chance.T
    information = weight.sum(axis=-1)[..., None] * np.eye(len(rating)) - weight
    return (ahead - meetings * chance).sum(axis=-1), information


def _fit(ahead: Floats) -> Floats:
    def loss(rating: Floats) -> float:
        fit = (ahead * log_expit(rating[:, None] - rating)).sum()
        return rating @ rating / (2 * PRIOR_SD**2) - fit

    rating = np.zeros(len(ahead))
    for _ in range(100):
        score, information = _derivatives(ahead, rating)
        prior = np.eye(len(rating)) / PRIOR_SD**2
        step = np.linalg.solve(information + prior, score - prior @ rating)
        while loss(rating + step) > loss(rating):
            step /= 2
        rating = rating + step
        if np.abs(step).max() < 1e-9:
            break
    return rating - rating.mean()
