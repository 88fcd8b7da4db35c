"""Questions about a board's roads."""

from collections.abc import Sequence
from itertools import pairwise

from tajsim.simcore.edition import Board


def neighbours_in(board: Board, order: Sequence[str]) -> int:
    """How many provinces have a road to the one visited just before."""
    home = board.cities
    joined = {frozenset((home[start], home[end])) for start, end in board.roads}
    return sum(frozenset(pair) in joined for pair in pairwise(order))
