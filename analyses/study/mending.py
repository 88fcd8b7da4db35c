"""Finding a remedy for each fault: candidates, a choice among them, and a test on fresh deals."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np
import pandas as pd

from tajsim.analyses.lab.variants import Variant
from tajsim.analyses.study import remedies
from tajsim.analyses.study.judging import Finding
from tajsim.analyses.study.remedies import REMEDY_FOR, Proposal, Remedy
from tajsim.analyses.study.seating import Rung, rates_of
from tajsim.analyses.study.spending import ENOUGH_GAMES
from tajsim.simcore.edition import Edition
from tajsim.simcore.runs.arm import first_deal
from tajsim.simcore.runs.runner import Runner
from tajsim.simcore.runs.sums import Sums
from tajsim.simcore.runs.trial import Outcome, Outcomes, Trial

_CHOOSING_SHARE = 0.35
# Well past the parts that the lab's experiments take.
_DEALS = {"choosing": first_deal("select", 100), "fresh": first_deal("confirm", 100)}


@dataclass(frozen=True)
class Mending:
    edition: Edition
    main: Rung
    equals: Sums  # of page one's table of equals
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
        found = fault.topic == "seats" and remedies.handicap(self.edition, fault, self.equals)
        return [found] if found else []

    def play(self, runner: Runner, faults: Sequence[Finding], work: float) -> float:
        """Gives the work that is left."""
        faults = [fault for fault in faults if self.candidates(fault)]
        left = work
        for fault in faults:
            share, candidates = work / len(faults), self.candidates(fault)
            if candidates[1:]:
                choosing = _sized(self._choosing(fault, candidates), share * _CHOOSING_SHARE)
                runner.play(choosing)
                share, left = share - choosing.work, left - choosing.work
            fresh = _sized(self._fresh(fault, self._chosen(fault, runner.outcomes)), share)
            runner.play(fresh)
            left -= fresh.work
        return max(left, 0)

    def tested(self, findings: Sequence[Finding], outcomes: Outcomes) -> list[Remedy]:
        found = []
        for fault in filter(self.candidates, findings):
            proposal = self._chosen(fault, outcomes)
            if outcome := _played(self._fresh(fault, proposal), outcomes):
                rates = rates_of(fault.question, outcome.sums)
                measured = (fault.question, fault.players, fault.names, rates, outcome.games)
                found.append(Remedy(*measured, fault, self.edition, proposal))
        return found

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
        label = f"{stage}/{REMEDY_FOR[fault.topic]}"
        trial = self.main.trial(fault.question.table, editions, fault.players, label, _DEALS[stage])
        assert trial
        return trial


def _sized(trial: Trial, work: float) -> Trial:
    deals = min(work / trial.cost, 2 * ENOUGH_GAMES / trial.games_per_deal)
    return replace(trial, deals=max(int(deals), 1))


def _played(trial: Trial, outcomes: Outcomes) -> Outcome | None:
    """A damaged run may now propose other changes than those that it played."""
    outcome = outcomes.get(trial.label)
    is_same = outcome and [a.edition for a in outcome.arms] == [a.edition for a in trial.arms]
    return outcome if is_same else None
