"""Nine things that players believe, each as an intervention with a metric and a threshold."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from tajsim.analyses.lab.effects import lead, levels, one_of, paired
from tajsim.analyses.lab.worth.stage import Stage
from tajsim.analyses.stats.intervals import Estimate
from tajsim.analyses.stats.moments import Joint, select
from tajsim.simcore.runs.arm import Arm


def _first_leads(joint: Joint, players: int, level: float) -> Estimate:
    return lead(joint, 0, level)


def _only_rate(joint: Joint, players: int, level: float) -> Estimate:
    return one_of(levels(joint, True, level), 0)


def _holder_gains(joint: Joint, players: int, level: float) -> Estimate:
    weights = np.vstack([-np.ones(players), np.eye(players)]) / players
    return paired(joint, weights.ravel(), True, level)


def _near_less_far(joint: Joint, players: int, level: float) -> Estimate:
    half = len(joint.values) // 2
    return paired(joint, np.repeat([1, -1], half) / half, False, level)


def _first_trails(joint: Joint, players: int, level: float) -> Estimate:
    holder = select(joint, np.arange(0, len(joint.values), players))
    return lead(holder._replace(values=-holder.values), 0, level)


def _right_less_left(joint: Joint, players: int, level: float) -> Estimate:
    """Play goes clockwise, so the next seat has the rich one on its right."""
    rich = np.eye(players)
    weights = (np.roll(rich, 1, axis=1) - np.roll(rich, -1, axis=1)) / players
    return paired(joint, weights.ravel(), True, level)


class Belief(NamedTuple):
    claim: str
    metric: str  # `{}` stands for "an expert" or "a master"
    threshold: float
    share: int  # of the games, where masters play
    arms: Callable[[Stage], list[Arm]]
    measure: str
    statistic: Callable[[Joint, int, float], Estimate] = _first_leads
    # The metric must lie below the threshold, which is then in even shares.
    below: bool = False


# The keys label the stored trials. The claims, metrics and thresholds are those of docs/balance.md.
# Masters play too few games to share them evenly. Most go to the four beliefs that are near their
# thresholds, in proportion to their variance.
BELIEFS = {
    "goods": Belief(
        "Goods are the plan to follow with five players",
        "merchant's win rate less the best other plan's",
        0.0,
        6,
        Stage.goods,
        "plans",
    ),
    "elephants": Belief(
        "Two players who both chase elephants ruin each other",
        "merchant's win rate alone, less with a second merchant",
        0.02,
        11,
        Stage.elephants,
        "skill",
    ),
    "points_card": Belief(
        "An early points card builds a runaway lead",
        "gain in win rate from the card at visit 3",
        0.10,
        3,
        Stage.points_card,
        "seats",
        _holder_gains,
    ),
    "connections": Belief(
        "What connections are worth depends heavily on the province order",
        "connection points in the closest orders, less in the most scattered",
        2.0,
        1,
        Stage.connections,
        "points_connections",
        _near_less_far,
    ),
    "hoarding": Belief(
        "Only hoarding cards seldom wins",
        "win rate of {} who values cards threefold",
        0.5,
        1,
        Stage.hoarding,
        "skill",
        _only_rate,
        below=True,
    ),
    "colour_card": Belief(
        "The colour card is the weakest special card",
        "win rate with the weakest other card, less with this one",
        0.0,
        15,
        Stage.colour_card,
        "seats",
        _first_trails,
    ),
    "fights": Belief(
        "Long bidding fights lose games",
        "win rate when leaving fights early, less when staying late",
        0.02,
        3,
        Stage.fights,
        "skill",
    ),
    "drafting": Belief(
        "Draft only one or two colours",
        "win rate when drafting the longest colours, less when ignoring their lengths",
        0.02,
        3,
        Stage.drafting,
        "skill",
    ),
    "rich_rival": Belief(
        "It hurts to have the card-rich rival on your left",
        "win rate with that rival on the right, less on the left",
        0.01,
        7,
        Stage.rich_rival,
        "seats",
        _right_less_left,
    ),
}
