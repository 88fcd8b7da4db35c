"""The compiled built-in strategies. A released version never changes: a correction is a new one."""

from importlib import import_module
from typing import NamedTuple

from tajsim.simcore.engine.state import Mind
from tajsim.simcore.engine.steps import usual_option
from tajsim.simcore.moves import DECISIONS
from tajsim.strategies.expert.weights import WEIGHTS as EXPERT_WEIGHTS
from tajsim.strategies.master.weights import (
    FIRST_WEIGHTS as FIRST_MASTER_WEIGHTS,
    WEIGHTS as MASTER_WEIGHTS,
)
from tajsim.strategies.search.weights import WEIGHTS as SEARCH_WEIGHTS
from tajsim.strategies.weights import Weight, always

# It is set as a weight is, on a built-in that learns, but acts before play. A pinned version has 0.
ADAPT = Weight(
    "adapt",
    "Multiplies its practice at a new edition: 0 for none, 1 if it needs it.",
    always(1),
    0,
    0,
    100,
)


class BuiltIn(NamedTuple):
    name: str
    version: int
    summary: str
    module: str  # which has the entries `turn`, `build` and `draft`, and may have `choose`
    cost: float  # see `Strategy.cost`
    weights: tuple[Weight, ...] = ()  # in the order of `Mind.weights`
    budget: str | None = None  # a weight with which the cost grows
    growth: float = 1  # the power of the budget that the cost follows
    least_cost: float = 0
    learns: bool = False  # it plays by a network, which `train` can replace
    reads_rules: bool = False  # its own networks have practised all kinds of edition

    @property
    def pinned(self) -> str:
        return f"{self.name}@{self.version}"

    def cost_with(self, weights: dict[str, float]) -> float:
        for weight in self.weights:
            if weight.name == self.budget and weight.name in weights:
                share = float((weights[weight.name] / weight.default(4)) ** self.growth)
                return self.least_cost + (self.cost - self.least_cost) * share
        return self.cost

    def mind(self, weights: dict[str, float], players: int) -> Mind:
        """A mind that plays this strategy, with `weights` in place of the defaults."""
        module, mind = import_module(self.module), Mind.new()
        mind.decisions[:] = mind.fallbacks[:] = [
            getattr(module, name, usual_option).address for name in DECISIONS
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

_FIRST_MASTER = BuiltIn(
    "master",
    1,
    "Strong and quick: learnt by playing itself, and looks ahead through the fight.",
    "tajsim.strategies.master.player",
    550,
    FIRST_MASTER_WEIGHTS,
    budget="effort",
    growth=0.9,
    least_cost=115,
    learns=True,
)
MASTER = _FIRST_MASTER._replace(
    version=2, cost=380, weights=MASTER_WEIGHTS, least_cost=150, reads_rules=True
)
_TWIN = "A second master, learnt from another seed."

# Oldest version first.
BUILT_INS = (
    BuiltIn("random", 1, "Yardstick: any legal move.", "tajsim.strategies.random", 2.6),
    BuiltIn("greedy", 1, "Yardstick: the best result now.", "tajsim.strategies.greedy", 5),
    EXPERT,
    BuiltIn(
        "search",
        1,
        "Slow: tries expert's best moves on many guesses at the hidden cards.",
        "tajsim.strategies.search.player",
        110_000,
        SEARCH_WEIGHTS,
        budget="playouts",
        growth=0.6,  # most decisions are settled before their budget is spent
    ),
    _FIRST_MASTER,
    MASTER,
    _FIRST_MASTER._replace(name="master-twin", summary=_TWIN),
    MASTER._replace(name="master-twin", summary=_TWIN),
)
