"""Symmetric equilibria: mixes against which no strategy wins more than an even share."""

from functools import lru_cache
from itertools import combinations, combinations_with_replacement
from math import comb
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike
from scipy.special import factorial

from tajsim.analyses.stats.intervals import Estimate, Floats, Ints
from tajsim.analyses.stats.payoffs import Payoffs

TOLERANCE = 1e-7
# Two mixes are the same one if less than this much of the field would have to change strategy.
SAME_MIX = 0.05
# A search begins with at most this many strategies, and takes in better replies as it finds them.
WORKING_SET = 6


class Equilibrium(NamedTuple):
    """An equilibrium of the estimated game, and how it fares when the games are resampled."""

    share: Estimate  # of each strategy, with percentile intervals
    support: Floats  # how often each strategy has a share
    stability: float  # how often the mix stays the same one, by SAME_MIX
    gain: Estimate  # the best reply's win rate over the mix's own
    best_reply: int  # the strategy that is most often that reply
    others: list[Floats]  # any other equilibria found
    measured: float  # the part of the tables among the mix's strategies that was played


def equilibrium(
    payoffs: Payoffs, *, resamples: int = 200, seed: int = 0, level: float = 0.95
) -> Equilibrium:
    """The equilibrium that the search reaches most often, with its uncertainty."""
    rng = np.random.default_rng(seed)
    mix, *others = equilibria(payoffs, seed=seed)
    mixes, gains = np.empty((2, resamples, payoffs.strategies))
    for index in range(resamples):
        game = payoffs.resampled(rng)
        gains[index] = reply_gains(game, mix)
        mixes[index] = _search(game, mix, rng)
    low, high = np.quantile(mixes, [(1 - level) / 2, (1 + level) / 2], axis=0)
    best = np.maximum(gains.max(axis=1), 0.0)
    used = np.flatnonzero(mix)
    # A table of one strategy needs no games: each seat has an even share.
    mixed = comb(len(used) + payoffs.players - 1, payoffs.players) - len(used)
    played = np.isin(payoffs.tables, used).all(axis=1) & (np.ptp(payoffs.tables, axis=1) > 0)
    return Equilibrium(
        share=Estimate(mix, np.minimum(low, mix), np.maximum(high, mix)),
        support=(mixes > 0).mean(axis=0),
        stability=float(np.mean(np.abs(mixes - mix).sum(axis=1) / 2 < SAME_MIX)),
        gain=Estimate(np.median(best), 0 * best[0], np.quantile(best, level)),
        best_reply=int(np.bincount(gains.argmax(axis=1)).argmax()),
        others=others,
        measured=float(played.sum() / mixed) if mixed else 1.0,
    )


def equilibria(payoffs: Payoffs, *, starts: int = 20, seed: int = 0) -> list[Floats]:
    """The distinct equilibria reached from many starting mixes, the most often reached first."""
    rng, size = np.random.default_rng(seed), payoffs.strategies
    unit = np.eye(size)
    guesses = [np.full(size, 1 / size), *unit, *rng.dirichlet(np.ones(size), starts)]
    if size <= WORKING_SET:
        guesses += [(unit[i] + unit[j]) / 2 for i, j in combinations(range(size), 2)]
    found: list[Floats] = []
    reached: list[int] = []
    for guess in guesses:
        guess = guess.copy()
        guess[np.argsort(guess)[:-WORKING_SET]] = 0
        mix = _search(payoffs, guess / guess.sum(), rng)
        if reply_gains(payoffs, mix).max() > 10 * TOLERANCE:
            continue
        same = [i for i, known in enumerate(found) if np.abs(known - mix).sum() / 2 < SAME_MIX]
        if not same:
            found.append(mix)
        reached.append(same[0] if same else len(found) - 1)
    if not found:
        raise ArithmeticError("the search for an equilibrium did not converge")
    return [found[i] for i in np.argsort(-np.bincount(reached), kind="stable")]


