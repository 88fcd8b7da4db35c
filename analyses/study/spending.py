"""Spending games on what is still open, round by round, and stopping when nothing is."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace
from enum import IntEnum
from typing import NamedTuple

from tajsim.analyses.study.budget import cost_of, whole_rounds
from tajsim.simcore.runs.runner import Runner
from tajsim.simcore.runs.trial import Outcomes, Trial

_LEAST_GROWTH = 0.1  # a smaller round would settle little


class Need(IntEnum):
    NONE = 0
    LATER = 1  # once nothing needs games now
    NOW = 2


class Inquiry(NamedTuple):
    """Trials that grow together, from these first sizes, for as long as they need to."""

    trials: Sequence[Trial]
    need: Callable[[Outcomes], Need]


def work_of(trials: Iterable[Trial]) -> float:
    return sum(cost_of(trial) * trial.deals for trial in trials)


def settle(
    runner: Runner, inquiries: Sequence[Inquiry], work: Callable[[Outcomes], float]
) -> float:
    """Each round doubles those in most need, as far as `work` allows. Gives the work done.

    A round depends only on these trials' games so far, so a resumed run goes the same way.
    """
    trials = {trial.label: trial for each in inquiries for trial in each.trials}
    while trials:
        seen = Outcomes(zip(trials, runner.play(*trials.values()), strict=True))
        trials = {name: replace(trial, deals=seen[name].deals) for name, trial in trials.items()}
        needs = [each.need(seen) for each in inquiries]
        growing = [
            trials[trial.label]
            for each, need in zip(inquiries, needs, strict=True)
            for trial in each.trials
            if need == max(needs) != Need.NONE
        ]
        left = work(seen) - work_of(trials.values())
        growth = min(left / work_of(growing), 1) if growing else 0
        grown = {
            trial.label: replace(trial, deals=deals)
            for trial in growing
            if (deals := whole_rounds(trial, trial.deals * (1 + growth))) > trial.deals
        }
        if growth < _LEAST_GROWTH or not grown:
            break
        trials |= grown
    return work_of(trials.values())
