"""What every command that plays games is made of: a design and a reduction."""

from collections.abc import Mapping, Sequence
from importlib import import_module
from typing import Any, ClassVar, NamedTuple, Self

import numpy as np
import pandas as pd
from pydantic import BaseModel, ConfigDict

from tajsim.simcore.errors import InputError
from tajsim.simcore.faults import validated
from tajsim.simcore.runs.manifest import MANIFEST, Manifest
from tajsim.simcore.runs.runner import Runner
from tajsim.simcore.runs.trial import Outcomes

# Each command's class. A stored run names only the command, so it cannot choose what is imported.
_EXPERIMENTS = {
    "simulate": "simulate:Simulation",
    "tune": "tuning:Tuning",
    "train": "training:Training",
    "compare": "comparison:Comparison",
    "tournament": "tournament:Tournament",
    "fairness": "lab.fairness:Fairness",
    "whatif": "lab.whatif:WhatIf",
    "worth": "lab.worth:Worth",
    "robustness": "lab.robustness:Robustness",
    "rebalance": "lab.rebalance:Rebalance",
    "calibrate": "playtests:Calibration",
    "report": "study:Study",
}


class Findings(NamedTuple):
    """Facts (plain values) and tables are the command's JSON. No name is in both."""

    facts: dict[str, Any]
    tables: dict[str, pd.DataFrame]
    files: Mapping[str, str] = {}  # scripts, editions and setups that it made, by file name
    parts: Mapping[str, "Findings"] = {}  # those of the experiments within it, by label


class Experiment(BaseModel):
    """A command's options, checked and resolved. Its fields are stored as a run's `options`."""

    model_config = ConfigDict(frozen=True)

    command: ClassVar[str]

    @classmethod
    def stored_as(cls, options: Mapping[str, Any]) -> type["Experiment"]:
        """The class that reads a stored run's options, which an earlier design may have written."""
        return cls

    def design(self, runner: Runner) -> None:
        """Play the games. What is played next may depend only on earlier outcomes."""
        raise NotImplementedError

    def findings(self, outcomes: Outcomes) -> Findings:
        """The tables. This never plays or loads a strategy, so any stored run can be analysed."""
        raise NotImplementedError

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


def stored_experiment(manifest: Manifest) -> Experiment:
    if manifest.command not in _EXPERIMENTS:
        raise InputError(
            f"the run was made by the command {manifest.command!r}, which this release lacks"
        )
    module, name = _EXPERIMENTS[manifest.command].split(":")
    kind: type[Experiment] = getattr(import_module(f"tajsim.analyses.{module}"), name)
    return validated(
        kind.stored_as(manifest.options), manifest.options, f"{MANIFEST} is damaged: options"
    )


def rate_precision(observations: float, rate: float) -> str:
    """The half-width of a 95% interval on a rate, from that many independent seats."""
    half = min(1.96 * (rate * (1 - rate) / max(observations, 1)) ** 0.5, 1)
    return f"± {np.format_float_positional(half, precision=2, fractional=False, trim='-')}"
