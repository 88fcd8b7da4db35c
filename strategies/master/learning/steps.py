"""Numbers that are learnt, and the step that each takes down its gradient."""

import numpy as np
from numpy import float32

from tajsim.simcore.engine.jit import Array
from tajsim.strategies.master.learning.products import product

# Added to gradients, since a mean that decays towards 0 gets very slow to compute with.
_TRACE = 1e-12
_MOMENTUM, _MEMORY = 0.1, 0.01  # the weight of the latest gradient, and of its square
# A polynomial that takes every singular value towards 1, from Keller Jordan's Muon (2024).
_LINEAR, _CUBIC, _QUINTIC, _ROUNDS = 3.4445, -4.775, 2.0315, 4
_MATRIX_STEP = 0.2  # makes a matrix's step about as long as a vector's
_DECAY = 0.1  # or the weights of rare inputs would wander without limit


class Vector:
    """Learnt by Adam (Kingma and Ba, 2015)."""

    def __init__(self, values: Array) -> None:
        self.values = values.astype(float32)
        self._mean, self._square = np.zeros_like(self.values), np.zeros_like(self.values)
        self._weight = 0.0

    def step(self, gradient: Array, rate: float) -> None:
        self._weight += _MEMORY * (1 - self._weight)
        self._mean += _MOMENTUM * (gradient + _TRACE - self._mean)
        self._square += _MEMORY * (gradient * gradient + _TRACE - self._square)
        self.values -= rate * self._mean / np.sqrt(self._square / self._weight)


class Matrix:
    """Learnt by Muon: each direction of the mean gradient gets an equally long step."""

    def __init__(self, values: Array) -> None:
        self.values = values.astype(float32, order="C")
        self._mean = np.zeros_like(self.values)

    def step(self, gradient: Array, rate: float) -> None:
        self._mean += _MOMENTUM * (gradient + _TRACE - self._mean)
        step = self._mean / np.sqrt((self._mean * self._mean).sum())
        for _ in range(_ROUNDS):
            square = product(step.T, step)
            step = _LINEAR * step + product(
                step, _QUINTIC * product(square, square) + _CUBIC * square
            )
        self.values *= float32(1 - rate * _DECAY)
        self.values -= float32(rate * _MATRIX_STEP * np.sqrt(len(step))) * step
