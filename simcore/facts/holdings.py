"""Facts about my hand, the display and the deck. "I" am the seat that decides."""

from tajsim.simcore.engine import cards as card_sets, scoring
from tajsim.simcore.engine.jit import kernel
from tajsim.simcore.engine.state import ANY_COLOUR, COURTIER_COUNT, Cards, Rules, Table
from tajsim.simcore.engine.symbols import count_of
from tajsim.simcore.facts.kinds import Group, Special, Symbol


@kernel
def hand_size(table: Table) -> int:
    """How many coloured and white cards I hold."""
    return table.hand_size[table.seat]


@kernel
def cards(hand: Cards, group: Group) -> int:
    """How many cards of this colour I hold; `white` and `special` count as colours here."""
    return card_sets.group_size(hand, group)


@kernel
def longest_colour(hand: Cards) -> int:
    """How many cards my longest colour has."""
    return card_sets.longest_colour(hand)


@kernel
def cards_in_colour(table: Table, hand: Cards) -> int:
    """How many cards I hold of the colour that I am playing; until then, of my longest."""
    colour = table.colour[table.seat]
    return longest_colour(hand) if colour == ANY_COLOUR else cards(hand, colour)


@kernel
def in_hand(rules: Rules, hand: Cards, symbol: Symbol) -> int:
    """How many of this symbol all my cards show."""
    symbols = 0
    for word in range(3):
        symbols += card_sets.symbols_in(rules, hand.words[word], 64 * word)
    return count_of(symbols, symbol)


@kernel
def holds_special(table: Table, courtier: Special) -> bool:
    """This special card is mine. Name it, or the courtier that wins it."""
    return courtier < COURTIER_COUNT and table.holder[courtier] == table.seat


@kernel
def hand_points(rules: Rules, hand: Cards) -> int:
    """What my hand would score if the game ended now."""
    return scoring.hand_points(rules, hand)


@kernel
def display_size(table: Table) -> int:
    """How many cards are left in the display."""
    return table.display_count


@kernel
def on_display(table: Table, group: Group) -> int:
    """How many cards of this colour, or white ones, the display has."""
    count = 0
    for position in range(table.display_count):
        count += card_sets.group_of(table.display[position]) == group
    return count


@kernel
def display_symbols(rules: Rules, table: Table, symbol: Symbol) -> int:
    """How many of this symbol the display shows."""
    symbols = 0
    for position in range(table.display_count):
        symbols += rules.symbols[table.display[position]]
    return count_of(symbols, symbol)


@kernel
def drafts_left(table: Table) -> int:
    """How many cards I have yet to take from the display, while I am drafting."""
    return table.to_draft


@kernel
def deck_size(table: Table) -> int:
    """How many cards the deck has."""
    return table.deck_count
