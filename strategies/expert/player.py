"""The expert's three decisions: in each, the move with the highest rating."""

from tajsim.simcore.engine import bits
from tajsim.simcore.engine.jit import entry
from tajsim.simcore.engine.pointers import on_stack
from tajsim.simcore.engine.state import Cards, Mind, Rules, Table
from tajsim.strategies.expert.drafts import rate_drafts
from tajsim.strategies.expert.meanings import weights_of
from tajsim.strategies.expert.ratings import Ratings, best_allowed, drop_forbidden, highest
from tajsim.strategies.expert.sites import rate_cities
from tajsim.strategies.expert.turns import rate_turns

_new_ratings = on_stack(Ratings)


@entry
def turn(rules: Rules, table: Table, hand: Cards, mind: Mind) -> int:
    ratings = _new_ratings()
    rate_turns(rules, table, hand, mind, ratings)
    if bits.rarely(rules.restricts_turns):
        return best_allowed(rules, table, hand, ratings)
    return ratings.moves[highest(ratings)]


@entry
def build(rules: Rules, table: Table, hand: Cards, mind: Mind) -> int:
    ratings = _new_ratings()
    rate_cities(rules, table, weights_of(mind), ratings)
    return ratings.moves[highest(ratings)]


@entry
def draft(rules: Rules, table: Table, hand: Cards, mind: Mind) -> int:
    if table.display_count == 1:
        return 0
    ratings = _new_ratings()
    rate_drafts(rules, table, hand, weights_of(mind), ratings)
    if bits.rarely(table.exceptions):
        drop_forbidden(rules, table, hand, ratings, 0)
    return ratings.moves[highest(ratings)]
