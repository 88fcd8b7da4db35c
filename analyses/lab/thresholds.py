"""Where the lab draws its lines. docs/balance.md states them."""

from tajsim.analyses.stats.intervals import Estimate

FAIR_SPREAD = 0.03  # the best seat's win rate less the worst's
DOMINANCE = 0.05  # a plan's win rate among the plans, above the even share
RUNAWAY = 0.60  # how often the leader after a third of the visits wins
SKILL_SHIFT = 0.05  # a change in expert's win rate against greedy that would matter
SLIGHT = FAIR_SPREAD  # an edge no larger than fair seats may have is too small to matter
LEVEL_WITH = 0.01  # win rates this close share a first or last place


def side_of(found: Estimate, threshold: float) -> int:
    """1 if the whole interval is above the threshold, -1 if none of it is, and else 0."""
    return 1 if found.low > threshold else -1 if found.high <= threshold else 0


def evenness(spread: Estimate) -> str:
    return {-1: "fair", 0: "undecided", 1: "unfair"}[side_of(spread, FAIR_SPREAD)]
