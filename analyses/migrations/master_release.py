"""Retired designs of the release that brought `master`, read by today's code.

Only their options and the layout of their sums are converted. No figure may change.
"""

from dataclasses import dataclass, replace

import numpy as np

from tajsim.analyses.experiment import Experiment
from tajsim.analyses.lab.judging import Finding
from tajsim.analyses.lab.measures import estimates
from tajsim.analyses.lab.questions import QUESTIONS
from tajsim.analyses.lab.remedies import RemedySearch
from tajsim.analyses.lab.robustness import Results, Robustness
from tajsim.analyses.lab.variants import Variant
from tajsim.analyses.migrations.one_goal import RebalanceForOneGoal
from tajsim.analyses.results import Findings
from tajsim.analyses.stats.moments import Joint, select
from tajsim.analyses.study.design import SUMMARY, Study
from tajsim.simcore.edition import Edition
from tajsim.simcore.runs.trial import Outcome, Outcomes


class _GivenCards(Results):
    def rates(self, topic: str) -> Joint:
        if topic != "cards":
            return super().rates(topic)
        outcome = self.outcomes[f"specials {self.number}"]
        joint = estimates(outcome.sums["seats"])
        return select(joint, np.arange(0, len(joint.values), outcome.arms[0].players))


class RobustnessOfGivenCards(Robustness):
    """It rated each special card by giving it to seat 1, where today's deals them all out."""

    def _results(self, outcomes: Outcomes) -> Results:
        return _GivenCards(outcomes, 0)

    def _cards(self, outcomes: Outcomes) -> list[str]:
        return list(self.edition.specials) if "specials 0" in outcomes else []


@dataclass(frozen=True)
class _NamedRemedies(RemedySearch):
    """A plan's remedy was one of the survey's variants, and a card's one key of one card."""

    variants: tuple[Variant, ...] = ()

    def subject(self, fault: Finding, changed: Edition) -> tuple[str, ...]:
        made, best, worst = super().subject(fault, changed), fault.subject[0], fault.subject[-1]
        if fault.kind == "plans":
            return best, next(each.name for each in self.variants if each.edition == changed)
        if fault.kind == "cards":
            key, _, value = made[0].removeprefix("specials.").partition("=")
            card, _, key = key.rpartition(".")
            return card, worst if card == best else best, key, value
        return made


class StudyWithExpertSurvey(Study):
    """Its survey was played by `expert`, and had a `rebalance` of its own."""

    rebalance: RebalanceForOneGoal
    may_learn: bool = True

    @property
    def parts(self) -> dict[str, Experiment]:
        return super().parts | {"rebalance": self.rebalance}

    def findings(self, outcomes: Outcomes) -> Findings:
        found = super().findings(Outcomes({k: _as_measured(v) for k, v in outcomes.items()}))
        return found._replace(facts=found.facts | {"surveyor": self.rebalance.lineup[0].name})

    def _remedy_search(self, outcomes: Outcomes) -> RemedySearch:
        variants = self.whatif.variants if self.whatif else ()
        return _NamedRemedies(**vars(super()._remedy_search(outcomes)), variants=variants)


def _as_measured(outcome: Outcome) -> Outcome:
    """A question's rates were one matrix of moments over all editions, with the cards by name."""
    sums, arm = dict(outcome.sums), outcome.arms[0]
    if "leaders" in sums and "strategies" in sums:
        sums |= {SUMMARY + name: each for name, each in outcome.sums.items()}
    cards = np.argsort(np.argsort(list(arm.edition.specials)))
    places = {"seats": range(arm.players), "plans": range(len(arm.lineup)), "cards": cards}
    for topic, question in QUESTIONS.items():
        if (moments := sums.get(f"rates_{topic}")) is not None:
            first = [1 + 2 * place + side for place in places.get(topic, [0]) for side in (0, 1)]
            starts = range(0, len(moments) - 1, len(first))
            pairs = ([0, *first, *(start + column for column in first)] for start in starts)
            sums[question.measure] = np.array([moments[np.ix_(each, each)] for each in pairs])
    return replace(outcome, sums=sums)
