"""Facts about the fight for this visit's prizes. "I" am the seat that decides."""

from tajsim.simcore.engine import bits, tally
from tajsim.simcore.engine.cards import EXTRAS, group_of, slots_in_group
from tajsim.simcore.engine.jit import kernel
from tajsim.simcore.engine.legal import (
    most_shown_by_rivals,
    prizes_in_hand,
    prizes_open_to,
)
from tajsim.simcore.engine.state import (
    ANY_COLOUR,
    COLOUR_COUNT,
    MAX_DECK,
    NO_EXTRA,
    SPECIAL_GROUP,
    Cards,
    Rules,
    Table,
)
from tajsim.simcore.engine.symbols import ahead_in, count_of
from tajsim.simcore.engine.turn import colours_of, symbols_played
from tajsim.simcore.facts.kinds import Group, Symbol
from tajsim.simcore.facts.reach import most_in_colour, most_in_one_play, most_on_one_card


@kernel
def _rivals(table: Table) -> int:
    return table.staying & ~(1 << table.seat)


@kernel
def cards_played(table: Table) -> int:
    """How many cards I have played in this visit, white and special ones included."""
    return tally.cards_played(table, table.seat)


@kernel
def played(table: Table, group: Group) -> int:
    """How many cards of this colour, or `white` or `special` ones, I have played in this visit."""
    count = bits.count(table.specials_played[table.seat]) * (group == SPECIAL_GROUP)
    for position in range(table.played_count[table.seat]):
        count += group_of(table.played[table.seat, position]) == group
    return count


@kernel
def colours_played(table: Table) -> int:
    """How many colours I have had in this visit. Only a house rule allows more than 1."""
    return bits.count(colours_of(table, table.seat))


@kernel
def rivals_in_colour(rules: Rules, table: Table) -> int:
    """How many rivals who are still in have my colour."""
    count, mine = 0, colours_of(table, table.seat)
    for rival in range(rules.players):
        count += _rivals(table) >> rival & (colours_of(table, rival) & mine != 0)
    return count


@kernel
def withdrawal_order(table: Table) -> int:
    """1 if I was the first to withdraw from this visit, and so on; 0 until I do."""
    return table.place[table.seat]


@kernel
def rivals_in(table: Table) -> int:
    """How many rivals have not withdrawn from this visit."""
    return bits.count(_rivals(table))


@kernel
def rivals_to_come(rules: Rules, table: Table) -> int:
    """How many rivals have not had a turn in this visit."""
    waiting = 0
    for rival in range(rules.players):
        waiting += _rivals(table) >> rival & (table.plays[rival] == 0)
    return waiting


@kernel
def alone(table: Table) -> bool:
    """Every rival has withdrawn."""
    return _rivals(table) == 0


@kernel
def open_prizes(rules: Rules, table: Table) -> int:
    """How many prizes I could still win in this visit."""
    return bits.count(prizes_open_to(rules, table, table.seat))


@kernel
def is_open(rules: Rules, table: Table, symbol: Symbol) -> bool:
    """I could still win this prize: nobody has taken it."""
    return prizes_open_to(rules, table, table.seat) >> symbol & 1 != 0


@kernel
def shown(table: Table, symbol: Symbol) -> int:
    """How many of this symbol I have on the table."""
    return count_of(table.shown[table.seat], symbol)


@kernel
def rival_shown(table: Table, symbol: Symbol) -> int:
    """The most of this symbol that a rival has on the table."""
    return count_of(most_shown_by_rivals(table, table.seat), symbol)


@kernel
def bid(rules: Rules, table: Table, symbol: Symbol) -> int:
    """How many of this symbol I have played in this visit, even if I have since withdrawn."""
    return count_of(symbols_played(rules, table, table.seat), symbol)


@kernel
def rival_bid(rules: Rules, table: Table, symbol: Symbol) -> int:
    """The greatest `bid` of a rival, withdrawn or not."""
    most = 0
    for rival in range(rules.players):
        if rival != table.seat:
            most = max(most, count_of(symbols_played(rules, table, rival), symbol))
    return most


