"""Sets of cards, as bits.

Each face has one slot for each of its copies, and a card's number is its face's first slot. A set
with k copies of a face fills that face's first k slots, so nothing can tell two copies apart.
Words 0 and 1 hold the coloured cards. Word 2 holds the extras: the white and special cards.
"""

from tajsim.simcore.engine import bits
from tajsim.simcore.engine.jit import kernel
from tajsim.simcore.engine.state import ANY_COLOUR, COLOUR_COUNT, Cards, Rules

EXTRAS = 2
WHOLE_GROUP = 2**32 - 1


@kernel
def add_card(rules: Rules, cards: Cards, card: int) -> None:
    cards.words[card >> 6] |= bits.only_first(rules.slots_of[card] & ~cards.words[card >> 6])


@kernel
def remove_card(rules: Rules, cards: Cards, card: int) -> None:
    """Take out one copy, if there is one."""
    held = rules.slots_of[card] & cards.words[card >> 6]
    cards.words[card >> 6] ^= held & ~bits.shift_down(held, 1)


@kernel
def holds(cards: Cards, card: int) -> bool:
    return (cards.words[card >> 6] >> (card & 63)) & 1 != 0


@kernel
def copies_held(rules: Rules, cards: Cards, card: int) -> int:
    return bits.count(rules.slots_of[card] & cards.words[card >> 6])


@kernel
def group_of(card: int) -> int:
    return card >> 5


@kernel
def slots_in_group(cards: Cards, group: int) -> int:
    """The filled slots of one group, counted from that group's first."""
    return (cards.words[group >> 1] >> (32 * (group & 1))) & WHOLE_GROUP


@kernel
def group_size(cards: Cards, group: int) -> int:
    return bits.count(slots_in_group(cards, group))


@kernel
def longest_colour(cards: Cards) -> int:
    """The number of cards in the longest colour."""
    longest = 0
    for colour in range(COLOUR_COUNT):
        longest = max(longest, group_size(cards, colour))
    return longest


@kernel
def coloured_slots(cards: Cards, word: int, colour: int) -> int:
    """The slots of word 0 or 1 that have this colour, which may be ANY_COLOUR."""
    one_colour = bits.either(colour >> 1 == word, WHOLE_GROUP << (32 * (colour & 1)), 0)
    return cards.words[word] & bits.either(colour == ANY_COLOUR, -1, one_colour)


@kernel
def symbols_in(rules: Rules, slots: int, first_slot: int) -> int:
    """All the symbols on these slots of a word or a group."""
    total = 0
    while slots:
        total += rules.symbols[first_slot + bits.first(slots)]
        slots = bits.without_first(slots)
    return total


@kernel
def coloured_symbols(rules: Rules, low: int, high: int) -> int:
    """All the symbols on these slots of words 0 and 1."""
    total = 0
    while low | high:
        total += rules.symbols[bits.first_of_pair(low, high)]
        low, high = bits.pair_without_first(low, high)
    return total
