"""The course of a game at a table of equals: the lead by visit, and the board by province."""

from collections.abc import Sequence

import numpy as np
import pandas as pd

from tajsim.analyses.stats.intervals import mean_interval, rate_interval, ratio_sums
from tajsim.analyses.summary import interval_table
from tajsim.simcore.engine.jit import Array
from tajsim.simcore.engine.state import WHOLE_WIN
from tajsim.simcore.runs.games import Games
from tajsim.simcore.runs.trial import Outcome


def first_third(visits: int) -> int:
    return max(round(visits / 3), 1)


def follow(played: Sequence[Games]) -> dict[str, Array]:
    """The reduction of one arm, each of whose deals is one game."""
    (games,) = played
    scores, win = games.scores, games["win"]
    ranked = np.sort(scores, axis=1)

    def wins_of(score: Array) -> Array:
        """Tied players count as a share of one each."""
        level = scores == score[:, None]
        return ratio_sums(np.einsum("gs,gsv->gv", win, level) * (WHOLE_WIN // level.sum(axis=1)))

    # A shorter game leaves some provinces out.
    visited = games.orders[..., None] == np.arange(len(games.arm.edition.board.provinces))
    early = visited[:, : first_third(scores.shape[2])].any(axis=1)
    connections = np.einsum("gsv,gvp->gp", games.by_visit("points_connections"), visited)
    return {
        "leader": wins_of(ranked[:, -1]),
        "last": wins_of(ranked[:, 0]),
        "over_second": ratio_sums(ranked[:, -1] - ranked[:, -2]),
        "over_last": ratio_sums(ranked[:, -1] - ranked[:, 0]),
        "connections": ratio_sums(connections, visited.any(axis=1)),
        "early": np.stack([ratio_sums(win[chosen]) for chosen in early.T]),
    }


def course_tables(outcome: Outcome) -> dict[str, pd.DataFrame]:
    arm, sums = outcome.arms[0], outcome.sums
    provinces = sorted(arm.edition.board.provinces)
    visits = range(1, arm.edition.visits_for(arm.players) + 1)
    chances = np.stack([sums["leader"], sums["last"]])
    gaps = np.stack([sums["over_second"], sums["over_last"]])
    early = interval_table(
        {"province": provinces, "seat": range(1, arm.players + 1)},
        rate_interval(sums["early"], scale=WHOLE_WIN),
        "win_rate",
    ).assign(games=sums["early"][..., 0].ravel().astype(np.int64))
    connections = _points({"province": provinces}, sums["connections"])
    return {
        "lead_wins": interval_table(
            {"place": ("first", "last"), "visit": visits},
            rate_interval(chances, scale=WHOLE_WIN**2),
            "win_rate",
        ),
        "lead_size": _points({"over": ("second", "last"), "visit": visits}, gaps),
        "province_connections": connections[sums["connections"][:, 0] > 0].reset_index(drop=True),
        "province_early": early[early["games"] > 0].reset_index(drop=True),
    }


def _points(axes: dict[str, Sequence[object]], sums: Array) -> pd.DataFrame:
    table = interval_table(axes, mean_interval(sums), "mean")
    return table.assign(low=table["low"].where((table["low"] > 0) | (table["mean"] < 0), 0.0))
