"""What an edition's points are worth to the networks, which count in a unit taken from it.

Goods and connections reach the networks already multiplied by what they pay. So a game in which
everything pays ten times as much looks like the standard one.
"""

from tajsim.simcore.engine.jit import Array, Record, array, kernel
from tajsim.simcore.engine.state import SOURCE_COUNT, Table

_SHIFT = 16
ONE = 1 << _SHIFT


class Scale(Record):
    reads_rules: int  # 0 for a network of format 1, which takes every point at its face value
    unit: int  # in points
    spread: float  # how many times wider than in the standard game the scores are
    # For `scaled`: what a point of score is worth, and a point from each source.
    point: int
    goods: int
    bonus: int
    special: int
    hand: int
    roads: int  # and a province that is reached
    # In units: a count of a `Prospect`, and building in a visit at all.
    road_points: int
    palace_points: int
    # By source, in halves: what house rules add to each point in all, and of that at the end.
    added: Array = array(int, SOURCE_COUNT)
    added_late: Array = array(int, SOURCE_COUNT)
    adds_late: int
    ties: int  # the prizes that house rules always give for a tie


@kernel
def scaled(count: int, worth: int) -> int:
    return count * worth + ONE // 2 >> _SHIFT


@kernel
def banked(scale: Scale, table: Table, seat: int) -> int:
    """The seat's score, with what house rules will add at the end for the points that it has."""
    halves = 0
    for source in range(SOURCE_COUNT * scale.adds_late):
        halves += scale.added_late[source] * table.points[seat, source]
    return table.score[seat] + (halves >> 1)
