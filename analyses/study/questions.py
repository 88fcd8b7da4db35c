"""Page one's questions. Each is declared once: its table, its figure and its limit."""

from typing import NamedTuple

import numpy as np

from tajsim.analyses.lab.claims import Statistic, highest
from tajsim.analyses.lab.effects import paired, rate_spread
from tajsim.analyses.lab.measures import CARDS, PLANS, SKILL
from tajsim.analyses.lab.thresholds import DOMINANCE, FAIR_SPREAD, RUNAWAY
from tajsim.analyses.stats.intervals import Estimate
from tajsim.analyses.stats.moments import select

EQUALS = "equals"  # a table, beside the lab's own
SKILL_PAYS = 0.10  # a player's win rate against the rung below, above the even share
CARD_GAP = 0.05  # the win rate with the strongest special card, less with the weakest


class Question(NamedTuple):
    """Its figure is the gap between its highest and lowest rates, or the highest above a base."""

    topic: str
    table: str
    measure: str  # which gives its rates
    limit: float
    is_gap: bool = False
    base: float | None = None  # None: the even share

    def base_for(self, players: int) -> float:
        return 1 / players if self.base is None else self.base

    def statistic(self, players: int) -> Statistic:
        """Its interval allows for picking the best and worst, so it needs no deals to pick them."""
        if self.is_gap:
            return rate_spread
        base = self.base_for(players)
        return lambda rates, level: Estimate(*(end - base for end in highest(rates, level)))

    def about(self, players: int, best: int, worst: int) -> Statistic:
        """The same figure for a best and worst that other games picked. It can be negative."""
        if not self.is_gap:
            return lambda rates, level: self.statistic(players)(select(rates, [best]), level)
        weights = np.array([1.0, -1.0])
        return lambda rates, level: paired(select(rates, [best, worst]), weights, True, level)


QUESTIONS = {
    question.topic: question
    for question in (
        Question("seats", EQUALS, "seats", FAIR_SPREAD, is_gap=True),
        Question("plans", PLANS, "plans", DOMINANCE),
        Question("skill", SKILL, "skill", SKILL_PAYS),
        # It counts from the limit, since any leader wins more than an even share.
        Question("leader", EQUALS, "leader_after_4_wins", 0.0, base=RUNAWAY),
        Question("cards", CARDS, "cards", CARD_GAP, is_gap=True),
    )
}
