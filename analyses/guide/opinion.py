"""A master's instant ratings, as a function that compiled code calls by its address.

It has a file to itself, so that an edit to its callers does not compile the networks again.
"""

from tajsim.simcore.engine.jit import entry
from tajsim.simcore.engine.pointers import address_of, at_address
from tajsim.simcore.engine.state import Cards, Mind, Rules, Table
from tajsim.strategies.master.playouts import Desk, rate_moves
from tajsim.strategies.master.stakes import take_stock

_desk_at = at_address(Desk)


@entry
def rate_every_move(rules: Rules, table: Table, hand: Cards, mind: Mind) -> int:
    """Gives the address of the `Ratings`."""
    desk = _desk_at(mind.model)
    take_stock(rules, table, desk.survey)
    rate_moves(rules, table, hand, desk)
    return address_of(desk.sheet.ratings)
