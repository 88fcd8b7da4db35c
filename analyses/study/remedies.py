"""The change that a study tries for each fault that it finds, and how much that change helps."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import permutations
from typing import NamedTuple

import numpy as np
import pandas as pd

from tajsim.analyses.lab.claims import Statistic
from tajsim.analyses.lab.effects import lead, within
from tajsim.analyses.lab.rebalance.handicaps import Handicap, best_nearby
from tajsim.analyses.lab.variants import Variant, changes
from tajsim.analyses.stats.intervals import Estimate
from tajsim.analyses.stats.moments import Joint, contrast, select
from tajsim.analyses.stats.spreads import spread_change
from tajsim.analyses.study.judging import Finding
from tajsim.simcore.edition import Edition, edition_toml, load_edition
from tajsim.simcore.edition.difference import difference
from tajsim.simcore.errors import InputError
from tajsim.simcore.runs.sums import Sums

# Each fault's remedy, and the edition that holds it, as it is saved beside the report.
REMEDY_FOR = {"seats": "fix", "plans": "curb", "cards": "trim"}
FILES = {"fix": "seat-fix.toml", "curb": "plan-fix.toml", "trim": "card-fix.toml"}
# A handicap aims inside the limit, and at a gain that can be seen on fresh deals.
_LOOSEST_AIM, _OF_THE_GAP = 0.024, 0.55
_MOST_TRIED = 4
_FAR = 3.0  # points between mean scores, beyond which `best_nearby` cannot reach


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
    if np.ptp(means) > _FAR:
        found = usual.shifted(np.rint(means.max() - means))
    else:
        found = best_nearby(usual, sums["leaders"], usual, min(aim, _LOOSEST_AIM)).handicap
    changed = found.applied_to(edition)
    settings = tuple(f"players.{players}.{each}" for each in changes(edition, changed, players))
    return Proposal(settings, changed) if settings else None


def for_plans(plan: str, variants: Sequence[Variant], effects: pd.DataFrame) -> list[Proposal]:
    """The variants that weakened the plan most in the survey, but none that spoilt the seats.

    The survey's players are weaker, so one that did not weaken it there may still do so.
    """
    harmful = effects[(effects["metric"] == "seat_spread") & (effects["low"] > 0)]["variant"]
    own = effects[effects["metric"] == f"plan_{plan}_win_rate"]
    names = own[~own["variant"].isin(harmful)].nsmallest(_MOST_TRIED, "value")["variant"]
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
