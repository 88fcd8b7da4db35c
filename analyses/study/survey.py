"""What every study has: the other commands' experiments, as its parts."""

from typing import Any, ClassVar

from tajsim.analyses.experiment import Experiment
from tajsim.analyses.lab.fairness import Fairness
from tajsim.analyses.lab.whatif import WhatIf
from tajsim.analyses.lab.worth import Worth
from tajsim.analyses.results import Findings
from tajsim.analyses.simulate import Simulation
from tajsim.analyses.study.course import first_third
from tajsim.analyses.tournament import Tournament
from tajsim.simcore.edition import Edition
from tajsim.simcore.runs.trial import Outcomes
from tajsim.simcore.strategy import Strategy


class Survey(Experiment):
    """Its parts are stored whole, so that a run's design never depends on how budgets are set."""

    command: ClassVar[str] = "report"

    edition: Edition
    counts: tuple[int, ...]  # numbers of players; page one is about the first
    field: tuple[Strategy, ...]
    built_in: tuple[str, ...]  # the names that stand for strategies as they ship
    budget: str | int
    arguments: tuple[str, ...]  # of the command that plays it again, without the seed
    pdf: str | None = None  # where the report was to go, from the run's folder

    simulations: dict[str, Simulation]
    tournament: Tournament | None
    fairness: Fairness | None
    worth: Worth | None
    whatif: WhatIf | None

    @property
    def players(self) -> int:
        return self.counts[0]

    @property
    def parts(self) -> dict[str, Experiment]:
        names = ("tournament", "fairness", "worth", "whatif")
        return self.simulations | {name: part for name in names if (part := getattr(self, name))}

    def found(self, outcomes: Outcomes, *labels: str) -> dict[str, Findings]:
        parts = {label: part for label, part in self.parts.items() if label in labels}
        return {label: part.results(outcomes.within(label)) for label, part in parts.items()}

    def editions(self, comparison: WhatIf | None) -> dict[str, Edition]:
        variants = comparison.variants if comparison else ()
        return {self.edition.name: self.edition} | {each.name: each.edition for each in variants}

    def facts(self) -> dict[str, Any]:
        return {
            **{"players": self.players, "counts": list(self.counts), "budget": self.budget},
            "edition": self.edition.name,
            "field": [strategy.name for strategy in self.field],
            "built_in": list(self.built_in),
            "early_visit": first_third(self.edition.visits_for(self.players)),
            "arguments": list(self.arguments),
            "pdf": self.pdf,
        }
