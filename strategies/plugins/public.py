"""A view's accessors for the cards and the seats."""

from tajsim.simcore.engine import bits, sampling
from tajsim.simcore.engine.cards import EXTRAS, add_card, group_of
from tajsim.simcore.engine.chance import random_bits, scramble
from tajsim.simcore.engine.counters import known_counter
from tajsim.simcore.engine.jit import kernel
from tajsim.simcore.engine.pointers import clear_record, on_stack
from tajsim.simcore.engine.state import (
    FIRST_SPECIAL,
    FIRST_WHITE,
    MAX_DECK,
    NO_EXTRA,
    Cards,
    Mind,
    Rules,
    Secrets,
    Stream,
    Table,
)
from tajsim.simcore.engine.symbols import count_of
from tajsim.simcore.facts.kinds import (
    Card,
    CounterNumber,
    Courtier,
    Good,
    Group,
    Sample,
    Seat,
    Source,
    Symbol,
)
from tajsim.strategies.plugins.sequences import (
    CardList,
    Display,
    Seats,
    Symbols,
    words_of,
)

_new_cards, _new_secrets, _new_stream = on_stack(Cards), on_stack(Secrets), on_stack(Stream)


@kernel
def hand(hand: Cards) -> CardList:
    """My cards, special ones included."""
    return words_of(hand)


@kernel
def display(table: Table) -> Display:
    """The cards of the display."""
    return table.display_count


@kernel
def discards(rules: Rules, table: Table) -> CardList:
    """The discarded cards."""
    cards = _new_cards()
    clear_record(cards)
    for card in range(MAX_DECK):
        for _ in range(table.discards[card]):
            add_card(rules, cards, card)
    return words_of(cards)


@kernel
def unseen(rules: Rules, table: Table, hand: Cards) -> CardList:
    """The cards that I cannot place: they are in the deck, or unknown in a rival's hand."""
    cards = _new_cards()
    clear_record(cards)
    for card in range(MAX_DECK):
        if rules.copies[card]:
            for _ in range(sampling.unseen_copies(rules, table, hand, table.seat, card)):
                add_card(rules, cards, card)
    return words_of(cards)


@kernel
def imagine(mind: Mind) -> Sample:
    """A random deal of the unseen cards that agrees with all I know, for `imagined_hand`."""
    return bits.shift_down(random_bits(mind.stream), 24)


@kernel
def imagined_hand(rules: Rules, table: Table, hand: Cards, sample: Sample, seat: Seat) -> CardList:
    """A seat's cards in that deal."""
    secrets, stream = _new_secrets(), _new_stream()
    stream.state = scramble(sample)
    sampling.imagine(rules, table, hand, table.seat, stream, secrets)
    return words_of(secrets.hands[seat])


@kernel
def colour_of(card: Card) -> Group:
    """One of COLOURS, WHITE or SPECIAL; NOTHING for NO_EXTRA."""
    return -1 if card == NO_EXTRA else group_of(card)


@kernel
def symbols_on(rules: Rules, card: Card, symbol: Symbol) -> int:
    """How many of this symbol the card shows."""
    return count_of(rules.symbols[card], symbol)


@kernel
def points_on(rules: Rules, card: Card) -> int:
    """What playing this special card scores at once."""
    return rules.card_points[card]


@kernel
def special_card(rules: Rules, courtier: Courtier) -> Card:
    """The special card that this courtier's tokens buy, or NOTHING."""
    return FIRST_SPECIAL + courtier if rules.special_tokens[courtier] else -1


@kernel
def holder_of(table: Table, courtier: Courtier) -> Seat:
    """The seat that holds that card, or NOTHING."""
    return table.holder[courtier]


@kernel
def rivals(rules: Rules, table: Table) -> Seats:
    """The other seats."""
    return (1 << rules.players) - 1 & ~(1 << table.seat)


@kernel
def starter(table: Table) -> Seat:
    """The seat that started this visit."""
    return table.starter


@kernel
def is_in(table: Table, seat: Seat) -> bool:
    """The seat has not withdrawn from this visit."""
    return table.staying >> seat & 1 != 0


@kernel
def score_of(table: Table, seat: Seat) -> int:
    """A seat's points so far."""
    return table.score[seat]


@kernel
def points_of(table: Table, seat: Seat, source: Source) -> int:
    """Those of them that are FROM_GOODS, FROM_CONNECTIONS and so on."""
    return table.points[seat, source]


@kernel
def hand_size_of(table: Table, seat: Seat) -> int:
    """How many coloured and white cards a seat holds."""
    return table.hand_size[seat]


@kernel
def known_cards_of(table: Table, seat: Seat) -> CardList:
    """The cards that everyone knows a seat to hold."""
    return words_of(table.known[seat])


@kernel
def played_by(rules: Rules, table: Table, seat: Seat) -> CardList:
    """The cards that a seat has played in this visit."""
    cards = _new_cards()
    clear_record(cards)
    for position in range(table.played_count[seat]):
        add_card(rules, cards, table.played[seat, position])
    cards.words[EXTRAS] |= table.specials_played[seat] << (FIRST_SPECIAL - FIRST_WHITE)
    return words_of(cards)


@kernel
def colour_played_by(table: Table, seat: Seat) -> Group:
    """A seat's colour in this visit, or NOTHING."""
    return table.colour[seat]


@kernel
def shown_by(table: Table, seat: Seat, symbol: Symbol) -> int:
    """How many of a symbol a seat has on the table."""
    return count_of(table.shown[seat], symbol)


@kernel
def won_by(table: Table, seat: Seat) -> Symbols:
    """The prizes that a seat has won in this visit."""
    return table.won[seat]


@kernel
def counter_of(rules: Rules, table: Table, hand: Cards, seat: Seat, counter: CounterNumber) -> int:
    """A seat's counter or the table's, by its place in the edition; 0 if I may not know it. A dealt
    name is its place among that counter's names, from 1."""
    return known_counter(rules, table, hand, seat, counter)


@kernel
def goods_of(table: Table, seat: Seat, good: Good) -> int:
    """How many of a good a seat holds."""
    return table.goods[seat, good]


@kernel
def tokens_of(table: Table, seat: Seat, courtier: Courtier) -> int:
    """How many of a courtier's tokens a seat holds."""
    return table.tokens[seat, courtier]
