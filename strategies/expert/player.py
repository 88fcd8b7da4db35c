"""The expert's three decisions: in each, the move with the highest rating."""

from tajsim.simcore.engine import bits
from tajsim.simcore.engine.jit import entry, kernel
from tajsim.simcore.engine.legal import Moves
from tajsim.simcore.engine.pointers import on_stack
from tajsim.simcore.engine.state import Cards, Mind, Rules, Table
from tajsim.strategies.expert.drafts import rate_drafts
from tajsim.strategies.expert.meanings import Weights, weights_at
from tajsim.strategies.expert.sites import best_city
from tajsim.strategies.expert.turns import Ratings, rate_turns

_new_moves, _new_ratings = on_stack(Moves), on_stack(Ratings)


@kernel
def weights_of(mind: Mind) -> Weights:
    return weights_at(mind.weights.ctypes.data)


@kernel
def _highest(ratings: Ratings, count: int) -> int:
    choice, best = 0, ratings.worth[0]
    for other in range(1, count):
        choice = bits.either(ratings.worth[other] > best, other, choice)
        best = max(best, ratings.worth[other])
    return choice


@entry
def turn(rules: Rules, table: Table, hand: Cards, mind: Mind) -> int:
    found, ratings = _new_moves(), _new_ratings()
    rate_turns(rules, table, hand, weights_of(mind), found, ratings)
    return found.moves[_highest(ratings, found.count)]


@entry
def build(rules: Rules, table: Table, hand: Cards, mind: Mind) -> int:
    return best_city(rules, table, weights_of(mind))


@entry
def draft(rules: Rules, table: Table, hand: Cards, mind: Mind) -> int:
    if table.display_count == 1:
        return 0
    ratings = _new_ratings()
    rate_drafts(rules, table, hand, weights_of(mind), ratings)
    return _highest(ratings, table.display_count)
