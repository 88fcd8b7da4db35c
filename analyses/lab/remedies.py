"""A remedy for each of a study's faults: `rebalance`'s search, and a test on fresh deals."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import partial
from itertools import permutations
from typing import NamedTuple

import numpy as np

from tajsim.analyses.editions import settings
from tajsim.analyses.lab.budget import Need, OpenQuestion, crowding, settle, sized
from tajsim.analyses.lab.catalogue import Choices, built_in_catalogue, choices
from tajsim.analyses.lab.choosing import Search
from tajsim.analyses.lab.curves import CURVES, at_peaks
from tajsim.analyses.lab.effects import lead, within
from tajsim.analyses.lab.goals import Goal
from tajsim.analyses.lab.judging import SLACK, Finding
from tajsim.analyses.lab.questions import DOMINANCE, Statistic
from tajsim.analyses.lab.seating import game_cost, names
from tajsim.analyses.lab.sweep import Panel, SkillLevel
from tajsim.analyses.stats.intervals import Estimate
from tajsim.analyses.stats.moments import Joint, contrast, select
from tajsim.analyses.stats.spreads import spread_change
from tajsim.simcore.edition import Edition, edition_toml, load_edition
from tajsim.simcore.edition.difference import difference
from tajsim.simcore.runs.arm import first_deal
from tajsim.simcore.runs.runner import Runner
from tajsim.simcore.runs.trial import Outcome, Outcomes, Trial

# Each fault's remedy, and the edition that holds it, as it is saved beside the report.
REMEDY_FOR = {"seats": "fix", "plans": "curb", "cards": "trim", "leader": "brake"}
FILES = {
    **{"fix": "seat-fix.toml", "curb": "plan-fix.toml"},
    **{"trim": "card-fix.toml", "brake": "leader-fix.toml"},
}
# Of the remedies' work: for the search, and for the first round on fresh deals.
_CHOOSING, _FIRST_ROUND = 0.3, 0.3
_FOR_CHECKS = 0.25  # of it is kept for the checks of those that help
_FRESH_DEALS = first_deal("confirm", 100)  # well past the parts that the lab's experiments take


class Proposal(NamedTuple):
    subject: tuple[str, ...]
    changed: Edition


@dataclass(frozen=True)
class Remedy(Finding):
    """Its rates are those before the change and then those after, on fresh deals."""

    fault: Finding
    edition: Edition
    proposal: Proposal

    @property
    def kind(self) -> str:
        return REMEDY_FOR[self.fault.kind]

    @property
    def threshold(self) -> float:
        return 0.0

    @property
    def slack(self) -> float:
        return 0.0

    @property
    def subject(self) -> list[str]:
        return list(self.proposal.subject)

    @property
    def statistic(self) -> Statistic:
        return self._gain

    @property
    def _about_the_same(self) -> Statistic:
        return self._gain

    def editions(self, version: Edition) -> list[Edition]:
        return [version, applied(self.edition, self.proposal.changed, version)]

    def rates_in(self, outcomes: Sequence[Outcome]) -> Joint:
        return self.question.rates(outcomes, (0, 1))

    def _gain(self, rates: Joint, level: float) -> Estimate:
        """How much the gap narrows, or how far every plan now stays below the dominant one."""
        before, after = np.split(np.arange(len(rates.values)), 2)
        best, worst = (
            before[self.fault.rates.values.argmax()],
            before[self.fault.rates.values.argmin()],
        )
        if not self.question.is_gap:
            return lead(select(rates, [best, *after]), 0, level)
        # Other games picked the pair whose gap every pair must now stay under. So each of these
        # intervals has to clear 0, and none needs to allow for the others.
        unit = np.eye(len(rates.values))
        weights = [unit[best] - unit[worst] - unit[a] + unit[b] for a, b in permutations(after, 2)]
        low = contrast(rates, weights, bound=2, level=level).low.min()
        found = spread_change(rates, before, after, bound=2, level=level)
        return within(found._replace(low=low), -1, 1)


def applied(edition: Edition, changed: Edition, version: Edition) -> Edition:
    """The change that was made to the edition, made to another version of it."""
    if version == edition:
        return changed
    return load_edition(difference(edition.as_table(), changed.as_table()), base=version)


def files(edition: Edition, tested: Sequence[Remedy]) -> dict[str, str]:
    """Handicaps for different numbers of players share a file."""
    changed: dict[str, Edition] = {}
    for each in tested:
        name = FILES[each.kind]
        changed[name] = applied(edition, each.proposal.changed, changed.get(name, edition))
    return {name: edition_toml(each, whole=False) for name, each in changed.items()}


@dataclass(frozen=True)
class RemedySearch:
    edition: Edition
    main: SkillLevel
    games_of: Callable[[Finding], Outcome]  # those that showed the fault
    may_learn: bool  # whether there is time for masters to learn another edition

    def may_mend(self, fault: Finding) -> bool:
        return fault.is_fault and (fault.kind == "seats" or self.may_learn)

    def play(self, runner: Runner, faults: Sequence[Finding], work: float, spare: float) -> float:
        """A test that `work` leaves open may use `spare` too. Gives the work that is left."""
        share, fresh = work / max(len(faults), 1), []
        for fault in faults:
            for changed in self._search(runner, fault, share * _CHOOSING):
                trial = sized(self._fresh(fault, changed), share * _FIRST_ROUND)
                trial = replace(trial, deals=max(trial.deals, 1))
                fresh.append(OpenQuestion([trial], partial(self._need, fault)))
        left = work + spare - len(faults) * share * _CHOOSING
        return left - settle(runner, fresh, lambda _: left - _FOR_CHECKS * work)

    def tested(self, findings: Sequence[Finding], outcomes: Outcomes) -> list[Remedy]:
        """For each fault, the remedy that was played on fresh deals, if any was."""
        return [self._remedy(each, outcomes) for each in findings if _label(each) in outcomes]

    def subject(self, fault: Finding, changed: Edition) -> tuple[str, ...]:
        return tuple(settings(self.edition, changed, fault.players))

    def _search(self, runner: Runner, fault: Finding, work: float) -> list[Edition]:
        """The best edition, if any seems to help. Seats get a handicap, the lightest change."""
        players, allowed = fault.players, Choices()
        panel = self.main.panel([fault.question.measure], players, edition=self.edition)
        assert panel
        if fault.kind != "seats":
            every = choices(built_in_catalogue(), self.edition, players).changes
            # The test on fresh deals compares the same cards, so none may be taken out.
            kept = (c for c in every if not (c.key.endswith(".tokens") and c.value == 0))
            allowed = Choices(changes=tuple(kept))
        plans = names(panel.arm.lineup)
        if fault.question is CURVES:
            arm, plans = at_peaks(panel.arm, fault.rates)
            panel = panel._replace(arm=arm)
        games = work / crowding(self.main.player, players) / game_cost(panel.arm)
        search = Search(_goals(fault, panel, plans), [panel], allowed, games, finalists=1)
        look = Outcomes({panel.label: self.games_of(fault)})
        return search.find(runner.within(f"choosing {fault.topic}"), look)

    def _remedy(self, fault: Finding, outcomes: Outcomes) -> Remedy:
        outcome = outcomes[_label(fault)]
        # The cards' table alters both editions, in the same way.
        before, after = (outcome.arms[place].edition for place in (0, len(outcome.arms) // 2))
        changed = applied(before, after, self.edition)
        proposal = Proposal(self.subject(fault, changed), changed)
        rates = fault.question.rates([outcome], (0, 1))
        measured = (fault.question, fault.players, fault.names, rates, outcome.games)
        return Remedy(*measured, fault, self.edition, proposal, is_aside=fault.is_aside)

    def _need(self, fault: Finding, seen: Outcomes) -> Need:
        # A gain that so narrow an interval cannot show is not worth a change of rules.
        return Need.NONE if self._remedy(fault, seen).is_settled(3 * SLACK) else Need.NOW

    def _fresh(self, fault: Finding, changed: Edition) -> Trial:
        measures, editions = [fault.question.measure], [self.edition, changed]
        trial = self.main.trial(_label(fault), measures, editions, fault.players, _FRESH_DEALS)
        assert trial
        return trial


def _label(fault: Finding) -> str:
    return f"fresh/{fault.topic.replace(fault.kind, REMEDY_FOR.get(fault.kind, ''))}"


def _goals(fault: Finding, panel: Panel, plans: Sequence[str]) -> list[Goal]:
    """The fault's own limit. No other plan may take a dominant one's place."""
    if fault.kind != "plans":
        return [Goal.read("catch-up" if fault.kind == "leader" else fault.kind, [panel])]
    metrics = (f"plan_{name}_win_rate" for name in plans)
    limit = 1 / fault.players + DOMINANCE
    return [Goal(text=metric, metric=metric, sense="<=", target=limit) for metric in metrics]
