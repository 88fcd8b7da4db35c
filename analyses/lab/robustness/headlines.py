"""The headline findings: each is stated from some deals, and checked in every edition on others."""

from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple

import numpy as np
import pandas as pd

from tajsim.analyses.lab import thresholds
from tajsim.analyses.lab.claims import (
    ABOVE,
    BELOW,
    FAILS,
    HOLDS,
    UNDECIDED,
    Claim,
    Statistic,
    highest,
)
from tajsim.analyses.lab.effects import as_fact, lead, of_arm, paired, rate_spread
from tajsim.analyses.lab.measures import estimates
from tajsim.analyses.lab.sweep import LINEUP
from tajsim.analyses.stats.intervals import Estimate
from tajsim.analyses.stats.moments import Joint, select
from tajsim.simcore.runs.trial import Outcomes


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


Table = Callable[[Results], Joint]  # picks the rates that a claim is about


class Headline(NamedTuple):
    finding: str
    words: str
    metric: str
    table: Table
    claim: Claim
    subject: str | None = None  # the seat, plan or card that it names


def _at(panel: str, measure: str) -> Table:
    return lambda results: results.joint(panel, measure)


def _skill(results: Results) -> Joint:
    """Under the baseline, and under this edition unless it is the baseline."""
    joint = estimates(results.outcomes["skill"].sums["skill"][results.number])
    return joint if results.number else select(joint, [0])


def _shift(rates: Joint, level: float) -> Estimate:
    """The size of the change, whichever way it goes."""
    if len(rates.values) == 1:
        return Estimate(*np.zeros(3))
    change, low, high = paired(rates, np.array([-1.0, 1.0]), True, level)
    return Estimate(abs(change), np.max([low, -high, 0]), np.max([high, -low]))


def _rate_of(index: int) -> Statistic:
    return lambda rates, level: highest(select(rates, [index]), level)


def _leading(index: int, sign: int = 1) -> Claim:
    def distance(rates: Joint, level: float) -> Estimate:
        return lead(rates._replace(values=sign * rates.values), index, level)

    return Claim(distance, -thresholds.LEVEL_WITH, ABOVE)


def headlines(
    seen: Results, plans: Sequence[str], skill: Sequence[str], specials: Sequence[str]
) -> Iterator[Headline]:
    """What the baseline shows on the deals that `seen` holds."""
    table = _at(LINEUP, "seats")
    seats = table(seen)
    claim = Claim.seen_in(seats, rate_spread, thresholds.FAIR_SPREAD)
    words = "The seats are not fair" if claim.side == ABOVE else "The seats are fair"
    yield Headline("seats", words, "best seat less worst", table, claim)
    best = int(seats.values.argmax())
    words, metric = f"Seat {best + 1} is best", "its lead over the next seat"
    yield Headline("best_seat", words, metric, table, _leading(best), str(best + 1))

    if plans:
        table, limit = _at("plans", "plans"), 1 / len(seats.values) + thresholds.DOMINANCE
        claim, top = Claim.seen_in(table(seen), highest, limit), int(table(seen).values.argmax())
        if claim.side == ABOVE:
            words, claim = f"The plan {plans[top]} dominates", Claim(_rate_of(top), limit, ABOVE)
            yield Headline("plans", words, "its win rate", table, claim, plans[top])
        else:
            yield Headline("plans", "No plan dominates", "the best one's win rate", table, claim)
    if skill:
        words = f"Skill pays about the same ({' against '.join(skill)})"
        claim = Claim(_shift, thresholds.SKILL_SHIFT, BELOW)
        yield Headline("skill", words, "the size of the change in win rate", _skill, claim)

    table = _at(LINEUP, "leader_after_4_wins")
    claim = Claim.seen_in(table(seen), highest, thresholds.RUNAWAY)
    words = "The leader runs away" if claim.side == ABOVE else "The leader does not run away"
    yield Headline("leader", words, "the early leader's win rate", table, claim)

    for end, sign in (("strongest", 1), ("weakest", -1)) if len(specials) > 1 else ():
        card = int((sign * seen.specials().values).argmax())
        words, metric = f"The {specials[card]} card is {end}", "its distance from the next card"
        claim = _leading(card, sign)
        yield Headline(f"{end}_special", words, metric, Results.specials, claim, specials[card])


def checks_table(
    stated: Sequence[Headline], outcomes: Outcomes, editions: Sequence[str]
) -> pd.DataFrame:
    rows = []
    for headline in stated:
        claim = headline.claim
        for number, edition in enumerate(editions):
            rates = headline.table(Results(outcomes, number))
            rows.append(
                {
                    **{"finding": headline.finding, "variant": edition},
                    **as_fact(claim.statistic(rates, 0.95)),
                    **{"threshold": claim.threshold, "verdict": claim.test(rates, len(editions))},
                }
            )
    return pd.DataFrame(rows)


def findings_table(stated: Sequence[Headline], checks: pd.DataFrame) -> pd.DataFrame:
    rows = []
    for headline in stated:
        own = checks[checks["finding"] == headline.finding]
        under = {v: list(own.loc[own["verdict"] == v, "variant"]) for v in (FAILS, UNDECIDED)}
        rows.append(
            {
                "finding": headline.finding,
                "claim": headline.words,
                "subject": headline.subject,
                "metric": headline.metric,
                "holds_if": "above" if headline.claim.side == ABOVE else "below",
                "threshold": headline.claim.threshold,
                "verdict": next((verdict for verdict in under if under[verdict]), HOLDS),
                "holds_in": int((own["verdict"] == HOLDS).sum()),
                "editions": len(own),
                "fails_under": "; ".join(under[FAILS]),
                "undecided_under": "; ".join(under[UNDECIDED]),
            }
        )
    return pd.DataFrame(rows)
