"""CMA-ES over named weights, for a fitness that is noisy. It knows nothing of games."""

from collections.abc import Sequence
from math import isqrt
from typing import NamedTuple

import numpy as np

from tajsim.analyses.stats.intervals import Floats
from tajsim.strategies.weights import Weight

Values = tuple[float, ...]  # one for each weight

# A run stores an arm for each candidate, so a large budget buys more deals and not more arms.
_MOST_CANDIDATES, _FEWEST_DEALS, _SMALLEST_POPULATION = 1200, 25, 6
_FEW_WEIGHTS = 10


class Plan(NamedTuple):
    generations: int
    population: int


def plan(deals: int, dimensions: int) -> Plan:
    """How to spend a budget of deals, counted over all candidates."""
    if deals < _SMALLEST_POPULATION:
        return Plan(0, 0)
    candidates = min(deals // _FEWEST_DEALS, 120 + 40 * dimensions, _MOST_CANDIDATES)
    # A population well above CMA-ES's usual one averages the noise out of each step.
    population = max(isqrt(candidates * min(75 + dimensions, 150) // 100), _SMALLEST_POPULATION)
    return Plan(max(candidates // population, 1), population)


class Optimiser:
    """A point is the distance from the starting values, in each weight's own steps."""

    def __init__(
        self, weights: Sequence[Weight], players: int, population: int, seed: Sequence[int]
    ) -> None:
        from tajsim.analyses.tuning.sampling import PortableCMA

        self._start = np.array([weight.default(players) for weight in weights], dtype=float)
        self._steps = np.array([step_of(weight, players) for weight in weights])
        self._whole = np.array([weight.whole for weight in weights])
        least, most = np.array([(weight.least, weight.most) for weight in weights], dtype=float).T
        self._least = np.where(self._whole, np.ceil(least), least)
        self._most = np.where(self._whole, np.floor(most), most)
        self._rng = np.random.default_rng(list(seed))
        origin, own_seed = np.zeros(len(weights)), int(self._rng.integers(2**32))
        # A whole step in each of a hundred weights at once would only wreck the strategy.
        spread = min((_FEW_WEIGHTS / len(weights)) ** (1 / 3), 1.0)
        self._cma = PortableCMA(origin, spread, seed=own_seed, population_size=population)
        self._points: list[Floats] = []
        self._means: list[Floats] = []

    def ask(self) -> list[Values]:
        """The next generation. Candidates may repeat."""
        bounds = [(bound - self._start) / self._steps for bound in (self._least, self._most)]
        self._points = [self._cma.ask().clip(*bounds) for _ in range(self._cma.population_size)]
        # Rounding at random keeps trying the next whole number, however narrow the search gets.
        return [self._values(point, self._rng.random(len(point))) for point in self._points]

    def adopt(self, candidates: Sequence[Values]) -> None:
        """Take these in place of the candidates of the last `ask`."""
        self._points = [(np.array(each) - self._start) / self._steps for each in candidates]

    def tell(self, fitness: Sequence[float]) -> None:
        """How well each candidate of the last `ask` did. More is better."""
        self._cma.tell([(point, -f) for point, f in zip(self._points, fitness, strict=True)])
        self._means.append(self._cma.mean.copy())

    def result(self, part: float = 1.0) -> Values:
        """The mean of the search over its later generations, or that part of the way to it."""
        later = self._means[len(self._means) * 3 // 5 :]
        return self._values(part * np.mean(later, axis=0), 0.5)

    def _values(self, point: Floats, rounding: Floats | float) -> Values:
        exact = self._start + point * self._steps
        # Three digits of a step read well in a script, and hide the last bits of linear algebra.
        digits = 2 - np.floor(np.log10(self._steps)).astype(int)
        short = [round(float(value), int(n)) for value, n in zip(exact, digits, strict=True)]
        values = np.where(self._whole, np.floor(exact + rounding), short)
        values = np.where(point == 0, self._start, values.clip(self._least, self._most)) + 0.0
        return tuple(int(v) if w else float(v) for v, w in zip(values, self._whole, strict=True))


def step_of(weight: Weight, players: int) -> float:
    """The weight's own step, or a stand-in for one that is tuned only by name."""
    step = weight.step or abs(weight.default(players)) / 4 or 1.0
    return max(step, 1.0) if weight.whole else step
