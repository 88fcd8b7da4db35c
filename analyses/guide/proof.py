"""What following each rule of thumb gains, on deals that the search never saw."""

from collections.abc import Sequence
from itertools import count
from typing import NamedTuple

import numpy as np
import pandas as pd

from tajsim.analyses.guide.setting import SCORE, WINS, Setting, pieces, stage
from tajsim.analyses.guide.tips import Tip, Tips, following
from tajsim.analyses.lab.effects import levels, paired
from tajsim.analyses.lab.seating import built_in
from tajsim.analyses.stats.intervals import Estimate
from tajsim.analyses.stats.moments import Joint, means, moment_sums
from tajsim.simcore.engine.state import WHOLE_WIN
from tajsim.simcore.moves import DECISIONS
from tajsim.simcore.runs.arm import first_deal
from tajsim.simcore.strategy import Strategy

_AMONG_GREEDY, _AMONG_MASTERS = 100_000, 5_000  # games, for each player that is compared
_PIECES = 16


class Proof(NamedTuple):
    tips: Tips  # those that passed
    rules: pd.DataFrame
    together: pd.DataFrame


def _played(
    setting: Setting, players: Sequence[Tips], rival: Strategy, games: int, part: int
) -> tuple[Joint, Joint]:
    """The win rate and the score of each, on the same deals."""
    start = first_deal("confirm", part)
    deals = range(start, start + setting.scaled(games / setting.players, 2))
    followers = list(map(following, players))

    def sums(piece: range) -> list[np.ndarray]:
        found = np.stack([setting.results(each, rival, piece) for each in followers], axis=2)
        return [moment_sums(found[:, column]) for column in (WINS, SCORE)]

    with stage(f"the rules among {rival.name}"):
        size = max(len(deals) // _PIECES, 20)
        wins, scores = np.sum(setting.map(sums, pieces(deals, size), 1), axis=0)
    return means(wins, scale=setting.players * WHOLE_WIN), means(scores, scale=setting.players)


def _gains(joint: Joint, is_rate: bool) -> Estimate:
    """The first player less each of the others."""
    unit = np.eye(len(joint.values))
    return paired(joint, unit[0] - unit[1:], is_rate)


def _without(tips: Tips, tip: Tip) -> Tips:
    return tuple(each for each in tips if each != tip)


def prove(setting: Setting, tips: Tips) -> Proof:
    """A rule passes if leaving it out clearly loses games among greedy players, and does not
    clearly gain points among masters. After any fails, the rest are tried on new deals."""
    (greedy,) = built_in("greedy")
    for attempt in count():
        players = [tips, (), *(_without(tips, tip) for tip in tips)]
        wins, _ = _played(setting, players, greedy, _AMONG_GREEDY, 2 * attempt)
        gains = _gains(wins, is_rate=True)
        if tips and gains.low[1:].min() <= 0:
            tips = _without(tips, tips[gains.low[1:].argmin()])
            continue
        _, scores = _played(setting, players, setting.master, _AMONG_MASTERS, 2 * attempt + 1)
        points = _gains(scores, is_rate=False)
        if not tips or points.high[1:].min() >= 0:
            break
        tips = _without(tips, tips[points.high[1:].argmin()])

    rules = pd.DataFrame(
        {
            "text": [tip.sentence for tip in tips],
            **dict(zip(("gain", "low", "high"), np.array(gains)[:, 1:], strict=True)),
            **dict(
                zip(("points", "points_low", "points_high"), np.array(points)[:, 1:], strict=True)
            ),
            "decision": [DECISIONS[tip.phase] for tip in tips],
            "when": [tip.rule.when for tip in tips],
            "do": [tip.rule.do for tip in tips],
        }
    )
    together = [
        (rival.name, metric, joint.values[1], *np.array(values)[:, 0], *np.array(change)[:, 0])
        for rival, metric, joint, values, change in (
            (greedy, "win_rate", wins, levels(wins, is_rate=True), gains),
            (setting.master, "score", scores, levels(scores, is_rate=False), points),
        )
    ]
    columns = "among metric baseline value value_low value_high gain low high"
    return Proof(tips, rules, pd.DataFrame(together, columns=columns.split()))
