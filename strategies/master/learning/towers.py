"""A master's networks in floating point, and one step of fitting them to examples.

Between lessons the networks are *exact*: arrays as they are stored, but with unrounded weights by
input and unit, no scales, and the mean of each input. Exact networks can be averaged.
"""

from typing import NamedTuple

import numpy as np
from numpy import float32

from tajsim.simcore.engine.jit import Array
from tajsim.strategies.master.desks import LAYERS, LAYOUT, Arrays, as_matrix, as_quads
from tajsim.strategies.master.lanes import MOST_INPUT
from tajsim.strategies.master.layers import SHIFT_STEPS
from tajsim.strategies.master.learning.practice import Examples
from tajsim.strategies.master.learning.products import ROWS, product
from tajsim.strategies.master.learning.steps import Matrix, Vector

_UNIT = 32  # a unit's value of 1, as a byte
_CEILING = MOST_INPUT / _UNIT
_POINTS = 4  # what an output of 1 is worth
_LEAST_SPREAD, _MOST_WEIGHT, _MOST_SHIFT = 0.5, 127, 2**15 - 1
_WILD_ERROR = 3  # in outputs. Larger ones count as this, or one odd edition could undo the rest.
_SHIFT_RATE = 2  # times that of the rest, since most traits are seldom met
_ROUNDING = 0.5  # added to a unit whose value is cut to a whole number


def _at_means(means: Array, weights: Array) -> Array:
    return np.asarray((means[:, None] * weights).sum(axis=0))


def unrounded(network: Arrays) -> Arrays:
    exact = {name: values for name, values in network.items() if not name.endswith(".scales")}
    for layer in LAYERS:
        weights = as_matrix(network[f"{layer}.weights"]) * network[f"{layer}.scales"]
        exact[f"{layer}.weights"] = np.ascontiguousarray(weights)
        exact[f"{layer}.means"] = np.zeros(len(weights), float32)
    return exact


def rounded(exact: Arrays) -> Arrays:
    """Weights become bytes. The biases take up the error that this makes at the mean input."""
    network = {name: values for name, values in exact.items() if name in LAYOUT}
    for layer in LAYERS:
        weights, means = exact[f"{layer}.weights"], exact[f"{layer}.means"]
        scales = np.abs(weights).max(axis=0) / _MOST_WEIGHT + float32(1e-12)
        whole = np.round(weights / scales)
        network[f"{layer}.weights"] = as_quads(whole.astype(np.int8))
        network[f"{layer}.scales"] = scales
        shifts = np.clip(np.round(exact[f"{layer}.shifts"]), -_MOST_SHIFT, _MOST_SHIFT)
        network[f"{layer}.shifts"] = shifts.astype(np.int16)
        error = _at_means(means, weights - whole * scales)
        network[f"{layer}.biases"] = exact[f"{layer}.biases"] + error
    return network


class Games(NamedTuple):
    """The games of a batch: their editions' traits, and the one that each row came from."""

    traits: Array
    of_rows: Array


class Dense:
    """A layer. Inputs like those of `sample` are measured from their mean, in their own spread."""

    def __init__(self, exact: Arrays, name: str, sample: Array | None = None) -> None:
        self._name, self._rounding = name, 0 if sample is None else _ROUNDING
        weights = exact[f"{name}.weights"]
        self._means = np.zeros(len(weights), float32)
        self._spreads = np.full(len(weights), _UNIT, float32)
        if sample is not None and len(sample):
            inputs = sample[:, : len(weights)].astype(np.int16)
            means, squares = (
                each.sum(axis=0, dtype=np.int64) / len(inputs) for each in (inputs, inputs**2)
            )
            self._means = means.astype(float32)
            self._spreads = np.sqrt(squares - means * means + _LEAST_SPREAD**2).astype(float32)
        self._weights = Matrix(weights * self._spreads[:, None] / _UNIT)
        biases = exact[f"{name}.biases"] - self._rounding + _at_means(self._means, weights)
        self._biases = Vector(biases / _UNIT)
        self._shifts = Vector(exact[f"{name}.shifts"] / (SHIFT_STEPS * _UNIT))

    def read(self, inputs: Array) -> Array:
        return np.asarray((inputs[:, : len(self._means)] - self._means) / self._spreads)

    def forward(self, inputs: Array, games: Games) -> Array:
        values = product(inputs, self._weights.values)
        biases = product(games.traits, self._shifts.values) + self._biases.values
        values[: len(games.of_rows)] += biases[games.of_rows]
        return values

    def backward(self, gradient: Array) -> Array:
        return product(gradient, self._weights.values.T)

    def step(self, inputs: Array, gradient: Array, games: Games, rate: float) -> None:
        self._weights.step(product(inputs.T, gradient), rate)
        is_of_game = np.zeros((len(games.traits), len(gradient)), float32)
        is_of_game[games.of_rows, np.arange(len(games.of_rows))] = 1
        by_game = product(is_of_game, gradient)
        self._biases.step(by_game.sum(axis=0), rate)
        self._shifts.step(product(games.traits.T, by_game), _SHIFT_RATE * rate)

    def exact(self) -> Arrays:
        weights = self._weights.values * (_UNIT / self._spreads[:, None])
        biases = _UNIT * self._biases.values + self._rounding - _at_means(self._means, weights)
        shifts = self._shifts.values * (SHIFT_STEPS * _UNIT)
        parts = {"weights": weights, "biases": biases, "means": self._means, "shifts": shifts}
        return {f"{self._name}.{part}": values for part, values in parts.items()}


