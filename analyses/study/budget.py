"""How a study's budget is shared out. It counts work, never the clock, so a seed repeats."""

from collections.abc import Callable
from typing import NamedTuple, Self, TypeVar

from tajsim.analyses.experiment import Experiment
from tajsim.simcore.runs.trial import Trial

E = TypeVar("E", bound=Experiment)

BUDGETS = {"quick": 220, "default": 1_100, "thorough": 10_800}  # seconds of one core
SHARES = {
    # Page one's tables, and the same for the other numbers of players and the other rungs.
    **{"equals": 0.12, "plans": 0.05, "cards": 0.08, "skill": 0.005},
    **{"other equals": 0.04, "other plans": 0.025, "other cards": 0.035},
    **{"ladder": 0.03, "steps": 0.01, "careless": 0.01},
    # What the remedies do not need goes to the checks.
    **{"checks": 0.345, "remedies": 0.14},
    # The survey.
    **{"field": 0.008, "mixed plans": 0.004, "greedy": 0.003, "tournament": 0.012},
    **{"fairness": 0.023, "worth": 0.033, "whatif": 0.022, "rebalance": 0.005},
}
COMPARISON_SHARE = 0.5  # with variants; the others then share the rest
_PROBE_GAMES = 100_000


class Budget(NamedTuple):
    work: float
    games: float | None = None  # if it was given as a number of games

    @classmethod
    def of(cls, budget: str | int, game_cost: float) -> Self:
        """A number of games is taken as the work of that many at the study's main table."""
        if isinstance(budget, str):
            return cls(BUDGETS[budget] * 1e6)
        return cls(budget * game_cost, budget)

    def times(self, share: float) -> "Budget":
        return Budget(self.work * share, self.games and self.games * share)

    def part(self, name: str, portion: float = 1) -> "Budget":
        return self.times(SHARES[name] * portion)

    def fitted(self, make: Callable[[int], E], least: int = 1) -> E:
        """The experiment whose `games` make it cost this much."""
        games = _PROBE_GAMES
        # Twice, because an experiment's work need not be in proportion to its games.
        for _ in range(2):
            games = max(int(games * self.work / make(games).work()), 1)
        if self.games is not None:
            games = min(games, int(self.games))
        return make(max(int(float(f"{games:.2g}")), least))

    def deals(self, trial: Trial) -> int:
        """Whole rounds of its tables, if it can afford one, so that the seating is balanced."""
        deals, tables = int(self.work / trial.cost), len(trial.arms[0].tables)
        return deals - deals % tables if deals >= tables else deals
