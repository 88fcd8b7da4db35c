"""A plain second copy of the rules that checks game records. It shares nothing with the engine."""

from referee.game import Game
from referee.greedy import GreedyGame
from referee.table import Foul

__all__ = ["Foul", "check_greedy", "check_record"]


def check_record(record):
    """Raise `Foul` at the first thing in the record that the rules do not allow."""
    Game(record).check()


def check_greedy(record, seats):
    """As `check_record`; also, `greedy` could have made every decision of these seats."""
    GreedyGame(record, seats).check()
