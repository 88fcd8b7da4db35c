"""A remedy for each fault: its candidates, the choice among them, and a test on fresh deals."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import partial
from itertools import permutations
from typing import NamedTuple

import numpy as np
import pandas as pd

from tajsim.analyses.editions import changes
from tajsim.analyses.lab.budget import Need, OpenQuestion, crowding, settle, sized
from tajsim.analyses.lab.choosing import Goal, choose
from tajsim.analyses.lab.effects import lead, within
from tajsim.analyses.lab.handicaps import FAR, LOOSEST_AIM, Handicap, best_nearby
from tajsim.analyses.lab.judging import SLACK, Finding
from tajsim.analyses.lab.questions import Statistic
from tajsim.analyses.lab.sweep import SkillLevel, Sweep
from tajsim.analyses.lab.variants import Variant
from tajsim.analyses.results import Findings
from tajsim.analyses.stats.intervals import Estimate
from tajsim.analyses.stats.moments import Joint, contrast, select
from tajsim.analyses.stats.spreads import spread_change
from tajsim.simcore.edition import Edition, edition_toml, load_edition
from tajsim.simcore.edition.difference import difference
from tajsim.simcore.errors import InputError
from tajsim.simcore.runs.arm import first_deal
from tajsim.simcore.runs.runner import Runner
from tajsim.simcore.runs.sums import Sums
from tajsim.simcore.runs.trial import Outcome, Outcomes, Trial

# Each fault's remedy, and the edition that holds it, as it is saved beside the report.
REMEDY_FOR = {"seats": "fix", "plans": "curb", "cards": "trim"}
FILES = {"fix": "seat-fix.toml", "curb": "plan-fix.toml", "trim": "card-fix.toml"}
# A handicap aims inside the limit, and at a gain that can be seen on fresh deals.
_OF_THE_GAP = 0.55
_MOST_TRIED = 4
# Of the remedies' work: to choose among candidates, and for the first round on fresh deals.
_CHOOSING, _FIRST_ROUND = 0.3, 0.3
_FOR_CHECKS = 0.25  # of it is kept for the checks of those that help
# Well past the parts that the lab's experiments take.
_DEALS = {"choosing": first_deal("select", 100), "fresh": first_deal("confirm", 100)}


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


def handicap(edition: Edition, fault: Finding, sums: Sums) -> Proposal | None:
    """The smallest that would have evened the games behind these sums of `reduce_shifts`."""
    players, means = fault.players, sums["scores"] / sums["leaders"][0].sum()
    usual, aim = Handicap.of(edition, players), _OF_THE_GAP * float(fault.figure.estimate)
    if np.ptp(means) > FAR:
        found = usual.shifted(np.rint(means.max() - means))
    else:
        found = best_nearby(usual, sums["leaders"], usual, min(aim, LOOSEST_AIM)).handicap
    changed = found.applied_to(edition)
    settings = tuple(f"players.{players}.{each}" for each in changes(edition, changed, players))
    return Proposal(settings, changed) if settings else None


def for_plans(
    plan: str, variants: Sequence[Variant], effects: pd.DataFrame | None, metric: str
) -> list[Proposal]:
    """A few variants. By any survey's `effects`, those that lowered the plan's `metric` most.

    None is taken that spoilt the seats there.
    """
    names = [each.name for each in variants][:_MOST_TRIED]
    if effects is not None:
        harmful = effects[(effects["metric"] == "seat_spread") & (effects["low"] > 0)]["variant"]
        own = effects[(effects["metric"] == metric) & ~effects["variant"].isin(harmful)]
        names = list(own.nsmallest(_MOST_TRIED, "value")["variant"])
    editions = {each.name: each.edition for each in variants}
    return [Proposal((plan, name), editions[name]) for name in names]


def for_cards(edition: Edition, strongest: str, weakest: str) -> list[Proposal]:
    """A weaker best card, and two stronger worst ones."""
    weak = edition.specials[weakest]
    found = [
        trim(edition, strongest, weakest),
        _card_change(edition, weakest, strongest, "points", weak.points + 1),
        _card_change(edition, weakest, strongest, "draw", weak.draw + 1),
    ]
    return [each for each in found if each]


def trim(edition: Edition, strongest: str, weakest: str) -> Proposal | None:
    """The strongest card with half its points, or else with only one use."""
    card = edition.specials[strongest]
    key, value = ("points", card.points // 2) if card.points > 1 else ("returns", False)
    return _card_change(edition, strongest, weakest, key, value)


def _card_change(edition: Edition, card: str, other: str, key: str, value: int) -> Proposal | None:
    try:
        changed = edition.altered({"specials": {card: {key: value}}})
    except InputError:
        return None
    return None if changed == edition else Proposal((card, other, key, str(value).lower()), changed)


@dataclass(frozen=True)
class RemedySearch:
    edition: Edition
    main: SkillLevel
    equals: Mapping[int, Sums]  # of the table of equals, for each number of players
    variants: Sequence[Variant]  # which may curb a plan
    survey: Findings | None  # a `whatif` of those
    may_learn: bool  # whether there is time for masters to learn another edition

    def candidates(self, fault: Finding) -> list[Proposal]:
        if not fault.is_fault:
            return []
        best, worst = fault.subject[0], fault.subject[-1]
        if fault.topic == "cards" and self.may_learn:
            return for_cards(self.edition, best, worst)
        if fault.topic == "plans" and self.may_learn:
            if self.survey is None:
                return for_plans(best, self.variants, None, "")
            named = dict(zip(fault.names, self.survey.facts["plans"], strict=False))
            metric = f"plan_{named.get(best)}_win_rate"
            return for_plans(best, self.variants, self.survey.tables["effects"], metric)
        sums = self.equals[fault.players]
        if fault.kind != "seats" or "leaders" not in sums:
            return []
        return list(filter(None, [handicap(self.edition, fault, sums)]))

    def play(self, runner: Runner, faults: Sequence[Finding], work: float, spare: float) -> float:
        """A test that `work` leaves open may use `spare` too. Gives the work that is left."""
        faults = [fault for fault in faults if self.candidates(fault)]
        share, left, fresh = work / max(len(faults), 1), work + spare, []
        for fault in faults:
            proposal = self._choose(runner, fault, share * _CHOOSING)
            left -= share * _CHOOSING * (len(self.candidates(fault)) > 1)
            if proposal:
                trial = sized(self._fresh(fault, proposal), share * _FIRST_ROUND)
                trial = replace(trial, deals=max(trial.deals, 1))
                fresh.append(OpenQuestion([trial], partial(self._need, fault, proposal)))
        return left - settle(runner, fresh, lambda _: left - _FOR_CHECKS * work)

    def tested(self, findings: Sequence[Finding], outcomes: Outcomes) -> list[Remedy]:
        """For each fault, the candidate that was played on fresh deals, if any was."""
        found = (
            next(
                filter(None, (self._remedy(f, each, outcomes) for each in self.candidates(f))), None
            )
            for f in findings
        )
        return [each for each in found if each]

    def _choose(self, runner: Runner, fault: Finding, work: float) -> Proposal | None:
        """As `rebalance` would. None if no candidate clearly changes the fault's gap."""
        first, *others = candidates = self.candidates(fault)
        if not others:
            return first
        question, fields = fault.question, {"first_deal": _DEALS["choosing"]}
        panel = self.main.panel([question.measure], fault.players, edition=self.edition, **fields)
        assert panel
        deals = work / crowding(self.main.player, fault.players) / panel.cost / (len(others) + 2)
        named = {f"candidate {number}": each for number, each in enumerate(candidates, 1)}
        variants = [Variant(name=name, edition=each.changed) for name, each in named.items()]
        sweep = Sweep([panel._replace(deals=max(int(deals), 1))], variants)
        goal = Goal.read(fault.kind).model_copy(update={"tolerance": question.limit})
        return named.get(choose(runner.within(f"choosing {fault.topic}"), goal, sweep).name)

    def _remedy(self, fault: Finding, proposal: Proposal, outcomes: Outcomes) -> Remedy | None:
        trial = self._fresh(fault, proposal)
        outcome = outcomes.get(trial.label)
        if not outcome or [a.edition for a in outcome.arms] != [a.edition for a in trial.arms]:
            return None
        rates = fault.question.rates([outcome], (0, 1))
        measured = (fault.question, fault.players, fault.names, rates, outcome.games)
        return Remedy(*measured, fault, self.edition, proposal, is_aside=fault.is_aside)

    def _need(self, fault: Finding, proposal: Proposal, seen: Outcomes) -> Need:
        remedy = self._remedy(fault, proposal, seen)
        # A gain that so narrow an interval cannot show is not worth a change of rules.
        return Need.NOW if remedy and not remedy.is_settled(3 * SLACK) else Need.NONE

    def _fresh(self, fault: Finding, proposal: Proposal) -> Trial:
        label = f"fresh/{fault.topic.replace(fault.kind, REMEDY_FOR[fault.kind])}"
        measures, editions = [fault.question.measure], [self.edition, proposal.changed]
        trial = self.main.trial(label, measures, editions, fault.players, _DEALS["fresh"])
        assert trial
        return trial
