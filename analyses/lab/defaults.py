"""What the lab chooses to suit a line-up: who plays beside it, and how many games."""

from tajsim.analyses.experiment import Experiment
from tajsim.analyses.lab import lineups
from tajsim.analyses.lab.lineups import DEFAULT_WORK, PLANS, Lineup
from tajsim.analyses.lab.rungs import is_master, replayed, rival_below
from tajsim.simcore.numbers import count_of_games
from tajsim.simcore.strategy import Strategy

# Five minutes on two cores. Less would leave most changes of a percentage point or two open.
MASTER_WORK = 560e6
# A slow strategy takes longer than its budget, sooner than give nothing but noise.
_FEWEST_GAMES, _PROBE_GAMES = 1_000, 1_000_000


def master_in(lineup: Lineup) -> Strategy | None:
    """Its first master, or better still its first that follows no script."""
    return min(filter(is_master, lineup), key=lambda each: bool(each.rules), default=None)


def plans_for(lineup: Lineup) -> Lineup:
    """The five plans, with `expert`'s strength or that of the line-up's master."""
    if master := master_in(lineup):
        return tuple(filter(None, (replayed(plan, master) for plan in PLANS)))
    return lineups.plans()


def skill_for(lineup: Lineup) -> Lineup:
    """A player, and the one a step below it on the ladder."""
    master = master_in(lineup)
    return (master, rival_below(master)) if master else lineups.skill_pair()


def budget(games: int | None, experiment: Experiment, lineup: Lineup) -> int:
    """The games asked for, or else a round number that makes the default amount of work."""
    if games is not None:
        return count_of_games(games)
    probe = experiment.model_copy(update={"games": _PROBE_GAMES})
    fitting = _PROBE_GAMES * (MASTER_WORK if master_in(lineup) else DEFAULT_WORK) / probe.work()
    return max(int(float(f"{fitting:.2g}")), _FEWEST_GAMES)
