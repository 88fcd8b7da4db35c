"""How a study's budget is shared out. It counts work, never the clock, so a seed repeats."""

from collections.abc import Callable
from typing import NamedTuple, Self, TypeVar

from tajsim.analyses.experiment import Experiment

E = TypeVar("E", bound=Experiment)


class Preset(NamedTuple):
    seconds: float  # of one core
    for_search: float  # the share of those


BUDGETS = {
    "quick": Preset(190, 0.2),
    "default": Preset(520, 0.35),
    "thorough": Preset(5400, 0.55),
}
# Shares of what search leaves.
SHARES = {
    **{"field": 0.04, "plans": 0.02, "equals": 0.1, "greedy": 0.03, "course": 0.03, "cards": 0.02},
    **{"tournament": 0.06, "fairness": 0.09, "worth": 0.11, "whatif": 0.07, "rebalance": 0.08},
    **{"fresh": 0.22, "robustness": 0.13},
}
_PROBE_GAMES = 100_000


class Budget(NamedTuple):
    work: float
    preset: Preset
    games: int | None = None  # if it was given as a number of games

    @classmethod
    def of(cls, budget: str | int, game_cost: float) -> Self:
        """A number of games is taken as the work of that many at the study's main table."""
        if isinstance(budget, str):
            return cls(BUDGETS[budget].seconds * 1e6, BUDGETS[budget])
        preset = BUDGETS["quick"]
        return cls(budget * game_cost, preset, budget)

    @property
    def search_work(self) -> float:
        return self.work * self.preset.for_search

    def share(self, part: str) -> float:
        return (self.work - self.search_work) * SHARES[part]

    def fitted(self, part: str, make: Callable[[int], E], portion: float = 1, least: int = 1) -> E:
        """The experiment whose `games` make it cost that portion of a part's share."""
        games = _PROBE_GAMES
        # Twice, because an experiment's work need not be in proportion to its games.
        for _ in range(2):
            games = max(int(games * portion * self.share(part) / make(games).work()), 1)
        if self.games is not None:
            games = min(games, int(self.games * portion * SHARES[part]))
        return make(max(int(float(f"{games:.2g}")), least))
