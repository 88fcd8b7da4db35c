"""How a game goes at each rung of the ladder: its tension, and how often a decision matters."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import partial

import pandas as pd

from tajsim.analyses.lab.effects import as_fact, levels, one_of
from tajsim.analyses.lab.measures import LINEUP, MEASURES, RATE, against_first, beside_first
from tajsim.analyses.study.questions import EQUALS
from tajsim.simcore.engine.jit import Array
from tajsim.simcore.runs.games import Games
from tajsim.simcore.runs.trial import Outcome, Reduction, Trial

OF_PLAY = (
    *("decisiveness", "drama", "lead_changes", "decisions_that_matter"),
    *("decisions", "fight_length", "mean_score", "winning_margin"),
)
_COLUMNS = ["metric", "player", "estimate", "low", "high", "is_rate", "games"]


def also_measuring(trial: Trial, table: str, measures: Sequence[str]) -> Trial:
    """The trial of one arm, with those of the measures that belong to its table."""
    own = tuple(key for key in measures if _table_of(key) == table)
    return replace(trial, reduce=partial(_reduce, trial.reduce, own)) if own else trial


def play_table(
    measures: Sequence[str], played: Mapping[str, Mapping[str, Outcome]]
) -> pd.DataFrame:
    """`played` is by player and then by table."""
    rows = []
    for key in measures:
        metric = MEASURES[key].metric
        for player, tables in played.items():
            if outcome := tables.get(_table_of(key)):
                found = one_of(levels(beside_first(key, outcome.sums, 0), metric.unit == RATE), 0)
                rows.append(
                    (key, player, *as_fact(found).values(), metric.is_percent, outcome.games)
                )
    return pd.DataFrame(rows, columns=_COLUMNS)


def _table_of(measure: str) -> str:
    table = str(MEASURES[measure].table)
    return EQUALS if table == LINEUP else table


def _reduce(
    reduce: Reduction, measures: Sequence[str], played: Sequence[Games]
) -> dict[str, Array]:
    return {**reduce(played), **against_first(measures, (1,), played)}
