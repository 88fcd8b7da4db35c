"""The win rate of any strategy against any rivals, from the tables that were played.

A smooth model fills in tables that were not played and steadies thin ones. In it, a seat wins in
proportion to exp(its strategy's strength + one term for that strategy against each rival).
"""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
from numpy.typing import ArrayLike
from scipy.special import log_softmax, softmax

from tajsim.analyses.stats.intervals import Floats, Ints

STRENGTH_SD = 3.0
MATCHUP_SD = 0.5
# Beside a table's own games, the model counts as this many.
MODEL_GAMES = 100.0


def table_sums(table: ArrayLike, wins: ArrayLike, tables: int) -> Floats:
    """Reduce observations to `[tables, P+1, P+1]`: `moment_sums` for each table.

    `table[observation]` is a row of the schedule, and `wins[observation, P]` is what each entry
    of that row won over the observation's games.
    """
    wins = np.asarray(wins, dtype=float)
    padded = np.column_stack([np.ones(len(wins)), wins])
    size = padded.shape[1]
    cells = np.asarray(table, dtype=np.intp)[:, None] * size**2 + np.arange(size**2)
    products = padded[:, :, None] * padded[:, None, :]
    sums = np.bincount(cells.ravel(), products.ravel(), tables * size**2)
    return sums.astype(float).reshape(tables, size, size)


@dataclass(frozen=True)
class Payoffs:
    """A symmetric game, as `fit_payoffs` estimates it. Arrays have a row for each table played."""

    strategies: int
    tables: Ints
    games: Floats
    observed: Floats
    noise: Floats  # a square root of the covariance of each row of `observed`
    parameters: Floats  # [i, j] is i's term against j; the last column holds the strengths
    inverse_information: Floats

    @property
    def players(self) -> int:
        return self.tables.shape[1]

    def rates(self, own: ArrayLike, rivals: ArrayLike) -> Floats:
        """The win rate of each strategy in `own[i]` against each row of `rivals[m, P-1]`."""
        own, rivals = np.asarray(own, dtype=np.intp), np.sort(rivals, axis=1)
        terms = self.parameters
        mine = terms[own, -1:] + terms[own][:, rivals].sum(axis=2)
        theirs = np.exp(_logits(terms, rivals))
        against_me = np.exp(terms[:, own].T)[:, rivals]
        rates = 1 / (1 + np.einsum("imr,mr->im", against_me, theirs) * np.exp(-mine))
        keys, corrections = self._corrections
        wanted = self._key(own[:, None], rivals[None])
        found = np.searchsorted(keys, wanted)
        return rates + np.where(keys[found] == wanted, corrections[found], 0.0)

    def resampled(self, rng: np.random.Generator) -> "Payoffs":
        """The game as another tournament of this size might have estimated it."""
        shift = np.einsum("tab,tb->ta", self.noise, rng.standard_normal(self.observed.shape))
        score = _score(self.tables, self.games[:, None] * shift, self.strategies)
        # Redrawing the prior too leaves what no game has measured as uncertain as it is.
        score += np.sqrt(_precision(self.strategies)) * rng.standard_normal(len(score))
        step = (self.inverse_information @ score).reshape(self.parameters.shape)
        return replace(self, observed=self.observed + shift, parameters=self.parameters + step)

    def _key(self, own: Ints, rivals: Ints) -> Ints:
        powers = self.strategies ** np.arange(self.players)
        return own * powers[-1] + rivals @ powers[-2::-1]

    @cached_property
    def _corrections(self) -> tuple[Ints, Floats]:
        """Sorted keys of the cells played, and how far each one's games move it from the model."""
        model = softmax(_logits(self.parameters, self.tables), axis=1)
        trust = self.games / (self.games + MODEL_GAMES)
        keys = self._key(self.tables, self.tables[:, _others(self.players)]).ravel()
        keys, cell, seats = np.unique(keys, return_inverse=True, return_counts=True)
        moved = np.bincount(cell, (trust[:, None] * (self.observed - model)).ravel()) / seats
        # A last key beyond all others gives every search somewhere to land.
        return np.append(keys, np.iinfo(np.intp).max), np.append(moved, 0.0)


