"""Finding a remedy for each fault: candidates, a choice among them, and a test on fresh deals."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import partial

import numpy as np
import pandas as pd

from tajsim.analyses.lab.variants import Variant
from tajsim.analyses.study import remedies
from tajsim.analyses.study.budget import Budget
from tajsim.analyses.study.judging import SLACK, Finding
from tajsim.analyses.study.remedies import REMEDY_FOR, Proposal, Remedy
from tajsim.analyses.study.seating import Rung, rates_of
from tajsim.analyses.study.spending import Inquiry, Need, settle, work_of
from tajsim.simcore.edition import Edition
from tajsim.simcore.runs.arm import first_deal
from tajsim.simcore.runs.runner import Runner
from tajsim.simcore.runs.sums import Sums
from tajsim.simcore.runs.trial import Outcome, Outcomes, Trial

# Of the remedies' work: to choose among candidates, and for the first round on fresh deals.
_CHOOSING, _FIRST_ROUND = 0.3, 0.3
_FOR_CHECKS = 0.25  # of it is kept for the checks of those that help
# Well past the parts that the lab's experiments take.
_DEALS = {"choosing": first_deal("select", 100), "fresh": first_deal("confirm", 100)}


@dataclass(frozen=True)
class Mending:
    edition: Edition
    main: Rung
    equals: Mapping[int, Sums]  # of the table of equals, for each number of players
    variants: Sequence[Variant]  # that the survey tried
    effects: pd.DataFrame | None  # and what they did there

    def candidates(self, fault: Finding) -> list[Proposal]:
        if not fault.is_fault:
            return []
        best, worst = fault.subject[0], fault.subject[-1]
        if fault.topic == "cards":
            return remedies.for_cards(self.edition, best, worst)
        if fault.topic == "plans" and self.effects is not None:
            return remedies.for_plans(best, self.variants, self.effects)
        sums = self.equals[fault.players]
        if fault.kind != "seats" or "leaders" not in sums:
            return []
        return list(filter(None, [remedies.handicap(self.edition, fault, sums)]))

    def play(self, runner: Runner, faults: Sequence[Finding], work: float, spare: float) -> float:
        """A test that `work` leaves open may use `spare` too. Gives the work that is left."""
        faults = [fault for fault in faults if self.candidates(fault)]
        share = work / max(len(faults), 1)
        choosing = [
            _sized(self._choosing(fault, candidates), share * _CHOOSING)
            for fault in faults
            if (candidates := self.candidates(fault))[1:]
        ]
        runner.play(*choosing)
        fresh = [
            Inquiry(
                [_sized(self._fresh(f, self._chosen(f, runner.outcomes)), share * _FIRST_ROUND)],
                partial(self._need, f, self._chosen(f, runner.outcomes)),
            )
            for f in faults
        ]
        left = work + spare - work_of(choosing)
        return left - settle(runner, fresh, lambda _: left - _FOR_CHECKS * work)

    def tested(self, findings: Sequence[Finding], outcomes: Outcomes) -> list[Remedy]:
        faults = filter(self.candidates, findings)
        found = (self._remedy(each, self._chosen(each, outcomes), outcomes) for each in faults)
        return [each for each in found if each]

    def _remedy(self, fault: Finding, proposal: Proposal, outcomes: Outcomes) -> Remedy | None:
        if not (outcome := _played(self._fresh(fault, proposal), outcomes)):
            return None
        rates = rates_of(fault.question, outcome.sums)
        measured = (fault.question, fault.players, fault.names, rates, outcome.games)
        return Remedy(*measured, fault, self.edition, proposal, is_aside=fault.is_aside)

    def _need(self, fault: Finding, proposal: Proposal, seen: Outcomes) -> Need:
        remedy = self._remedy(fault, proposal, seen)
        # A gain that so narrow an interval cannot show is not worth a change of rules.
        return Need.NOW if remedy and not remedy.is_settled(3 * SLACK) else Need.NONE

    def _chosen(self, fault: Finding, outcomes: Outcomes) -> Proposal:
        """The candidate that left the narrowest gap, or the best plan weakest."""
        candidates = self.candidates(fault)
        if not (outcome := _played(self._choosing(fault, candidates), outcomes)):
            return candidates[0]
        rates = rates_of(fault.question, outcome.sums).values.reshape(len(candidates), -1)
        left = np.ptp(rates, axis=1) if fault.question.is_gap else rates.max(axis=1)
        return candidates[int(left.argmin())]

    def _choosing(self, fault: Finding, candidates: Sequence[Proposal]) -> Trial:
        return self._trial("choosing", fault, [each.changed for each in candidates])

    def _fresh(self, fault: Finding, proposal: Proposal) -> Trial:
        return self._trial("fresh", fault, [self.edition, proposal.changed])

    def _trial(self, stage: str, fault: Finding, editions: Sequence[Edition]) -> Trial:
        label = f"{stage}/{fault.topic.replace(fault.kind, REMEDY_FOR[fault.kind])}"
        trial = self.main.trial(fault.question.table, editions, fault.players, label, _DEALS[stage])
        assert trial
        return trial


def _sized(trial: Trial, work: float) -> Trial:
    return replace(trial, deals=max(Budget(work).deals(trial), 1))


def _played(trial: Trial, outcomes: Outcomes) -> Outcome | None:
    """A damaged run may now propose other changes than those that it played."""
    outcome = outcomes.get(trial.label)
    is_same = outcome and [a.edition for a in outcome.arms] == [a.edition for a in trial.arms]
    return outcome if is_same else None
