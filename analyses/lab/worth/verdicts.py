"""Playing the beliefs, and judging each against its threshold."""

from functools import partial
from typing import Any

import pandas as pd

from tajsim.analyses.lab.defaults import master_in
from tajsim.analyses.lab.effects import as_fact
from tajsim.analyses.lab.lineups import Lineup, share_of
from tajsim.analyses.lab.measures import MEASURES, estimates, together
from tajsim.analyses.lab.thresholds import SLIGHT, side_of
from tajsim.analyses.lab.worth.beliefs import BELIEFS
from tajsim.analyses.lab.worth.stage import Stage
from tajsim.analyses.stats.moments import bonferroni_level
from tajsim.simcore.errors import InputError
from tajsim.simcore.runs.arm import first_deal
from tajsim.simcore.runs.trial import Outcomes, Trial

COLUMNS = [
    *("belief", "metric", "supported_if", "threshold", "estimate", "low", "high"),
    *("adjusted_low", "adjusted_high", "is_rate", "verdict", "slight"),
]
_VERDICTS = {1: "supported", 0: "undecided", -1: "contradicted"}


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
            row |= as_fact(belief.statistic(joint, players, 0.95))
            row |= {"adjusted_low": float(strict.low), "adjusted_high": float(strict.high)}
            row["verdict"] = _VERDICTS[side_of(strict, threshold) * (-1 if belief.below else 1)]
            is_open_edge = row["is_rate"] and not belief.below and row["verdict"] != "contradicted"
            row["slight"] = bool(is_open_edge and strict.high <= SLIGHT)
        rows.append(row)
    return pd.DataFrame(rows, columns=COLUMNS)
