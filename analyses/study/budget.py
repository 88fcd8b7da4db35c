"""How a study's budget is shared out. It counts work, never the clock, so a seed repeats."""

from collections.abc import Callable
from typing import NamedTuple, Self, TypeVar

from tajsim.analyses.experiment import Experiment
from tajsim.analyses.lab.rungs import is_master
from tajsim.simcore.runs.trial import Trial
from tajsim.simcore.strategy import Strategy

E = TypeVar("E", bound=Experiment)

# Seconds of one core: those that are shared out, and a reserve for what they leave open.
BUDGETS = {"quick": (220, 0), "default": (1_100, 0), "thorough": (2_200, 8_600)}
SHARES = {
    # Page one's tables, and the same for the other numbers of players and the other rungs.
    **{"equals": 0.065, "plans": 0.04, "cards": 0.055, "skill": 0.003},
    **{"other equals": 0.06, "other plans": 0.055, "other cards": 0.055},
    **{"ladder": 0.012, "steps": 0.01, "careless": 0.01},
    # These go to what is open. What one does not need goes to the others.
    **{"settling": 0.03, "checks": 0.415, "remedies": 0.10},
    # The survey.
    **{"field": 0.006, "mixed plans": 0.002, "greedy": 0.001, "tournament": 0.010},
    **{"fairness": 0.018, "worth": 0.030, "whatif": 0.019, "rebalance": 0.004},
}
_OF_THE_RESERVE = {"settling": 0.3, "checks": 0.7}
COMPARISON_SHARE = 0.65  # with variants; the others then share the rest
_PROBE_GAMES = 100_000
# Five masters take 1.9 times as long over a game as four, and three take half as long.
_CROWDING = 1.6


def crowding(player: Strategy, players: int) -> float:
    """What its seat costs at this table, for each unit of `Strategy.cost`, which is for four."""
    return float((players / 4) ** _CROWDING) if is_master(player) else 1.0


def cost_of(trial: Trial) -> float:
    """Microseconds for one deal."""
    return sum(arm.cost * crowding(arm.lineup[0], arm.players) for arm in trial.arms)


def whole_rounds(trial: Trial, deals: float) -> int:
    """Whole rounds of its tables, if there is room for one, so that the seating is balanced."""
    count, tables = int(deals), len(trial.arms[0].tables)
    return count - count % tables if count >= tables else count


class Budget(NamedTuple):
    work: float
    games: float | None = None  # if it was given as a number of games
    reserve: float = 0

    @classmethod
    def of(cls, budget: str | int, game_cost: float) -> Self:
        """A number of games is taken as the work of that many at the study's main table."""
        if isinstance(budget, str):
            work, reserve = BUDGETS[budget]
            return cls(work * 1e6, None, reserve * 1e6)
        return cls(budget * game_cost, budget)

    def times(self, share: float) -> "Budget":
        return Budget(self.work * share, self.games and self.games * share, self.reserve * share)

    def part(self, name: str, portion: float = 1) -> "Budget":
        part = self.times(SHARES[name] * portion)
        return Budget(part.work + self.reserve * _OF_THE_RESERVE.get(name, 0), part.games)

    def in_full(self) -> "Budget":
        return Budget(self.work + self.reserve, self.games)

    def among(self, player: Strategy, players: int) -> "Budget":
        """In the units of `Experiment.work`, which does not allow for `crowding`."""
        return self._replace(work=self.work / crowding(player, players))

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
        return whole_rounds(trial, self.work / cost_of(trial))
