"""Reducing a chunk's seats to sums for each group, with whole observations as the unit."""

from typing import Annotated

import numpy as np
from numpy import int32

from tajsim.simcore.engine.jit import Array, array_type, entry
from tajsim.simcore.runs.games import Games

_Ints = Annotated[Array, array_type(int32, 2)]
_Floats = Annotated[Array, array_type(float, 2)]


@entry
def _add_up(
    values: Annotated[Array, array_type(int32, 3)],  # observation, row, measure
    groups: _Ints,
    weights: _Ints,
    totals: _Floats,  # scratch: group, measure; the last measure is the weight
    sums: Annotated[Array, array_type(float, 3)],  # group, term, measure
) -> None:
    observations, rows, measures = values.shape
    for observation in range(observations):
        for row in range(rows):
            group, weight = groups[observation, row], float(weights[observation, row])
            totals[group, measures] += weight
            for measure in range(measures):
                totals[group, measure] += weight * values[observation, row, measure]
        for row in range(rows):
            group = groups[observation, row]
            n = totals[group, measures]
            if n == 0:
                continue
            totals[group, measures] = 0
            sums[group, 0, 0] += 1
            sums[group, 2, 0] += n
            sums[group, 5, 0] += n * n
            for measure in range(measures):
                y = totals[group, measure]
                totals[group, measure] = 0
                sums[group, 1, measure] += y
                sums[group, 3, measure] += y * y
                sums[group, 4, measure] += y * n


def group_sums(
    games: Games, values: Array, groups: Array | int, count: int, weights: Array | int = 1
) -> Array:
    """Sums for `stats.intervals`, indexed by group, and by measure if `values` has that axis.

    `values` is whole numbers by game, seat and perhaps measure. `groups`, from 0 to count - 1,
    and `weights` broadcast to game and seat.
    """

    def by_row(each: Array | int) -> Array:
        whole = np.require(np.broadcast_to(each, games.seating.shape), np.int32, ["C", "W"])
        return whole.reshape(len(games.by_observation(whole)), -1)

    group_rows = by_row(groups)
    if group_rows.min() < 0 or group_rows.max() >= count:
        raise ValueError(f"groups must lie from 0 to {count - 1}")
    value_rows = np.require(values, np.int32, ["C", "W"]).reshape(*group_rows.shape, -1)
    measures = value_rows.shape[-1]
    sums = np.zeros((count, 6, measures))
    _add_up(value_rows, group_rows, by_row(weights), np.zeros((count, measures + 1)), sums)
    sums[:, (0, 2, 5)] = sums[:, (0, 2, 5), :1]
    return sums.transpose(0, 2, 1) if values.ndim == 3 else sums[:, :, 0]
