"""Questions about a board's roads."""

from collections.abc import Sequence
from itertools import pairwise

from tajsim.simcore.edition import Edition


def neighbours_in(edition: Edition, players: int, order: Sequence[str]) -> int:
    """How many provinces have a road to the one visited just before."""
    board, home = edition.board, edition.board.cities
    visited = [*order[: edition.visits_for(players) - 1], *order[-1:]]
    joined = {frozenset((home[start], home[end])) for start, end in board.roads}
    return sum(frozenset(pair) in joined for pair in pairwise(visited))
