"""Nine things that players believe: each one's metric and threshold, and its verdict."""

from collections.abc import Callable
from functools import partial
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from tajsim.analyses.lab.effects import lead, levels, one_of, paired
from tajsim.analyses.lab.measures import MEASURES, estimates, together
from tajsim.analyses.lab.questions import SLIGHT
from tajsim.analyses.lab.seating import Lineup, master_in, share_of
from tajsim.analyses.lab.worth.stage import Stage
from tajsim.analyses.stats.intervals import Estimate
from tajsim.analyses.stats.moments import Joint, bonferroni_level, select
from tajsim.analyses.stats.verdicts import Verdict
from tajsim.simcore.errors import InputError
from tajsim.simcore.runs.arm import Arm, first_deal
from tajsim.simcore.runs.trial import Outcomes, Trial

COLUMNS = [
    *("belief", "metric", "supported_if", "threshold", "estimate", "low", "high"),
    *("adjusted_low", "adjusted_high", "is_rate", "verdict", "slight"),
]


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


def belief_trials(stage: Stage, games: float) -> list[Trial]:
    """A trial for each belief that this edition can test."""
    trials, is_even = [], not master_in(stage.lineup)
    shares = {key: 1 if is_even else belief.share for key, belief in BELIEFS.items()}
    for key, belief in BELIEFS.items():
        try:
            arms = belief.arms(stage)
            for arm in arms:
                arm.edition.check_players(arm.players)
        except InputError:
            continue  # Its deck is too small for the larger table or hand.
        if arms:
            label, start = f"belief {key}", first_deal("report", 1)
            named = tuple(
                arm.model_copy(update={"name": f"{label}: {arm.name}", "first_deal": start})
                for arm in arms
            )
            deals = share_of(arms[0], games * shares[key] / sum(shares.values()) / len(arms))
            trials.append(Trial(label, named, deals, partial(together, belief.measure)))
    return trials


def beliefs_table(trials: list[Trial], outcomes: Outcomes, lineup: Lineup) -> pd.DataFrame:
    """Verdicts rest on the adjusted intervals, which all hold together."""
    labels, rows, players = [trial.label for trial in trials], [], len(lineup)
    for key, belief in BELIEFS.items():
        threshold = belief.threshold / players if belief.below else belief.threshold
        row: dict[str, Any] = {
            "belief": belief.claim,
            "metric": belief.metric.format("a master" if master_in(lineup) else "an expert"),
            "supported_if": "below" if belief.below else "above",
            "threshold": threshold,
            "is_rate": MEASURES[belief.measure].is_rate,
            "verdict": "does not apply",
            "slight": False,
        }
        if (label := f"belief {key}") in labels:
            joint = estimates(outcomes[label].sums[belief.measure])
            strict = belief.statistic(joint, players, bonferroni_level(len(trials)))
            row |= belief.statistic(joint, players, 0.95).as_floats()
            row |= {"adjusted_low": float(strict.low), "adjusted_high": float(strict.high)}
            holds = (Verdict.below if belief.below else Verdict.above)(strict, threshold)
            row["verdict"] = holds.worded("supported", "contradicted")
            is_open_edge = row["is_rate"] and not belief.below and row["verdict"] != "contradicted"
            row["slight"] = bool(is_open_edge and strict.high <= SLIGHT)
        rows.append(row)
    return pd.DataFrame(rows, columns=COLUMNS)
