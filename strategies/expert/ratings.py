"""Legal moves, each with what the expert thinks it is worth."""

from numpy import int32

from tajsim.simcore.engine import bits
from tajsim.simcore.engine.jit import Array, Record, array, kernel
from tajsim.simcore.engine.legal import MAX_MOVES

_ROOM = MAX_MOVES + 16  # several moves are written at once, and may run past the last


class Ratings(Record):
    count: int
    moves: Array = array(int32, _ROOM)
    worth: Array = array(float, _ROOM)


@kernel
def highest(ratings: Ratings) -> int:
    """Where the best move is. The first wins a tie."""
    choice, best = 0, ratings.worth[0]
    for other in range(1, ratings.count):
        choice = bits.either(ratings.worth[other] > best, other, choice)
        best = max(best, ratings.worth[other])
    return choice
