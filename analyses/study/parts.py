"""A study's parts, each as the run that its own command would have given."""

from tajsim.analyses.experiment import Experiment
from tajsim.analyses.run import Run
from tajsim.analyses.study.experiment import Study


class Part(Run):
    """It shares the study's findings and folder, so nothing is worked out twice."""

    def __init__(self, whole: Run, label: str, experiment: Experiment) -> None:
        vars(self).update(vars(whole))
        self._experiment, self._outcomes = experiment, whole._outcomes.within(label)
        self.command, self.files, prefix = experiment.command, {}, f"{label}_"
        self.arms = [arm for outcome in self._outcomes.values() for arm in outcome.arms]
        self.tables = {
            name.removeprefix(prefix): table
            for name, table in whole.tables.items()
            if name.startswith(prefix)
        }
        shared = {name: whole.facts[name] for name in ("seed", "partial")}
        own = {"command": self.command, "games": self._outcomes.games}
        self.facts = shared | own | whole.facts["parts"][label]


def parts_of(run: Run) -> dict[str, Run]:
    """The parts of a study's run, by label."""
    study = run._experiment
    assert isinstance(study, Study)
    return {label: Part(run, label, part) for label, part in study.parts.items()}
