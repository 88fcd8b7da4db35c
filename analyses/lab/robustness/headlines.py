"""The headline findings: each is stated from some deals, and checked in every edition on others."""

from collections.abc import Callable, Iterator, Sequence
from functools import partial
from typing import NamedTuple

import numpy as np
import pandas as pd

from tajsim.analyses.lab import thresholds
from tajsim.analyses.lab.effects import as_fact, lead, levels, of_arm, paired, rate_spread
from tajsim.analyses.lab.measures import estimates
from tajsim.analyses.lab.sweep import LINEUP
from tajsim.analyses.lab.thresholds import side_of
from tajsim.analyses.stats.intervals import Estimate
from tajsim.analyses.stats.moments import Joint, bonferroni_level, select
from tajsim.simcore.runs.trial import Outcomes

HOLDS, FAILS, UNDECIDED = "holds", "fails", "undecided"


class Results(NamedTuple):
    """What was played under one edition. The baseline is number 0."""

    outcomes: Outcomes
    number: int

    def joint(self, panel: str, measure: str) -> Joint:
        return of_arm(self.outcomes[panel].sums[measure], self.number)

    def specials(self) -> Joint:
        """Seat 1's win rate when it is given each special card."""
        outcome = self.outcomes[f"specials {self.number}"]
        joint = estimates(outcome.sums["seats"])
        return select(joint, np.arange(0, len(joint.values), outcome.arms[0].players))


Statistic = Callable[[Results, float], Estimate]


class Headline(NamedTuple):
    """It holds where its metric is on `side` (1 above, -1 below) of the threshold."""

    finding: str
    claim: str
    metric: str
    statistic: Statistic
    threshold: float
    side: int
    subject: str | None = None  # the seat, plan or card that the claim names


def _spread(results: Results, level: float) -> Estimate:
    return rate_spread(results.joint(LINEUP, "seats"), level)


def _seat_lead(seat: int, results: Results, level: float) -> Estimate:
    return lead(results.joint(LINEUP, "seats"), seat, level)


def _highest(
    panel: str, measure: str, among: list[int], results: Results, level: float
) -> Estimate:
    joint = select(results.joint(panel, measure), among)
    strict = levels(joint, True, bonferroni_level(len(among), level))
    return Estimate(joint.values.max(), strict.low.max(), levels(joint, True, level).high.max())


def _skill_shift(results: Results, level: float) -> Estimate:
    """The size of the change, whichever way it goes."""
    if results.number == 0:
        return Estimate(*np.zeros(3))
    joint = estimates(results.outcomes["skill"].sums["skill"][results.number])
    change, low, high = paired(joint, np.array([-1.0, 1.0]), True, level)
    return Estimate(abs(change), np.max([low, -high, 0]), np.max([high, -low]))


def _special_lead(card: int, sign: int, results: Results, level: float) -> Estimate:
    joint = results.specials()
    return lead(joint._replace(values=sign * joint.values), card, level)


def headlines(
    seen: Results, plans: Sequence[str], skill: Sequence[str], specials: Sequence[str]
) -> Iterator[Headline]:
    """What the baseline shows on the deals that `seen` holds."""

    def either(
        finding: str, claims: tuple[str, str], metric: str, statistic: Statistic, threshold: float
    ) -> Headline:
        above = bool(statistic(seen, 0.95).estimate > threshold)
        return Headline(finding, claims[above], metric, statistic, threshold, 1 if above else -1)

    rates, level = seen.joint(LINEUP, "seats").values, -thresholds.LEVEL_WITH
    claims = ("The seats are fair", "The seats are not fair")
    yield either("seats", claims, "best seat less worst", _spread, thresholds.FAIR_SPREAD)
    best = int(rates.argmax())
    claim, metric = f"Seat {best + 1} is best", "its lead over the next seat"
    yield Headline("best_seat", claim, metric, partial(_seat_lead, best), level, 1, str(best + 1))

    if plans:
        among, limit = seen.joint("plans", "plans").values, 1 / len(rates) + thresholds.DOMINANCE
        top = int(among.argmax())
        if among[top] > limit:
            rate = partial(_highest, "plans", "plans", [top])
            claim = f"The plan {plans[top]} dominates"
            yield Headline("plans", claim, "its win rate", rate, limit, 1, plans[top])
        else:
            rate = partial(_highest, "plans", "plans", list(range(len(plans))))
            yield Headline("plans", "No plan dominates", "the best one's win rate", rate, limit, -1)
    if skill:
        claim = f"Skill pays about the same ({' against '.join(skill)})"
        metric = "the size of the change in win rate"
        yield Headline("skill", claim, metric, _skill_shift, thresholds.SKILL_SHIFT, -1)

    claims = ("The leader does not run away", "The leader runs away")
    rate = partial(_highest, LINEUP, "leader_after_4_wins", [0])
    yield either("leader", claims, "the early leader's win rate", rate, thresholds.RUNAWAY)

    for end, sign in (("strongest", 1), ("weakest", -1)) if len(specials) > 1 else ():
        card = int((sign * seen.specials().values).argmax())
        claim, gap = f"The {specials[card]} card is {end}", partial(_special_lead, card, sign)
        metric = "its distance from the next card"
        yield Headline(f"{end}_special", claim, metric, gap, level, 1, specials[card])


def checks_table(
    stated: Sequence[Headline], outcomes: Outcomes, editions: Sequence[str]
) -> pd.DataFrame:
    """A finding must hold in each edition, so only a failure allows for how many there are."""
    rows, strict = [], bonferroni_level(len(editions))
    for headline in stated:
        for number, edition in enumerate(editions):
            results = Results(outcomes, number)
            found = headline.statistic(results, 0.95)
            verdict = UNDECIDED
            if side_of(found, headline.threshold) == headline.side:
                verdict = HOLDS
            elif side_of(headline.statistic(results, strict), headline.threshold) == -headline.side:
                verdict = FAILS
            row = {"finding": headline.finding, "variant": edition, **as_fact(found)}
            rows.append({**row, "threshold": headline.threshold, "verdict": verdict})
    return pd.DataFrame(rows)


def findings_table(stated: Sequence[Headline], checks: pd.DataFrame) -> pd.DataFrame:
    rows = []
    for headline in stated:
        own = checks[checks["finding"] == headline.finding]
        under = {v: list(own.loc[own["verdict"] == v, "variant"]) for v in (FAILS, UNDECIDED)}
        rows.append(
            {
                "finding": headline.finding,
                "claim": headline.claim,
                "subject": headline.subject,
                "metric": headline.metric,
                "holds_if": "above" if headline.side > 0 else "below",
                "threshold": headline.threshold,
                "verdict": next((verdict for verdict in under if under[verdict]), HOLDS),
                "holds_in": int((own["verdict"] == HOLDS).sum()),
                "editions": len(own),
                "fails_under": "; ".join(under[FAILS]),
                "undecided_under": "; ".join(under[UNDECIDED]),
            }
        )
    return pd.DataFrame(rows)
