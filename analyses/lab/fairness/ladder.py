"""Seat win rates for each number of players, from the weakest players to the strongest."""

from contextlib import suppress
from functools import partial
from typing import Any

import pandas as pd

from tajsim.analyses.lab.effects import rate_spread, seats_table
from tajsim.analyses.lab.measures import estimates, together
from tajsim.analyses.lab.seating import Lineup, share_of
from tajsim.simcore.errors import InputError
from tajsim.simcore.runs.arm import Arm
from tajsim.simcore.runs.trial import Outcomes, Trial
from tajsim.simcore.words import PUBLISHED_COUNTS

# With a tenth of its usual playouts, `search` is nearly as strong and plays many more games.
RUNGS = ("random", "greedy", "expert", "search:playouts=100", "master")
LADDER_GAMES = 1_000_000
COLUMNS = [
    *("players", "strategy", "seat", "win_rate", "low", "high"),
    *("spread", "spread_low", "spread_high", "games"),
]


def ladder_trials(arm: Arm, rungs: Lineup, games: int) -> list[Trial]:
    """Games go by the inverse root of their cost, which gives the least error for the time."""
    arms = []
    for players in sorted({arm.players, *PUBLISHED_COUNTS}):
        with suppress(InputError):
            arm.edition.check_players(players)
            fields: dict[str, Any] = {"edition": arm.edition, "setup": arm.setup}
            arms += [
                Arm.seated([rung] * players, name=f"ladder: {players} × {rung.name}", **fields)
                for rung in rungs
            ]
    total = sum(each.cost**-0.5 for each in arms)
    reduce = partial(together, "seats")
    return [
        Trial(each.name, (each,), share_of(each, games * each.cost**-0.5 / total), reduce)
        for each in arms
    ]


def ladder_table(trials: list[Trial], outcomes: Outcomes) -> pd.DataFrame:
    parts = []
    for trial in trials:
        outcome = outcomes[trial.label]
        (arm,), joint = outcome.arms, estimates(outcome.sums["seats"])
        spread = dict(zip(COLUMNS[6:9], map(float, rate_spread(joint)), strict=True))
        table = seats_table(joint).assign(players=arm.players, strategy=arm.lineup[0].name)
        parts.append(table.assign(**spread, games=outcome.games)[COLUMNS])
    return pd.concat(parts, ignore_index=True) if parts else pd.DataFrame(columns=COLUMNS)