def reply_gains(payoffs: Payoffs, mix: ArrayLike) -> Floats:
    """How much more than the mix itself each strategy wins when every rival is drawn from it."""
    mix = np.asarray(mix, dtype=float)
    used = np.flatnonzero(mix)
    rivals, orders = _multisets(len(used), payoffs.players - 1)
    chances = orders * mix[used][rivals].prod(axis=1)
    rates = payoffs.rates(np.arange(payoffs.strategies), used[rivals]) @ chances
    return rates - mix @ rates


def _search(payoffs: Payoffs, start: Floats, rng: np.random.Generator) -> Floats:
    """Solve the game among a few strategies, add the best replies to that mix, and repeat."""
    mix, working = start, np.flatnonzero(start)
    while True:
        restricted = _solve(payoffs, working, mix[working], rng)
        mix = np.zeros(payoffs.strategies)
        mix[working] = restricted
        gains = reply_gains(payoffs, mix)
        gains[working] = 0
        replies = np.argsort(-gains)[:3]
        replies = replies[gains[replies] > TOLERANCE]
        if not replies.size:
            return mix
        working = np.union1d(working, replies)


def _solve(payoffs: Payoffs, working: Ints, start: Floats, rng: np.random.Generator) -> Floats:
    """An equilibrium among the working strategies, or failing that the nearest thing found."""
    from scipy.optimize import root

    size, rivals = len(working), payoffs.players - 1
    if size == 1:
        return np.ones(1)
    rest, orders = _multisets(size, rivals - 1)
    rates = payoffs.rates(working, working[_multisets(size, rivals)[0]])
    # Gains of a few thousandths are as decisive as large ones, so put them on the scale of shares.
    rates = rates - rates.mean()
    table = (rates / max(np.abs(rates).max(), TOLERANCE))[:, _with_one_more(size, rivals - 1)]

    def conditions(point: Floats) -> tuple[Floats, Floats]:
        """Fischer-Burmeister: 0 where share and shortfall are ≥ 0 and one of them is 0."""
        mix, value = point[:-1], point[-1]
        pairwise = table @ (orders * mix[rest].prod(axis=1))
        shortfall = value - pairwise @ mix
        norm = np.sqrt(mix**2 + shortfall**2 + 1e-30)
        by_shortfall = 1 - shortfall / norm
        jacobian = np.zeros((size + 1, size + 1))
        jacobian[:-1, :-1] = np.diag(1 - mix / norm) - rivals * by_shortfall[:, None] * pairwise
        jacobian[:-1, -1], jacobian[-1, :-1] = by_shortfall, 1.0
        return np.append(mix + shortfall - norm, mix.sum() - 1), jacobian

    best, least = start, np.inf
    for _ in range(20):
        value = start @ table.dot(orders * start[rest].prod(axis=1)) @ start
        result = root(conditions, np.append(start, value), jac=True, method="lm")
        error = np.abs(result.fun).max()
        if error < least and result.x[:-1].max() > TOLERANCE:
            best, least = result.x[:-1], error
        if least < TOLERANCE / 10:
            break
        start = rng.dirichlet(np.ones(size))
    best = np.where(best > TOLERANCE, best, 0.0)
    return best / best.sum()


@lru_cache(maxsize=128)
def _multisets(size: int, length: int) -> tuple[Ints, Floats]:
    """Every sorted choice of `length` from `size` with repeats, and the orders it can come in."""
    rows = np.array(list(combinations_with_replacement(range(size), length)), dtype=np.intp)
    counts = (rows[:, :, None] == np.arange(size)).sum(axis=1)
    return rows, factorial(length) / factorial(counts).prod(axis=1)


@lru_cache(maxsize=128)
def _with_one_more(size: int, length: int) -> Ints:
    """`[j, m]` is the row, among multisets one longer, of multiset m with j added."""
    shorter, longer = _multisets(size, length)[0], _multisets(size, length + 1)[0]
    powers = size ** np.arange(length, -1, -1)
    joined = [np.column_stack([shorter, np.full(len(shorter), j)]) for j in range(size)]
    return np.searchsorted(longer @ powers, np.sort(joined, axis=2) @ powers)