def _fired(values: Array) -> tuple[Array, Array]:
    """The units' outputs, and where these pass a gradient on."""
    outputs = np.clip(values, 0, _CEILING)
    return outputs, outputs == values


def _padded(count: int) -> int:
    return -(-count // ROWS) * ROWS


class Tower:
    """One of TOWERS, with the layers that read the fight if it rates turns."""

    def __init__(self, exact: Arrays, name: str, inputs: Array, fights: Array) -> None:
        turns, _, options = name.partition(".")
        self._name, self._reads_fights = name, bool(options)
        self._first = Dense(exact, f"{name}.first", inputs)
        self._second = Dense(exact, f"{name}.second")
        self._last = Vector(exact[f"{name}.last"] * (_UNIT / _POINTS))
        self._layers = [self._first, self._second]
        if self._reads_fights:
            self._fight = Dense(exact, f"{turns}.fight", fights)
            self._backdrop = Dense(exact, f"{turns}.backdrop")
            self._layers += [self._fight, self._backdrop]

    def learn(self, examples: Examples, traits: Array, rate: float) -> float:
        """Take one step, and give the mean square of the errors before it, in points."""
        rows, count = examples.rows, examples.count
        if not rows:
            return 0.0
        example = examples.example[:rows]
        by_fight, by_row = (
            Games(traits, examples.games[:count]),
            Games(traits, examples.games[example]),
        )
        inputs = self._first.read(examples.inputs[: _padded(rows)])
        sums = self._first.forward(inputs, by_row)
        if self._reads_fights:
            fights = self._fight.read(examples.fights[: _padded(count)])
            units, units_pass = _fired(self._fight.forward(fights, by_fight))
            sums[:rows] += self._backdrop.forward(units, by_fight)[example]
        wide, wide_passes = _fired(sums)
        narrow, narrow_passes = _fired(self._second.forward(wide, by_row))

        errors, sizes = np.zeros(len(inputs), float32), np.bincount(example)
        errors[:rows] = (narrow[:rows] * self._last.values).sum(axis=1)
        errors[:rows] -= examples.worth[:rows] / _POINTS
        weights = examples.weight[: len(inputs)] * (np.arange(len(inputs)) < rows)
        totals = (np.bincount(example, each[:rows]) for each in (weights * errors, weights))
        errors[:rows] -= np.divide(*totals)[example].astype(float32)
        weights /= weights.sum()
        slope = (weights * np.clip(errors, -_WILD_ERROR, _WILD_ERROR))[:, None]

        at_narrow = slope * self._last.values * narrow_passes
        at_wide = self._second.backward(at_narrow) * wide_passes
        self._last.step((slope * narrow).sum(axis=0), rate)
        self._second.step(wide, at_narrow, by_row, rate)
        self._first.step(inputs, at_wide, by_row, rate)
        if self._reads_fights:
            at_backdrop = np.zeros((len(fights), at_wide.shape[1]), float32)
            at_backdrop[:count] = np.add.reduceat(at_wide[:rows], np.cumsum(sizes) - sizes)
            self._fight.step(
                fights, self._backdrop.backward(at_backdrop) * units_pass, by_fight, rate
            )
            self._backdrop.step(units, at_backdrop, by_fight, rate)
        return float((weights * errors * errors).sum()) * _POINTS**2

    def exact(self) -> Arrays:
        arrays = {f"{self._name}.last": self._last.values * (_POINTS / _UNIT)}
        for layer in self._layers:
            arrays |= layer.exact()
        return arrays
