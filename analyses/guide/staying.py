"""How often masters stay in, by what is at stake and by the cards that they hold."""

from itertools import product
from typing import NamedTuple

import numpy as np
import pandas as pd

from tajsim.analyses.guide.setting import Setting, pieces, stage
from tajsim.analyses.guide.tips import WITHIN_REACH
from tajsim.analyses.guide.watching import Checklist, watch_games
from tajsim.analyses.stats.intervals import rate_interval, ratio_sums
from tajsim.simcore.engine.jit import Array
from tajsim.simcore.runs.arm import first_deal


class Chart(NamedTuple):
    title: str
    has_played: bool
    x: str
    y: str


_CHARTS = (
    Chart("First turn, by the stakes", False, "points at stake", "cards to play"),
    Chart("First turn, by the stage", False, "visit", "cards in hand"),
    Chart("Once you have played", True, "prizes within reach", "prizes you lead"),
)
_COLUMNS = "chart x x_from x_to y y_from y_to turns stays low high"
_GAMES, _PIECE = 5_000, 100
_CUTS = (0.15, 0.4, 0.65, 0.9)  # quantiles
_SMALL = 6  # a count that stays below this has a band for each of its first values


def _bands(values: Array) -> list[tuple[int, int]]:
    least, most = int(values.min()), int(values.max())
    cuts = np.quantile(values, _CUTS, method="lower") if most > _SMALL else np.arange(3)
    tops = np.unique([*cuts.clip(least, most), most]).tolist()
    return list(zip([least, *(top + 1 for top in tops)], tops, strict=False))


def staying_table(setting: Setting) -> pd.DataFrame:
    """Of the turns at which a master had a choice, and a rival was still in."""
    rules, start = setting.edition.rules_for(setting.players), first_deal("report")
    palace = f"{rules.palace_points} + {rules.connection_points} * best_connections + best_bonus"
    facts = {
        "rivals": "rivals_in",
        "played": "cards_played",
        "points at stake": "tile_points * is_open(elephant)"
        f" + ({palace}) * (open_prizes > is_open(elephant))",
        "cards to play": "cards_in_colour + cards(white)",
        "visit": "visit",
        "cards in hand": "hand_size",
        "prizes within reach": WITHIN_REACH.script,
        "prizes you lead": "prizes_led",
    }

    def watched(deals: range) -> pd.DataFrame:
        lists = [Checklist(list(facts.values()))]
        seen = watch_games(
            setting.masters, setting.master, lists, setting.seed, deals, setting.stop
        )
        own = pd.DataFrame(seen["facts"][:, : len(facts)], columns=list(facts), copy=True)
        return own.assign(game=seen["deal"] - start, stayed=1 - seen["withdrew"])

    with stage("staying and withdrawing"):
        deals = range(start, start + setting.scaled(_GAMES, 2))
        turns = pd.concat(setting.map(watched, pieces(deals, _PIECE), 1)).query("rivals > 0")
    rows = []
    for title, has_played, x, y in _CHARTS:
        own = turns[(turns["played"] > 0) == has_played]
        bands = [_bands(own[axis].to_numpy()) if len(own) else [] for axis in (x, y)]
        for across, down in product(*bands):
            cell = own[own[x].between(*across) & own[y].between(*down)]
            if len(cell):
                by_game = cell.groupby("game")["stayed"]
                rate = map(float, rate_interval(ratio_sums(by_game.sum(), by_game.size())))
                rows.append((title, x, *across, y, *down, len(cell), *rate))
    return pd.DataFrame(rows, columns=_COLUMNS.split())
