"""A set of cards, summed up by colour: what it could play next, and in a whole visit."""

from typing import Annotated

import numpy as np

from tajsim.simcore.engine import bits
from tajsim.simcore.engine.cards import EXTRAS
from tajsim.simcore.engine.jit import Array, Record, array, kernel
from tajsim.simcore.engine.state import (
    ANY_COLOUR,
    CARD_SLOTS,
    COLOUR_COUNT,
    SPECIAL_GROUP,
    WHITE_GROUP,
    Cards,
    Rules,
)
from tajsim.strategies.master.lanes import (
    CARDS_LANE,
    Planes,
    lane,
    larger,
    most_on_one_card,
    plus,
    symbols_on,
)

# The fields of the records that networks read. See `lanes`.
Input = Annotated[int, np.int8]
ByCourtier = Annotated[int, np.int32]
BySymbol = int


class Faces(Record):
    """An edition's cards, in the form that suits `lanes`."""

    planes: Array = array(Planes, SPECIAL_GROUP + 1)
    symbols: Array = array(int, CARD_SLOTS)
    freeing: int  # the slots of the extras that allow any colour


class Suits(Record):
    symbols: Array = array(int, SPECIAL_GROUP + 1)  # by group
    best: Array = array(int, SPECIAL_GROUP + 1)  # by group: the most on any one card
    coloured: int  # the most in any one colour
    best_coloured: int
    extras: int
    best_extra: int
    frees: int  # whether an extra allows any colour


@kernel
def sum_up(rules: Rules, faces: Faces, cards: Cards, seat: int, suits: Suits) -> None:
    extras = cards.words[EXTRAS] & rules.allowed_extras[seat]
    coloured = best = 0
    for colour in range(COLOUR_COUNT):
        slots = cards.words[colour >> 1] >> 32 * (colour & 1)
        suits.symbols[colour] = symbols_on(faces.planes[colour], slots)
        suits.best[colour] = most_on_one_card(faces.planes[colour], slots)
        coloured, best = larger(coloured, suits.symbols[colour]), larger(best, suits.best[colour])
    for group in range(WHITE_GROUP, SPECIAL_GROUP + 1):
        slots = extras >> 32 * (group & 1)
        suits.symbols[group] = symbols_on(faces.planes[group], slots)
        suits.best[group] = most_on_one_card(faces.planes[group], slots)
    suits.coloured, suits.best_coloured = coloured, best
    suits.extras = plus(suits.symbols[WHITE_GROUP], suits.symbols[SPECIAL_GROUP])
    suits.best_extra = larger(suits.best[WHITE_GROUP], suits.best[SPECIAL_GROUP])
    suits.frees = extras & faces.freeing != 0


@kernel
def cards_in(symbols: int) -> int:
    return lane(symbols, CARDS_LANE)


@kernel
def by_length(suits: Suits) -> tuple[int, int, int, int]:
    """The colours' symbols, longest first. The highest byte counts cards, so it decides."""
    a, b, c, d = suits.symbols[0], suits.symbols[1], suits.symbols[2], suits.symbols[3]
    a, b, c, d = max(a, b), min(a, b), max(c, d), min(c, d)
    a, b, c, d = max(a, c), max(b, d), min(a, c), min(b, d)
    return a, max(b, c), min(b, c), d


@kernel
def force_of(suits: Suits) -> int:
    """The most of each symbol that a fresh visit could see."""
    return plus(suits.coloured, suits.extras)


@kernel
def symbols_of_colour(suits: Suits, colour: int) -> int:
    return bits.either(colour == ANY_COLOUR, suits.coloured, suits.symbols[colour & 3])


@kernel
def best_of_colour(suits: Suits, colour: int) -> int:
    return bits.either(colour == ANY_COLOUR, suits.best_coloured, suits.best[colour & 3])