def fit_payoffs(
    tables: ArrayLike, sums: ArrayLike, strategies: int, *, scale: float = 1.0
) -> Payoffs:
    """Estimate the game from the schedule `tables[T, P]` and its merged `table_sums`.

    Strategies count from 0 and `scale` is one whole win. Rows may repeat, in any order of seats.
    """
    tables, sums = _merge(np.asarray(tables, dtype=np.intp), np.asarray(sums, dtype=float))
    if tables.size and not 0 <= tables.min() <= tables.max() < strategies:
        raise ValueError(f"strategies must be numbered from 0 to {strategies - 1}")
    count, wins, products = sums[:, 0, 0], sums[:, 0, 1:] / scale, sums[:, 1:, 1:] / scale**2
    games = wins.sum(axis=1)
    observed = wins / games[:, None]
    parameters, information = _fit(tables, wins, strategies)

    unit = np.eye(tables.shape[1])
    residual = unit - observed[:, :, None]
    scatter = residual @ products @ residual.transpose(0, 2, 1)
    # Centring costs one observation. The model's variance replaces it, so one deal is enough.
    model = softmax(_logits(parameters, tables), axis=1)
    scatter += (games / count)[:, None, None] * model[:, :, None] * (unit - model[:, None, :])
    variances, axes = np.linalg.eigh(scatter / games[:, None, None] ** 2)
    noise = (axes * np.sqrt(np.maximum(variances, 0.0))[:, None, :]) @ axes.transpose(0, 2, 1)
    inverse = np.linalg.inv(information).astype(float)
    return Payoffs(strategies, tables, games, observed, noise, parameters, inverse)


def _merge(tables: Ints, sums: Floats) -> tuple[Ints, Floats]:
    """One sorted row for each multiset that was played."""
    played = sums[:, 0, 0] > 0
    tables, sums = tables[played], sums[played]
    order = np.pad(np.argsort(tables, axis=1) + 1, ((0, 0), (1, 0)))
    sums = sums[np.arange(len(sums))[:, None, None], order[:, :, None], order[:, None, :]]
    tables, row = np.unique(np.sort(tables, axis=1), axis=0, return_inverse=True)
    merged = np.zeros((len(tables), *sums.shape[1:]))
    np.add.at(merged, row.ravel(), sums)
    return tables, merged


def _precision(strategies: int) -> Floats:
    return np.tile([MATCHUP_SD**-2] * strategies + [STRENGTH_SD**-2], strategies)


def _others(seats: int) -> Ints:
    return np.nonzero(1 - np.eye(seats))[1].reshape(seats, seats - 1)


def _terms(tables: Ints, strategies: int) -> Ints:
    """For each table and seat, the flat indices of the parameters that add up to its logit."""
    columns = np.where(np.eye(tables.shape[1], dtype=bool), strategies, tables[:, None, :])
    return tables[:, :, None] * (strategies + 1) + columns


def _logits(parameters: Floats, tables: Ints) -> Floats:
    return parameters.ravel()[_terms(tables, len(parameters))].sum(axis=2)


def _score(tables: Ints, surplus: Floats, strategies: int) -> Floats:
    terms = _terms(tables, strategies)
    weights = np.repeat(surplus.ravel(), tables.shape[1])
    return np.bincount(terms.ravel(), weights, strategies * (strategies + 1)).astype(float)


def _fit(tables: Ints, wins: Floats, strategies: int) -> tuple[Floats, Floats]:
    """The most probable parameters, by Newton's method, and the information about them."""
    shape, size = (strategies, strategies + 1), strategies * (strategies + 1)
    precision = _precision(strategies)
    games, terms = wins.sum(axis=1, keepdims=True), _terms(tables, strategies)
    seats = np.arange(tables.shape[1])

    def loss(flat: Floats) -> float:
        return precision @ flat**2 / 2 - (wins * log_softmax(flat[terms].sum(2), axis=1)).sum()

    flat = np.zeros(size)
    for _ in range(50):
        chance = softmax(flat[terms].sum(axis=2), axis=1)
        information = np.diag(precision)
        for seat in seats:
            weight = games * chance[:, [seat]] * ((seats == seat) - chance)
            cells = terms[:, seat, None, :, None] * size + terms[:, :, None, :]
            weights = np.repeat(weight.ravel(), len(seats) ** 2)
            information += np.bincount(cells.ravel(), weights, size**2).reshape(size, size)
        gradient = _score(tables, wins - games * chance, strategies) - precision * flat
        step = np.linalg.solve(information, gradient)
        while loss(flat + step) > loss(flat):
            step /= 2
        flat = flat + step
        if np.abs(step).max() < 1e-6:
            break
    return flat.reshape(shape), information
