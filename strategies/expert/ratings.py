"""Legal moves, each with what the expert thinks it is worth."""

from numpy import int32

from tajsim.simcore.engine import bits
from tajsim.simcore.engine.jit import Array, Record, array, kernel, subroutine
from tajsim.simcore.engine.legal import MAX_MOVES, is_forbidden
from tajsim.simcore.engine.state import DRAFT, TURN, Cards, Rules, Table

_ROOM = MAX_MOVES + 16  # several moves are written at once, and may run past the last

RULED_OUT = -1e20  # the worth of a move that house rules forbid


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


@kernel
def list_options(table: Table, ratings: Ratings) -> None:
    """A house rule's options. Only playouts can rate them, so the usual one merely comes first."""
    options, ratings.count = table.options, bits.count(table.options)
    for place in range(ratings.count):
        ratings.moves[place] = bits.first(options)
        ratings.worth[place] = 0.01 * (bits.first(options) == table.usual_option)
        options = bits.without_first(options)


@subroutine
def best_allowed(rules: Rules, table: Table, hand: Cards, ratings: Ratings) -> int:
    """The best turn that house rules do not forbid. Asking them is slow, so the best go first."""
    place = highest(ratings)
    while (
        is_forbidden(rules, table, hand, ratings.moves[place]) and ratings.worth[place] > RULED_OUT
    ):
        ratings.worth[place] = RULED_OUT
        place = highest(ratings)
    return ratings.moves[place]


@subroutine
def drop_forbidden(rules: Rules, table: Table, hand: Cards, ratings: Ratings, start: int) -> None:
    """Take the turns or drafts that house rules forbid off the list, from `start` on."""
    count = start
    for place in range(start, ratings.count):
        move = ratings.moves[count] = ratings.moves[place]
        ratings.worth[count] = ratings.worth[place]
        if table.phase == TURN:
            count += not is_forbidden(rules, table, hand, move)
        else:
            count += table.phase != DRAFT or not table.exceptions >> move & 1
    ratings.count = count
