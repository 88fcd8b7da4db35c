"""How many games are played. A budget counts work, never the clock, so a seed repeats."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace
from enum import IntEnum
from typing import NamedTuple

import numpy as np

from tajsim.analyses.experiment import Experiment
from tajsim.analyses.lab.seating import Lineup, is_master, master_in
from tajsim.analyses.stats.intervals import Floats
from tajsim.simcore.numbers import count_of_games
from tajsim.simcore.runs.runner import Runner
from tajsim.simcore.runs.trial import Outcomes, Trial
from tajsim.simcore.strategy import Strategy

# Microseconds of play in a command without `--games`. With the reductions and the rest, the first
# takes two cores about two minutes. Less than the second would leave masters' results open.
DEFAULT_WORK, MASTER_WORK = 160e6, 560e6
# A slow strategy takes longer than its budget, sooner than give nothing but noise.
_FEWEST_GAMES, _PROBE_GAMES = 1_000, 1_000_000
# Five masters take 1.9 times as long over a game as four, and three take half as long.
_CROWDING = 1.6
LEAST_GROWTH = 0.1  # a smaller round would settle little


def budget(
    games: int | None, experiment: Experiment, lineup: Lineup, of_masters: float = MASTER_WORK
) -> int:
    """The games asked for, or else a round number that makes the default amount of work."""
    if games is not None:
        return count_of_games(games)
    probe = experiment.model_copy(update={"games": _PROBE_GAMES})
    fitting = _PROBE_GAMES * (of_masters if master_in(lineup) else DEFAULT_WORK) / probe.work()
    return max(int(float(f"{fitting:.2g}")), _FEWEST_GAMES)


def crowding(player: Strategy, players: int) -> float:
    """What its seat costs at this table, for each unit of `Strategy.cost`, which is for four."""
    return float((players / 4) ** _CROWDING) if is_master(player) else 1.0


def cost_of(trial: Trial) -> float:
    """Microseconds for one deal."""
    return sum(arm.cost * crowding(arm.lineup[0], arm.players) for arm in trial.arms)


def sized(trial: Trial, work: float) -> Trial:
    """The trial with as many deals as this much work buys, which may be none."""
    return replace(trial, deals=whole_rounds(trial, work / cost_of(trial)))


def whole_rounds(trial: Trial, deals: float) -> int:
    """Whole rounds of its tables, if there is room for one, so that the seating is balanced."""
    count, tables = int(deals), len(trial.arms[0].tables)
    return count - count % tables if count >= tables else count


def best_buys(offers: Sequence[tuple[Floats, Floats]], work: float) -> list[int]:
    """Which of each offer's costs and gains to take, starting from its first, which is free.

    Each step is the affordable one that gains most for its cost. It may skip over others.
    """
    chosen = [0] * len(offers)
    while True:
        steps = [
            (gains[to] - gains[at], costs[to] - costs[at], number, int(to))
            for number, ((costs, gains), at) in enumerate(zip(offers, chosen, strict=True))
            for to in np.flatnonzero((gains > gains[at]) & (costs > costs[at]))
            if costs[to] - costs[at] <= work
        ]
        if not steps:
            return chosen
        _, cost, number, chosen[number] = max(steps, key=lambda step: step[0] / step[1])
        work -= cost


class Need(IntEnum):
    NONE = 0
    NOW = 1


class OpenQuestion(NamedTuple):
    """Trials that grow together, from these first sizes, for as long as they need to."""

    trials: Sequence[Trial]
    need: Callable[[Outcomes], Need]


def work_of(trials: Iterable[Trial]) -> float:
    return sum(cost_of(trial) * trial.deals for trial in trials)


def settle(
    runner: Runner, questions: Sequence[OpenQuestion], work: Callable[[Outcomes], float]
) -> float:
    """Each round doubles those in need, as far as `work` allows. Gives the work done.

    A round depends only on these trials' games so far, so a resumed run goes the same way.
    """
    trials = {trial.label: trial for each in questions for trial in each.trials}
    while trials:
        seen = Outcomes(zip(trials, runner.play(*trials.values()), strict=True))
        trials = {name: replace(trial, deals=seen[name].deals) for name, trial in trials.items()}
        growing = [
            trials[trial.label] for each in questions if each.need(seen) for trial in each.trials
        ]
        left = work(seen) - work_of(trials.values())
        growth = min(left / work_of(growing), 1) if growing else 0
        grown = {
            trial.label: replace(trial, deals=deals)
            for trial in growing
            if (deals := whole_rounds(trial, trial.deals * (1 + growth))) > trial.deals
        }
        if growth < LEAST_GROWTH or not grown:
            break
        trials |= grown
    return work_of(trials.values())
