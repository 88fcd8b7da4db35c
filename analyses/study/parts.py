"""A study's parts, each as the run that its own command would have given."""

import copy
from typing import Self

import pandas as pd

from tajsim.analyses.experiment import Experiment
from tajsim.analyses.house_rules import house_rule_tables
from tajsim.analyses.run import Run
from tajsim.analyses.study.survey import Survey


class Part(Run):
    """It shares the study's findings and folder, so nothing is worked out twice."""

    def __init__(self, whole: Run, label: str, experiment: Experiment) -> None:
        vars(self).update(vars(whole))
        found = whole._findings.parts[label]
        self._experiment, self._outcomes = experiment, whole._outcomes.within(label)
        self._findings, self.files = found, found.files
        self.tables = found.tables | house_rule_tables(self._outcomes)
        self.command = experiment.command
        self.arms = [arm for outcome in self._outcomes.values() for arm in outcome.arms]
        shared = {name: whole.facts[name] for name in ("seed", "partial")}
        self.facts = shared | {"command": self.command, "games": self._outcomes.games} | found.facts

    def showing(self, **tables: pd.DataFrame) -> Self:
        """A copy with other rows or wording in some tables. The study's own stay as they are."""
        other = copy.copy(self)
        other.tables = self.tables | tables
        return other


def study_of(run: Run) -> Survey:
    assert isinstance(run._experiment, Survey)
    return run._experiment


def parts_of(run: Run) -> dict[str, Part]:
    """The parts of a study's run, by label."""
    return {label: Part(run, label, part) for label, part in study_of(run).parts.items()}
