"""Claims about a change to the game, and the changes that a study tries for the faults it finds."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd

from tajsim.analyses.lab.effects import rate_spread, within
from tajsim.analyses.lab.judging import PRESENT
from tajsim.analyses.lab.variants import Variant
from tajsim.analyses.migrations.first_study.claims import Cards, Claim, Measured, Plans, gap
from tajsim.analyses.migrations.first_study.judging import Finding
from tajsim.analyses.stats.intervals import Estimate
from tajsim.analyses.stats.moments import Joint, select
from tajsim.analyses.stats.spreads import spread_change
from tajsim.analyses.study.tables import NOTICEABLE
from tajsim.simcore.edition import Edition
from tajsim.simcore.errors import InputError
from tajsim.simcore.strategy import Strategy


@dataclass(frozen=True, kw_only=True)
class Fix(Claim):
    """How much `changed` narrows the spread of the seats. The subject is its settings."""

    topic, threshold = "fix", 0.0
    changed: Edition

    def measure(self, joint: Joint) -> Measured:
        before, after = np.split(np.arange(len(joint.values)), 2)
        gain = within(spread_change(joint, before, after, bound=2), -1, 1)
        spreads = {"before": before, "after": after}
        values = {name: rate_spread(select(joint, side)) for name, side in spreads.items()}
        return Measured(gain, _magnitude(gain) if self.two_sided else gain, values)


@dataclass(frozen=True, kw_only=True)
class Change(Fix):
    """The user's variant, which may narrow the spread or widen it. The subject is its name."""

    topic, threshold, two_sided = "variant", NOTICEABLE, True


@dataclass(frozen=True, kw_only=True)
class Trim(Fix):
    """The subject is the strongest card, the weakest, and the setting that weakens the first."""

    topic = "trim"


@dataclass(frozen=True, kw_only=True)
class Curb(Fix):
    """How much a variant lowers the best plan's win rate. The subject is the plan and variant."""

    topic = "curb"

    def measure(self, joint: Joint) -> Measured:
        drop, _, rates = gap(joint, 0, 1)
        return Measured(drop, drop, {"before": rates["best"], "after": rates["worst"]})


def remedies(
    findings: Sequence[Finding],
    handicap: Sequence[str],
    variants: Sequence[Variant],
    effects: pd.DataFrame | None,
) -> Iterator[Fix]:
    """`handicap` is the settings that `rebalance` found, and `effects` are those of `variants`."""
    for finding in findings:
        claim, remedy = finding.claim, None
        # What is on the edge of its limit is still a real gap, and worth a remedy.
        if claim.topic == "seats" and finding.is_real and handicap:
            changed = claim.edition.altered(handicap)
            remedy = Fix(*_table(claim), tuple(handicap), changed=changed)
        elif isinstance(claim, Plans) and finding.verdict == PRESENT and effects is not None:
            remedy = _curb(claim, variants, effects)
        elif isinstance(claim, Cards) and finding.is_real:
            remedy = _trim(claim) if finding.found.effect.estimate > claim.threshold else None
        if remedy:
            yield remedy


def _table(claim: Claim) -> tuple[Edition, int, Strategy]:
    return claim.edition, claim.players, claim.player


def _curb(plans: Plans, variants: Sequence[Variant], effects: pd.DataFrame) -> Fix | None:
    """Of the variants that clearly weaken the plan, the one that leaves the best plan weakest.

    One that clearly makes the seats less fair is no remedy.
    """
    harmful = effects[(effects["metric"] == "seat_spread") & (effects["low"] > 0)]["variant"]
    rates = effects[effects["metric"].str.fullmatch(r"(?s)plan_.*_win_rate")]
    rates = rates[~rates["variant"].isin(harmful)]
    own = rates[(rates["metric"] == f"plan_{plans.player.name}_win_rate") & (rates["high"] < 0)]
    best = rates[rates["variant"].isin(own["variant"])].groupby("variant")["value"].max()
    if best.empty or best.min() >= rates["baseline"].max():
        return None
    chosen = next(each for each in variants if each.name == best.idxmin())
    subject = (plans.player.name, chosen.name)
    return Curb(*_table(plans), subject, changed=chosen.edition)


def _trim(cards: Cards) -> Fix | None:
    """The strongest card with half its points, or else with only one use."""
    strongest, weakest = cards.narrowed().subject
    card = cards.edition.specials[strongest]
    key, value = ("points", card.points // 2) if card.points > 1 else ("returns", False)
    try:
        changed = cards.edition.altered({"specials": {strongest: {key: value}}})
    except InputError:
        return None
    subject = (strongest, weakest, key, str(value).lower())
    return None if changed == cards.edition else Trim(*_table(cards), subject, changed=changed)


def _magnitude(found: Estimate) -> Estimate:
    least = np.maximum(np.maximum(found.low, -found.high), 0)
    return Estimate(np.abs(found.estimate), least, np.maximum(found.high, -found.low))
