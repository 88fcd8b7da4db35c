"""The questions that the lab asks of a game, their limits, and the one test of a claim."""

from collections.abc import Callable, Sequence
from typing import NamedTuple, Self

import numpy as np

from tajsim.analyses.lab.effects import levels, paired, rate_spread
from tajsim.analyses.lab.measures import CARDS, LINEUP, PLANS, SKILL, estimates
from tajsim.analyses.stats.intervals import Estimate
from tajsim.analyses.stats.moments import Joint, bonferroni_level, select
from tajsim.analyses.stats.verdicts import Verdict
from tajsim.simcore.engine.jit import Array
from tajsim.simcore.runs.trial import Outcome

FAIR_SPREAD = 0.03  # the best seat's win rate less the worst's
DOMINANCE = 0.05  # a plan's win rate, above the even share
# A plan is a trap if following it on this share of turns puts it this far under the even share.
FOLLOWED, TRAP_COST = 1 / 6, 0.05
RUNAWAY = 0.60  # how often the leader after a third of the visits wins
SKILL_PAYS = 0.10  # a player's win rate against the rung below, above the even share
CARD_GAP = 0.05  # the win rate with the strongest special card, less with the weakest
SKILL_SHIFT = 0.05  # a change in a player's win rate against the rung below that would matter
SLIGHT = FAIR_SPREAD  # an edge no larger than fair seats may have is too small to matter
LEVEL_WITH = 0.01  # win rates this close share a first or last place


EQUALS = "equals"  # the line-up's table, where one player takes every seat

# From the rates of one table, and the level of the interval.
Statistic = Callable[[Joint, float], Estimate]


class Claim(NamedTuple):
    """That a statistic lies on one side of a threshold."""

    statistic: Statistic
    threshold: float
    is_above: bool

    @classmethod
    def seen_in(cls, rates: Joint, statistic: Statistic, threshold: float) -> Self:
        """On whichever side these rates put it."""
        return cls(statistic, threshold, bool(statistic(rates, 0.95).estimate > threshold))

    def test(self, rates: Joint, among: int = 1, slack: float = 0.0) -> Verdict:
        """It holds if its interval is on its side, give or take `slack`, and fails on the other.

        A claim must hold in each of the `among` places where it is tested, so only a failure
        allows for how many there are.
        """
        on_its_side = Verdict.above if self.is_above else Verdict.below
        strict = self.statistic(rates, bonferroni_level(among))
        if on_its_side(strict, self.threshold) is Verdict.NO:
            return Verdict.NO
        found = strict if among == 1 else self.statistic(rates, 0.95)
        limit = self.threshold + (-slack if self.is_above else slack)
        return Verdict.YES if on_its_side(found, limit) is Verdict.YES else Verdict.OPEN


def highest(rates: Joint, level: float = 0.95) -> Estimate:
    """The highest rate. Its lower limit allows for its having been picked as the highest."""
    strict = levels(rates, True, bonferroni_level(len(rates.values), level))
    high = levels(rates, True, level).high.max()
    return Estimate(np.clip(rates.values.max(), 0, 1), strict.low.max(), high)


class Question(NamedTuple):
    """Its figure is the gap between its highest and lowest rates, or the highest above a base."""

    topic: str
    table: str
    measure: str  # which gives its rates
    limit: float
    is_gap: bool = False
    base: float | None = None  # None: the even share

    @property
    def label(self) -> str:
        """Its table, in the labels of a study's trials."""
        return EQUALS if self.table == LINEUP else self.table

    @property
    def measures_beside(self) -> tuple[str, ...]:
        """Its measure, and those of the other questions that the same games answer."""
        return tuple(each.measure for each in QUESTIONS.values() if each.table == self.table)

    def base_for(self, players: int) -> float:
        return 1 / players if self.base is None else self.base

    def statistic(self, players: int) -> Statistic:
        """Its interval allows for picking the best and worst, so it needs no deals to pick them."""
        if self.is_gap:
            return rate_spread
        base = self.base_for(players)
        return lambda rates, level: Estimate(*(end - base for end in highest(rates, level)))

    def rates(self, outcomes: Sequence[Outcome], editions: Sequence[int] = (0,)) -> Joint:
        """Its rates under one of a panel's editions, or under the first and then another.

        Several trials count as one sample. The special cards are in the order of their names.
        """
        moments = [self._by_name(each, editions[-1]) for each in outcomes]
        joint = estimates(np.sum(moments, 0))
        halves = np.split(np.arange(len(joint.values)), 2)[-len(editions) :]
        cards = len(outcomes[0].arms[0].edition.specials) if self.table == CARDS else None
        return select(joint, np.concatenate([half[:cards] for half in halves]))

    def _by_name(self, outcome: Outcome, number: int) -> Array:
        """Its moments. Two versions of a game may list the same special cards in another order."""
        moments: Array = outcome.sums[self.measure][number]
        if self.table != CARDS:
            return moments
        order = np.argsort(list(outcome.arms[0].edition.specials))
        columns = np.arange(1, len(moments)).reshape(2, -1, 2)  # by edition and card
        columns[:, : len(order)] = columns[:, order]
        kept = [0, *columns.ravel()]
        return moments[np.ix_(kept, kept)]

    def about(self, players: int, best: int, worst: int) -> Statistic:
        """The same figure for a best and worst that other games picked. It can be negative."""
        if not self.is_gap:
            return lambda rates, level: self.statistic(players)(select(rates, [best]), level)
        weights = np.array([1.0, -1.0])
        return lambda rates, level: paired(select(rates, [best, worst]), weights, True, level)


QUESTIONS = {
    question.topic: question
    for question in (
        Question("seats", LINEUP, "seats", FAIR_SPREAD, is_gap=True),
        Question("plans", PLANS, "plans", DOMINANCE),
        Question("skill", SKILL, "skill", SKILL_PAYS),
        # It counts from the limit, since any leader wins more than an even share.
        Question("leader", LINEUP, "leader_after_4_wins", 0.0, base=RUNAWAY),
        Question("cards", CARDS, "cards", CARD_GAP, is_gap=True),
    )
}