@kernel
def lead(table: Table, symbol: Symbol) -> int:
    """`shown` less `rival_shown`: below 0 when I am behind."""
    return shown(table, symbol) - rival_shown(table, symbol)


@kernel
def leading(rules: Rules, table: Table, symbol: Symbol) -> bool:
    """Withdrawing now would win me this prize."""
    return prizes_in_hand(rules, table, table.seat) >> symbol & 1 != 0


@kernel
def prizes_led(rules: Rules, table: Table) -> int:
    """How many prizes withdrawing now would win me."""
    return bits.count(prizes_in_hand(rules, table, table.seat))


@kernel
def won(table: Table, symbol: Symbol) -> bool:
    """I have withdrawn from this visit, and won this prize."""
    return table.won[table.seat] >> symbol & 1 != 0


@kernel
def prizes_won(table: Table) -> int:
    """How many prizes I won on withdrawing from this visit; 0 until then."""
    return bits.count(table.won[table.seat])


@kernel
def _gained_by(rules: Rules, table: Table, symbols: int) -> int:
    mine, rivals = table.shown[table.seat], most_shown_by_rivals(table, table.seat)
    gained = ahead_in(mine + symbols, rivals) & ~ahead_in(mine, rivals)
    return gained & prizes_open_to(rules, table, table.seat)


@kernel
def can_take(rules: Rules, table: Table, hand: Cards, symbol: Symbol) -> bool:
    """I do not lead for this prize, but one play would put me ahead."""
    return _gained_by(rules, table, most_in_one_play(rules, table, hand)) >> symbol & 1 != 0


@kernel
def _free(rules: Rules, table: Table, hand: Cards) -> int:
    if rivals_to_come(rules, table):
        return 0
    contested = ahead_in(most_shown_by_rivals(table, table.seat), 0)
    return _gained_by(rules, table, most_on_one_card(rules, table, hand, NO_EXTRA)) & ~contested


@kernel
def is_free(rules: Rules, table: Table, hand: Cards, symbol: Symbol) -> bool:
    """One coloured card would put me ahead for this prize: every rival has had a turn, and none
    who is still in has shown its symbol."""
    return _free(rules, table, hand) >> symbol & 1 != 0


@kernel
def free_prizes(rules: Rules, table: Table, hand: Cards) -> int:
    """How many prizes are free, as `is_free` means it."""
    return bits.count(_free(rules, table, hand))


@kernel
def prize_is_free(rules: Rules, table: Table, hand: Cards) -> bool:
    """At least one prize is free."""
    return _free(rules, table, hand) != 0


@kernel
def _reach(rules: Rules, table: Table, seat: int, cards: Cards, symbol: int) -> int:
    extras, most = cards.words[EXTRAS] & rules.allowed_extras[seat], 0
    for colour in range(COLOUR_COUNT):
        if table.colour[seat] == ANY_COLOUR or table.colour[seat] == colour:
            slots = slots_in_group(cards, colour)
            most = max(most, most_in_colour(rules, colour, slots, extras, symbol, MAX_DECK))
    return count_of(table.shown[seat], symbol) + most


@kernel
def reach(rules: Rules, table: Table, hand: Cards, symbol: Symbol) -> int:
    """The most of this symbol that I could have on the table, by playing out one colour."""
    return _reach(rules, table, table.seat, hand, symbol)


@kernel
def rival_reach(rules: Rules, table: Table, symbol: Symbol) -> int:
    """The greatest `reach` of a rival still in, counting only the cards known to be theirs."""
    most = 0
    for rival in range(rules.players):
        if _rivals(table) >> rival & 1:
            most = max(most, _reach(rules, table, rival, table.known[rival], symbol))
    return most


@kernel
def rival_hand(rules: Rules, table: Table) -> int:
    """The largest `hand_size` of a rival who is still in."""
    most = 0
    for rival in range(rules.players):
        most = max(most, (_rivals(table) >> rival & 1) * table.hand_size[rival])
    return most
