"""One symmetric equilibrium of a small symmetric game whose payoffs are known."""

from collections.abc import Callable
from functools import lru_cache
from itertools import combinations_with_replacement

import numpy as np
from scipy.special import factorial

from tajsim.analyses.stats.intervals import Floats, Ints

TOLERANCE = 1e-7

# Maps a mix to each strategy's payoff against it, and the derivatives of those payoffs.
Game = Callable[[Floats], tuple[Floats, Floats]]


@lru_cache(maxsize=128)
def multisets(size: int, length: int) -> tuple[Ints, Floats]:
    """Every sorted choice of `length` from `size` with repeats, and the orders it can come in."""
    rows = np.array(list(combinations_with_replacement(range(size), length)), dtype=np.intp)
    counts = (rows[:, :, None] == np.arange(size)).sum(axis=1)
    return rows, factorial(length) / factorial(counts).prod(axis=1)


def solve(rates: Floats, rivals: int, start: Floats, rng: np.random.Generator) -> Floats:
    """An equilibrium near `start` if there is one, else another, else the closest mix found.

    `rates[i, m]` is the payoff of strategy i against row m of `multisets(strategies, rivals)`.
    """
    size = len(rates)
    if size == 1:
        return np.ones(1)
    rest, orders = multisets(size, rivals - 1)
    # Gains of a few thousandths are as decisive as large ones, so put them on the scale of shares.
    rates = rates - rates.mean(axis=0)
    rates = rates / max(rates.std(), TOLERANCE)
    table = np.take(rates, _with_one_more(size, rivals - 1), axis=1).reshape(size * size, -1)

    def game(mix: Floats) -> tuple[Floats, Floats]:
        pairwise = (table @ (orders * mix[rest].prod(axis=1))).reshape(size, size)
        return pairwise @ mix, rivals * pairwise

    best, least = _polish(game, start)
    for _ in range(5):
        if least < TOLERANCE / 100:
            break
        prior = 0.9 * start + 0.1 * rng.dirichlet(np.ones(size))
        mix, error = _polish(game, _follow_path(game, prior))
        if error < least:
            best, least = mix, error
    return best


def _polish(game: Game, start: Floats) -> tuple[Floats, float]:
    """Newton-like steps to a nearby equilibrium, stable or not. Returns it and the error left."""
    from scipy.optimize import root

    def conditions(point: Floats) -> tuple[Floats, Floats]:
        """Fischer-Burmeister: 0 where share and shortfall are ≥ 0 and one of them is 0."""
        mix = point[:-1]
        payoffs, slopes = game(mix)
        shortfall = point[-1] - payoffs
        norm = np.sqrt(mix**2 + shortfall**2 + 1e-30)
        by_shortfall = 1 - shortfall / norm
        jacobian = np.zeros((len(point), len(point)))
        jacobian[:-1, :-1] = np.diag(1 - mix / norm) - by_shortfall[:, None] * slopes
        jacobian[:-1, -1], jacobian[-1, :-1] = by_shortfall, 1.0
        return np.append(mix + shortfall - norm, mix.sum() - 1), jacobian

    point = np.append(start, start @ game(start)[0])
    result = root(conditions, point, jac=True, method="lm", options={"maxiter": 25})
    mix = np.where(result.x[:-1] > TOLERANCE, result.x[:-1], 0.0)
    return (mix / mix.sum(), np.abs(result.fun).max()) if mix.any() else (start, np.inf)


def _follow_path(game: Game, prior: Floats) -> Floats:
    """Approach an equilibrium from anywhere, along share · (value - t · payoff) = (1 - t) · prior.

    The path runs from the prior at t = 0 to an equilibrium at t = 1. It may double back, so it
    is followed by arc length. A point is the shares, the value and t.
    """
    size = len(prior)

    def conditions(point: Floats, heading: Floats) -> tuple[Floats, Floats]:
        mix, value, t = point[:size], point[-2], point[-1]
        payoffs, slopes = game(mix)
        shortfall = value - t * payoffs
        jacobian = np.zeros((size + 2, size + 2))
        jacobian[:size, :size] = np.diag(shortfall) - t * mix[:, None] * slopes
        jacobian[:size, -2], jacobian[:size, -1] = mix, prior - mix * payoffs
        jacobian[-2, :size], jacobian[-1] = 1.0, heading
        return np.append(mix * shortfall - (1 - t) * prior, [mix.sum() - 1, 0.0]), jacobian

    onward = np.eye(size + 2)[-1]
    point, step = np.append(prior, [1.0, 0.0]), 0.1
    heading = np.linalg.solve(conditions(point, onward)[1], onward)
    for _ in range(500):
        if point[-1] > 1 - 1e-6 or step < 1e-10:
            break
        heading = heading / np.linalg.norm(heading)
        trial = point + step * heading
        for _ in range(4):
            residual, jacobian = conditions(trial, heading)
            correction, tangent = np.linalg.solve(jacobian, np.column_stack([residual, onward])).T
            trial = trial - correction
            settled = np.abs(correction).max() < 1e-3 * step
            if settled or np.abs(correction).max() > step:
                break
        # A sharp turn suggests a jump to another branch.
        if settled and trial[:size].min() > 0 and trial[-1] < 1 and tangent @ tangent < 1.3:
            point, heading, step = trial, tangent, min(1.5 * step, 0.3)
        else:
            step /= 3
    return point[:size]


@lru_cache(maxsize=128)
def _with_one_more(size: int, length: int) -> Ints:
    """`[j, m]` is the row, among multisets one longer, of multiset m with j added."""
    shorter, longer = multisets(size, length)[0], multisets(size, length + 1)[0]
    powers = size ** np.arange(length, -1, -1)
    joined = [np.column_stack([shorter, np.full(len(shorter), j)]) for j in range(size)]
    return np.searchsorted(longer @ powers, np.sort(joined, axis=2) @ powers)
