"""All that a guide tells, found out by playing."""

import threading
from concurrent.futures import ThreadPoolExecutor
from functools import partial, reduce
from typing import NamedTuple

import pandas as pd

from tajsim.analyses.guide.proof import Proof, prove
from tajsim.analyses.guide.puzzles import Puzzle, find_puzzles
from tajsim.analyses.guide.search import find_tips
from tajsim.analyses.guide.setting import Setting, pieces, stage
from tajsim.analyses.guide.staying import staying_table
from tajsim.analyses.lab.budget import crowding
from tajsim.analyses.lab.worth.prices import price_sums, prices_table
from tajsim.analyses.review.rating import Judge
from tajsim.simcore.edition import Edition
from tajsim.simcore.progress import duration, watcher
from tajsim.simcore.runs.sums import merge
from tajsim.strategies.definition import Definition

# The default budget: games for the prices, by the number of players. A larger table takes longer,
# and each of its games tells more.
USUAL_GAMES = {2: 400_000, 3: 300_000, 4: 200_000, 5: 120_000}
_OTHER_SECONDS = 350  # of one core, for all but the prices
_PIECE = 500


class Studied(NamedTuple):
    prices: pd.DataFrame
    staying: pd.DataFrame
    proof: Proof
    puzzles: list[Puzzle]


def study(
    edition: Edition, players: int, judge: Judge, games: int, seed: int, jobs: int
) -> Studied:
    """Every part grows with `games`, which are those for the prices."""
    judge.learn(edition, players, jobs)
    # Of a file that extends master, only the networks and weights play.
    definition = Definition.of(judge.strategy).model_copy(update={"rules": (), "code": None})
    master, size = definition.strategy(judge.strategy.name), games / USUAL_GAMES[players]
    pricing = games * players * master.cost * crowding(master, players) / 1e6
    if (seconds := (pricing + _OTHER_SECONDS * size) / jobs) > 10:
        watcher().note(f"Expect about {duration(seconds)}.")
    setting = Setting(
        edition, players, master, seed, size, ThreadPoolExecutor(jobs), threading.Event()
    )
    try:
        return Studied(
            _prices(setting, games),
            staying_table(setting),
            prove(setting, find_tips(setting)),
            find_puzzles(setting, judge),
        )
    finally:
        setting.stop.set()
        setting.pool.shutdown(cancel_futures=True)


def _prices(setting: Setting, games: int) -> pd.DataFrame:
    arm = setting.masters
    with stage("prices"):
        play = partial(price_sums, arm, setting.seed, stop=setting.stop)
        return prices_table(
            arm.box, reduce(merge, setting.map(play, pieces(range(games), _PIECE), 1))
        )
