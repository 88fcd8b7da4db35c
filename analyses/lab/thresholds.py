"""Where the lab draws its lines. docs/balance.md states them, and they precede any result."""

from tajsim.analyses.stats.intervals import Estimate

FAIR_SPREAD = 0.03  # the best seat's win rate less the worst's
DOMINANCE = 0.05  # a plan's win rate among the plans, above the even share
RUNAWAY = 0.60  # how often the leader after a third of the visits wins
SKILL_SHIFT = 0.05  # a change in expert's win rate against greedy that would matter
LEVEL_WITH = 0.01  # win rates this close share a first or last place


def evenness(spread: Estimate) -> str:
    if spread.high <= FAIR_SPREAD:
        return "fair"
    return "unfair" if spread.low > FAIR_SPREAD else "undecided"
