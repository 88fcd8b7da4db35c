"""Symmetric equilibria: mixes against which no strategy wins more than an even share."""

from itertools import combinations
from math import comb
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from tajsim.analyses.stats.intervals import Estimate, Floats
from tajsim.analyses.stats.payoffs import Payoffs
from tajsim.analyses.stats.solver import TOLERANCE, multisets, solve

# Two mixes are the same one if less than this much of the field would have to change strategy.
SAME_MIX = 0.05
# A search begins with at most this many strategies, and takes in better replies as it finds them.
WORKING_SET = 6
# Effort is counted in payoffs worked out, and not in seconds, so that the result repeats.
SEARCH_EFFORT, RESAMPLING_EFFORT, STEP_EFFORT = 6e6, 15e6, 20e3
FEWEST_RESAMPLES = 20


class Equilibrium(NamedTuple):
    """An equilibrium of the estimated game, and how it fares when the games are resampled."""

    share: Estimate  # of each strategy, with percentile intervals
    support: Floats  # how often each strategy has a share
    stability: float  # how often the mix stays the same one, by SAME_MIX
    gain: Estimate  # the best reply's win rate over the mix's own
    best_reply: int  # the strategy that is most often that reply
    others: list[Floats]  # any other equilibria found
    measured: float  # the part of the tables among the mix's strategies that was played
    resamples: int


def equilibrium(
    payoffs: Payoffs, *, resamples: int = 200, seed: int = 0, level: float = 0.95
) -> Equilibrium:
    """The equilibrium that the search reaches most often, with its uncertainty."""
    rng = np.random.default_rng(seed)
    mix, *others = equilibria(payoffs, seed=seed)
    draws: list[tuple[Floats, Floats]] = []
    effort = 0.0
    while len(draws) < resamples and (effort < RESAMPLING_EFFORT or len(draws) < FEWEST_RESAMPLES):
        game = payoffs.resampled(rng)
        again, spent = _search(game, mix, rng)
        draws.append((again, reply_gains(game, mix)))
        effort += spent
    mixes, gains = np.array(draws).swapaxes(0, 1)
    # Weibull's positions keep a percentile interval's coverage when the draws are few.
    low, high = np.quantile(mixes, [(1 - level) / 2, (1 + level) / 2], axis=0, method="weibull")
    best = np.maximum(gains.max(axis=1), 0.0)
    used = np.flatnonzero(mix)
    # A table of one strategy needs no games: each seat has an even share.
    mixed = comb(len(used) + payoffs.players - 1, payoffs.players) - len(used)
    played = np.isin(payoffs.tables, used).all(axis=1) & (np.ptp(payoffs.tables, axis=1) > 0)
    return Equilibrium(
        share=Estimate(mix, np.minimum(low, mix), np.maximum(high, mix)),
        support=(mixes > 0).mean(axis=0),
        stability=float(np.mean(np.abs(mixes - mix).sum(axis=1) / 2 < SAME_MIX)),
        gain=Estimate(np.median(best), 0 * best[0], np.quantile(best, level, method="weibull")),
        best_reply=int(np.bincount(gains.argmax(axis=1)).argmax()),
        others=others,
        measured=float(played.sum() / mixed) if mixed else 1.0,
        resamples=len(draws),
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
    effort = 0.0
    for guess in guesses:
        if found and effort > SEARCH_EFFORT:
            break
        guess = guess.copy()
        guess[np.argsort(guess)[:-WORKING_SET]] = 0
        mix, spent = _search(payoffs, guess / guess.sum(), rng)
        effort += spent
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
    rivals, orders = multisets(len(used), payoffs.players - 1)
    chances = orders * mix[used][rivals].prod(axis=1)
    rates = payoffs.rates(np.arange(payoffs.strategies), used[rivals]) @ chances
    return rates - mix @ rates


def _search(payoffs: Payoffs, start: Floats, rng: np.random.Generator) -> tuple[Floats, float]:
    """Solve the game among a few strategies, add the best replies to that mix, and repeat.

    Returns the mix, and the effort that it took.
    """
    mix, working, effort = start, np.flatnonzero(start), 0.0
    entries = np.zeros(payoffs.strategies)
    while True:
        rivals = working[multisets(len(working), payoffs.players - 1)[0]]
        effort += STEP_EFFORT + len(rivals) * (len(working) + payoffs.strategies)
        restricted = solve(payoffs.rates(working, rivals), payoffs.players - 1, mix[working], rng)
        mix = np.zeros(payoffs.strategies)
        mix[working] = restricted
        gains = reply_gains(payoffs, mix)
        gains[working] = 0
        replies = np.argsort(-gains)[: max(3, len(working) // 2)]
        replies = replies[gains[replies] > TOLERANCE]
        if not replies.size:
            return mix, effort
        # Unused strategies leave, for speed. One that keeps returning stays, so the search ends.
        entries[replies] += 1
        working = np.union1d(np.flatnonzero((mix > 0) | (entries > 2)), replies)
