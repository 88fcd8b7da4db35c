"""What every command that plays games is made of: a design and a reduction."""

from collections.abc import Mapping, Sequence
from typing import ClassVar, Self

import numpy as np
from pydantic import BaseModel, ConfigDict

from tajsim.analyses.adapting.results import adapting_table, unfit_in
from tajsim.analyses.house_rules import house_rule_tables
from tajsim.analyses.results import Findings
from tajsim.simcore.errors import InputError
from tajsim.simcore.runs.runner import Runner
from tajsim.simcore.runs.trial import Outcomes


class Experiment(BaseModel):
    """A command's options, checked and resolved. Its fields are stored as a run's `options`."""

    model_config = ConfigDict(frozen=True)

    command: ClassVar[str]

    def design(self, runner: Runner) -> None:
        """Play the games. What is played next may depend only on earlier outcomes."""
        raise NotImplementedError

    def findings(self, outcomes: Outcomes) -> Findings:
        """The tables. This never plays or loads a strategy, so any stored run can be analysed."""
        raise NotImplementedError

    def results(self, outcomes: Outcomes) -> Findings:
        """Its `findings`, with what every command reports."""
        found = self.findings(outcomes)
        arms = [arm for outcome in outcomes.values() for arm in outcome.arms]
        tables = found.tables | house_rule_tables(outcomes) | adapting_table(arms)
        facts = {"unfit": unfit_in(arms)} | found.facts
        return found._replace(command=self.command, facts=facts, tables=tables)

    def work(self) -> float:
        """The sum of `Trial.work` that the design is expected to play."""
        raise NotImplementedError

    def precision(self) -> str:
        """The precision to expect, as a phrase such as "win rates within ± 0.003"."""
        raise NotImplementedError

    def can_pool(self) -> bool:
        """Whether the sums of such runs with different seeds may simply be added."""
        return False

    def pooled_with(self, others: Sequence[Self]) -> Self:
        """The experiment whose findings suit the sums of this run and those, added together."""
        return self

    def destinations(self) -> Mapping[str, str]:
        """Where the command was told to write any of `Findings.files`, for `resume` to do so."""
        return {}

    def extended(self, games: int) -> Self:
        """This experiment with more games, provided that it would begin with the same ones."""
        raise InputError(f"this `{self.command}` run can be finished, but not extended")


def rate_precision(observations: float, rate: float) -> str:
    """The half-width of a 95% interval on a rate, from that many independent seats."""
    half = min(1.96 * (rate * (1 - rate) / max(observations, 1)) ** 0.5, 1)
    return f"± {np.format_float_positional(half, precision=2, fractional=False, trim='-')}"
