"""How many symbols a hand can still put on the table."""

from tajsim.simcore.engine import bits
from tajsim.simcore.engine.cards import EXTRAS, coloured_slots
from tajsim.simcore.engine.jit import kernel, subroutine
from tajsim.simcore.engine.legal import legal_extras, required_colour
from tajsim.simcore.engine.state import FIRST_WHITE, NO_EXTRA, Cards, Rules, Table
from tajsim.simcore.engine.symbols import count_of, most_of_each


@subroutine
def most_on_one_card(rules: Rules, table: Table, hand: Cards, extra: int) -> int:
    """For each symbol, the most that one legal play with this extra card adds."""
    colour, most, any_card = required_colour(rules, table, extra), 0, False
    for word in range(EXTRAS):
        cards = coloured_slots(hand, word, colour) & rules.faces.words[word]
        while cards:
            most = most_of_each(most, rules.symbols[64 * word + bits.first(cards)])
            cards, any_card = bits.without_first(cards), True
    return most + rules.symbols[extra] if any_card else 0


@kernel
def most_in_one_play(rules: Rules, table: Table, hand: Cards) -> int:
    extras, most = legal_extras(rules, table, hand) & rules.faces.words[EXTRAS], 0
    while extras:
        extra = FIRST_WHITE + bits.first(extras)
        most = most_of_each(most, most_on_one_card(rules, table, hand, extra))
        extras = bits.without_first(extras)
    return most


@kernel
def _cards_showing(rules: Rules, slots: int, first_slot: int, symbol: int) -> tuple[int, int, int]:
    """How many of these cards show the symbol at least once, twice and three times."""
    once = twice = thrice = 0
    while slots:
        count = count_of(rules.symbols[first_slot + bits.first(slots)], symbol)
        once, twice, thrice = once + (count > 0), twice + (count > 1), thrice + (count > 2)
        slots = bits.without_first(slots)
    return once, twice, thrice


@kernel
def _on_best(showing: tuple[int, int, int], cards: int) -> int:
    return min(cards, showing[0]) + min(cards, showing[1]) + min(cards, showing[2])


@subroutine
def most_in_colour(
    rules: Rules, colour: int, slots: int, extras: int, symbol: int, cards: int
) -> int:
    """The most of a symbol on this many cards of one colour's slots and of the extras.

    Each extra card needs a coloured one to carry it.
    """
    coloured = _cards_showing(rules, slots, 32 * colour, symbol)
    carried = _cards_showing(rules, extras & ~(1 << NO_EXTRA - FIRST_WHITE), FIRST_WHITE, symbol)
    most = 0
    for plays in range(1, min(bits.count(slots), cards) + 1):
        most = max(most, _on_best(coloured, plays) + _on_best(carried, min(plays, cards - plays)))
    return most
