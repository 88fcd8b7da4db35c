"""Tension, by the chance of winning that the score track shows as each visit opens.

A seat's margin is its score less its best rival's. Games are reduced to counts of seats and of wins
at each margin. For each visit a logistic curve is fitted to those counts, so the chances are those
of these players under these rules. The counts are kept for groups of deals, and leaving out one
group at a time gives an error that includes the fit's own.
"""

from collections.abc import Callable, Sequence

import numpy as np
from scipy.special import expit, logit

from tajsim.analyses.stats.moments import Joint
from tajsim.simcore.engine.jit import Array
from tajsim.simcore.engine.state import WHOLE_WIN
from tajsim.simcore.runs.games import Games

CLEAR = 2 / 3  # the chance of winning from which the winner counts as clear
# These two give the stored sums their shape, so they must not change.
_GROUPS = 32
_WIDER = (9, 12, 16, 22, 30, 42, 60, 85, 120, 180, 300, 600, 1500, 5000)
_HALF = np.array([*range(7), *_WIDER]) + 0.5
_EDGES = np.concatenate([-_HALF[::-1], _HALF])
_MARGINS, _WIDTHS = (_EDGES[1:] + _EDGES[:-1]) / 2, np.diff(_EDGES)
# The ridge keeps a curve finite where the leader always wins.
_RIDGE, _STEPS = 0.01, 30


def margin_counts(games: Games) -> Array:
    """Seats, and then sixtieths of a win, by group of deals, visit and margin."""
    arm, (count, players, visits) = games.arm, games.scores.shape
    start = np.array(arm.edition.rules_for(players).starting_points[:players], np.int32)
    before = np.broadcast_to(start[:, None, None], (players, count, 1))
    scores = np.concatenate([before, games.scores.transpose(1, 0, 2)[..., :-1]], axis=2)
    offsets = games.deals - arm.first_deal
    rows = (offsets // arm.deals_per_observation % _GROUPS)[:, None] * visits + np.arange(visits)
    reach = int(_HALF[-1])
    band_of = np.searchsorted(_EDGES, np.arange(-reach, reach + 1)) - 1
    size = _GROUPS * visits * len(_MARGINS)
    counts = np.zeros((2, size))
    for seat, own in enumerate(scores):
        margins = (own - np.delete(scores, seat, axis=0).max(axis=0)).clip(-reach, reach)
        cells = (rows * len(_MARGINS) + band_of[margins + reach]).ravel()
        counts[0] += np.bincount(cells, minlength=size)
        counts[1] += np.bincount(cells, games["win"][:, seat].repeat(visits), size)
    return counts.reshape(2, _GROUPS, visits, len(_MARGINS))


def _curves(seats: Array, wins: Array) -> tuple[Array, Array]:
    """The log-odds of winning at a margin of 0, and their rise a point, by Newton's method."""
    scale = np.sqrt((seats * _MARGINS**2).sum(axis=-1) / seats.sum(axis=-1).clip(1)).clip(1)
    x = _MARGINS / scale[..., None]
    level, slope = np.zeros((2, *scale.shape))
    for _ in range(_STEPS):
        chance = expit(level[..., None] + slope[..., None] * x)
        miss, weight = wins - seats * chance, seats * chance * (1 - chance)
        by_level, by_slope = miss.sum(-1) - _RIDGE * level, (miss * x).sum(-1) - _RIDGE * slope
        a, b, c = weight.sum(-1) + _RIDGE, (weight * x).sum(-1), (weight * x**2).sum(-1) + _RIDGE
        steps = np.array([c * by_level - b * by_slope, a * by_slope - b * by_level]) / (
            a * c - b**2
        )
        longest = np.abs(steps).max(axis=0)
        level, slope = np.array([level, slope]) + steps / np.maximum(longest / 2, 1)
        if longest.max() < 1e-9:
            break
    return level, slope / scale


def decisiveness(seats: Array, wins: Array) -> Array:
    """The share of the visits that open with the winner's chance at CLEAR or more."""
    level, slope = _curves(seats, wins)
    needed = np.where(slope > 1e-9, (logit(CLEAR) - level) / slope.clip(1e-9), np.inf)
    # A band counts in part, or the measure would jump when the curve moved a little.
    beyond = ((_EDGES[1:] - needed[..., None]) / _WIDTHS).clip(0, 1)
    return np.asarray(((wins * beyond).sum(axis=-1) / wins.sum(axis=-1).clip(1)).mean(axis=-1))


def drama(seats: Array, wins: Array) -> Array:
    """The leader's chance less the winner's, on average over the visits."""
    level, slope = _curves(seats, wins)
    chance = expit(level[..., None] + slope.clip(0)[..., None] * _MARGINS)
    games = wins.sum(axis=-1, keepdims=True)
    alone = seats * (_MARGINS > 0)
    leaders = alone + (games - alone.sum(axis=-1, keepdims=True)) * (_MARGINS == 0)
    return np.asarray((((leaders - wins) * chance).sum(axis=-1) / games[..., 0].clip(1)).mean(-1))


def jackknifed(statistic: Callable[[Array, Array], Array], counts: Sequence[Array]) -> Joint:
    """The statistic of each of `counts`, which are from the same deals."""
    played = counts[0][0].any(axis=(1, 2))
    groups, found = int(played.sum()), []
    for each in counts:
        whole = each.sum(axis=1, keepdims=True)
        seats, wins = np.concatenate([whole, whole - each[:, played]], axis=1)
        found.append(statistic(seats, wins / WHOLE_WIN))
    values, without = np.array(found)[:, 0], np.array(found)[:, 1:]
    moved = without - without.mean(axis=1, keepdims=True)
    return Joint(values, moved @ moved.T * (groups - 1) / groups, groups)
