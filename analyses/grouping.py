"""Reducing a chunk's seats to sums for each group, with whole observations as the unit."""

from typing import Annotated

import numpy as np
from numba import types
from numpy import int32

from tajsim.simcore.engine.jit import Array, array_type, entry
from tajsim.simcore.runs.games import Games

# By game and seat, with any strides, so that a tally's column or a constant needs no copy.
_BySeat = Annotated[Array, types.Array(types.int32, 2, "A", readonly=True)]
_Floats = Annotated[Array, array_type(float, 2)]
# For each group: the observations that have it, and the sums of y, n, y², yn and n² over those.
_COUNT, _Y, _N, _YY, _YN, _NN = range(6)


@entry
def _add_values(
    values: _BySeat,
    groups: _BySeat,
    weights: _BySeat,
    together: int,  # games in an observation
    totals: _Floats,  # scratch: group, then y and n
    sums: _Floats,  # group, term
) -> bool:
    games, seats = groups.shape
    for first in range(0, games, together):
        for game in range(first, first + together):
            for seat in range(seats):
                group, weight = groups[game, seat], float(weights[game, seat])
                if not 0 <= group < len(totals):
                    return False
                totals[group, 0] += weight * values[game, seat]
                totals[group, 1] += weight
        for game in range(first, first + together):
            for seat in range(seats):
                # A group that was met before now adds zeros, which is quicker than a branch.
                group = groups[game, seat]
                y, n = totals[group, 0], totals[group, 1]
                totals[group, 0] = totals[group, 1] = 0
                sums[group, _COUNT] += n != 0
                sums[group, _Y] += y
                sums[group, _N] += n
                sums[group, _YY] += y * y
                sums[group, _YN] += y * n
                sums[group, _NN] += n * n
    return True


@entry
def _add_measures(
    values: Annotated[Array, array_type(int32, 3)],  # game, seat, measure
    groups: _BySeat,
    weights: _BySeat,
    together: int,
    totals: _Floats,  # scratch: group, measure; the last measure is the weight
    sums: Annotated[Array, array_type(float, 3)],  # group, term, measure
) -> bool:
    games, seats, measures = values.shape
    for first in range(0, games, together):
        for game in range(first, first + together):
            for seat in range(seats):
                group, weight = groups[game, seat], float(weights[game, seat])
                if not 0 <= group < len(totals):
                    return False
                totals[group, measures] += weight
                for measure in range(measures):
                    totals[group, measure] += weight * values[game, seat, measure]
        for game in range(first, first + together):
            for seat in range(seats):
                group = groups[game, seat]
                n = totals[group, measures]
                if n == 0:
                    continue
                totals[group, measures] = 0
                sums[group, _COUNT, 0] += 1
                sums[group, _N, 0] += n
                sums[group, _NN, 0] += n * n
                for measure in range(measures):
                    y = totals[group, measure]
                    totals[group, measure] = 0
                    sums[group, _Y, measure] += y
                    sums[group, _YY, measure] += y * y
                    sums[group, _YN, measure] += y * n
    return True


def group_sums(
    games: Games, values: Array, groups: Array | int, count: int, weights: Array | int = 1
) -> Array:
    """Sums for `stats.intervals`, indexed by group, and by measure if `values` has that axis.

    `values` is whole numbers by game, seat and perhaps measure. `groups`, from 0 to count - 1,
    and `weights` broadcast to game and seat.
    """

    def by_seat(each: Array | int) -> Array:
        return np.broadcast_to(np.asarray(each, np.int32), games.seating.shape)

    shared = by_seat(groups), by_seat(weights), games.by_observation(games.seating).shape[1]
    if values.ndim == 2:
        sums = np.zeros((count, 6))
        in_range = _add_values(by_seat(values), *shared, np.zeros((count, 2)), sums)
    else:
        measures = values.shape[2]
        rows = np.require(values, np.int32, ["C", "W"]).reshape(*games.seating.shape, measures)
        sums = np.zeros((count, 6, measures))
        in_range = _add_measures(rows, *shared, np.zeros((count, measures + 1)), sums)
        sums[:, (_COUNT, _N, _NN)] = sums[:, (_COUNT, _N, _NN), :1]
        sums = sums.transpose(0, 2, 1)
    if not in_range:
        raise ValueError(f"groups must lie from 0 to {count - 1}")
    return sums
