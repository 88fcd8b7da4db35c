"""The compiled built-in strategies. A released version never changes: a correction is a new one."""

from importlib import import_module
from typing import NamedTuple

from tajsim.simcore.engine.state import Mind
from tajsim.simcore.moves import DECISIONS
from tajsim.strategies.expert.weights import WEIGHTS as EXPERT_WEIGHTS
from tajsim.strategies.search.weights import WEIGHTS as SEARCH_WEIGHTS
from tajsim.strategies.weights import Weight

# Most decisions are settled before their budget is spent, so cost grows more slowly than it.
_GROWTH = 0.6


class BuiltIn(NamedTuple):
    name: str
    version: int
    summary: str
    module: str  # which has the entries `turn`, `build` and `draft`
    cost: float  # see `Strategy.cost`
    weights: tuple[Weight, ...] = ()  # in the order of `Mind.weights`
    budget: str | None = None  # a weight with which the cost grows

    @property
    def pinned(self) -> str:
        return f"{self.name}@{self.version}"

    def cost_with(self, weights: dict[str, float]) -> float:
        for weight in self.weights:
            if weight.name == self.budget and weight.name in weights:
                return self.cost * float((weights[weight.name] / weight.default(4)) ** _GROWTH)
        return self.cost

    def mind(self, weights: dict[str, float], players: int) -> Mind:
        """A mind that plays this strategy, with `weights` in place of the defaults."""
        module, mind = import_module(self.module), Mind.new()
        mind.decisions[:] = mind.fallbacks[:] = [
            getattr(module, name).address for name in DECISIONS
        ]
        mind.weights[: len(self.weights)] = [
            weights.get(weight.name, weight.default(players)) for weight in self.weights
        ]
        mind.model = getattr(module, "MODEL_ADDRESSES", {}).get(players, 0)
        return mind


EXPERT = BuiltIn(
    "expert",
    1,
    "A fast heuristic that counts cards, weighs fights and plans ahead.",
    "tajsim.strategies.expert.player",
    24,
    EXPERT_WEIGHTS,
)

# Oldest version first.
BUILT_INS = (
    BuiltIn("random", 1, "Yardstick: any legal move.", "tajsim.strategies.random", 2.6),
    BuiltIn("greedy", 1, "Yardstick: the best result now.", "tajsim.strategies.greedy", 5),
    EXPERT,
    BuiltIn(
        "search",
        1,
        "The strongest: tries its moves on many guesses at the hidden cards.",
        "tajsim.strategies.search.player",
        110_000,
        SEARCH_WEIGHTS,
        budget="playouts",
    ),
)
