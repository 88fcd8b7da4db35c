"""Moves, and which of them are legal.

A move is one integer: WITHDRAW or `play_of(card, extra)` on a turn, a city when building, a
position in the display when drafting, and an option's number when choosing.
"""

from numpy import int32

from tajsim.simcore.engine import bits
from tajsim.simcore.engine.cards import EXTRAS, coloured_slots, group_of, holds
from tajsim.simcore.engine.house import ABOUT_PLAY, house_rules_forbid
from tajsim.simcore.engine.jit import Array, Record, array, kernel, subroutine
from tajsim.simcore.engine.state import (
    ANY_COLOUR,
    BUILD,
    DRAFT,
    FIRST_WHITE,
    MOGUL,
    NO_EXTRA,
    TURN,
    Cards,
    Rules,
    Table,
)
from tajsim.simcore.engine.symbols import marked, marks_where_ahead, most_of_each
from tajsim.simcore.words import MAX_CITIES, MAX_SEATS

WITHDRAW = -1
EXTRA_SHIFT = 8
NO_EXTRA_SLOT = 1 << (NO_EXTRA - FIRST_WHITE)
MAX_MOVES = FIRST_WHITE * (NO_EXTRA - FIRST_WHITE + 1) + 1


class Moves(Record):
    count: int
    moves: Array = array(int32, MAX_MOVES)


@kernel
def play_of(card: int, extra: int) -> int:
    return card | extra << EXTRA_SHIFT


@kernel
def card_of(play: int) -> int:
    return play & (2**EXTRA_SHIFT - 1)


@kernel
def extra_of(play: int) -> int:
    return play >> EXTRA_SHIFT


@kernel
def legal_extras(rules: Rules, table: Table, hand: Cards) -> int:
    """The slots, counted from FIRST_WHITE, of what may go with a coloured card. NO_EXTRA is one."""
    return hand.words[EXTRAS] & rules.allowed_extras[table.seat] | NO_EXTRA_SLOT


@kernel
def required_colour(rules: Rules, table: Table, extra: int) -> int:
    """House rules may narrow it: see `is_forbidden`."""
    is_free = rules.frees_colour[extra] | table.open_colours != 0
    return bits.either(is_free, ANY_COLOUR, table.colour[table.seat])


@kernel
def is_forbidden(rules: Rules, table: Table, hand: Cards, move: int) -> bool:
    """Whether house rules forbid a turn's move that is otherwise legal."""
    if bits.rarely(rules.restricts_turns) and move != WITHDRAW and move != table.allowed_play:
        may_forbid = rules.house_requests >> ABOUT_PLAY | table.open_colours != 0
        return may_forbid and house_rules_forbid(rules, table, hand, move)
    return False


@subroutine
def _unforbidden(rules: Rules, table: Table, hand: Cards, extra: int, word: int, slots: int) -> int:
    faces = slots & rules.faces.words[word]
    while faces:
        card = 64 * word + bits.first(faces)
        faces = bits.without_first(faces)
        if is_forbidden(rules, table, hand, play_of(card, extra)):
            slots &= ~rules.slots_of[card]
    return slots


@kernel
def playable_slots(rules: Rules, table: Table, hand: Cards, extra: int, word: int) -> int:
    """The coloured cards of word 0 or 1 that may be played with this extra."""
    slots = coloured_slots(hand, word, required_colour(rules, table, extra))
    if bits.rarely(rules.restricts_turns):
        return _unforbidden(rules, table, hand, extra, word, slots)
    return slots


@kernel
def may_withdraw(rules: Rules, table: Table, hand: Cards) -> bool:
    """A ban on passing yields when there is no coloured card to play."""
    seat = table.seat
    if rules.may_pass[seat]:
        return True
    if rules.restricts_turns:
        return table.must_play == 0
    return table.plays[seat] > 0 or hand.words[0] | hand.words[1] == 0


@kernel
def _shown_by_rival(table: Table, seat: int, number: int) -> int:
    """Rivals are numbered from 0 in order of seat. An empty seat shows nothing."""
    return table.shown[number + (number >= seat)]


@kernel
def most_shown_by_rivals(table: Table, seat: int) -> int:
    most = _shown_by_rival(table, seat, 0)
    for number in range(1, MAX_SEATS - 1):
        most = most_of_each(most, _shown_by_rival(table, seat, number))
    return most


@kernel
def prizes_open_to(rules: Rules, table: Table, seat: int) -> int:
    return table.open_prizes & rules.allowed_prizes[seat]


@kernel
def prizes_in_hand(rules: Rules, table: Table, seat: int) -> int:
    """The open prizes whose symbol the seat has played more often than every rival still in."""
    ahead = -1
    for number in range(MAX_SEATS - 1):
        ahead &= marks_where_ahead(table.shown[seat], _shown_by_rival(table, seat, number))
    return marked(ahead) & prizes_open_to(rules, table, seat) ^ table.prize_exceptions[seat]


@kernel
def prize_to_build(rules: Rules, table: Table) -> int:
    if rules.crown_first and table.to_build >> MOGUL:
        return MOGUL
    return bits.first(table.to_build)


@kernel
def legal_cities(rules: Rules, table: Table) -> int:
    """The crown palace may share a city. A courtier's may share one only with the crown's."""
    taken = bits.either(prize_to_build(rules, table) == MOGUL, 0, table.occupied)
    return rules.cities_of[table.province] & ~taken ^ table.exceptions


@kernel
def legal_drafts(table: Table) -> int:
    """A set of positions in the display."""
    return (1 << table.display_count) - 1 ^ table.exceptions


@kernel
def _is_usual_turn(rules: Rules, table: Table, hand: Cards, move: int) -> bool:
    if move == WITHDRAW:
        return may_withdraw(rules, table, hand)
    card, extra = card_of(move), extra_of(move)
    if card >= FIRST_WHITE or extra < FIRST_WHITE or extra > NO_EXTRA:
        return False
    colour = required_colour(rules, table, extra)
    return (
        ((rules.card_at[card] == card) & (rules.card_at[extra] == extra))
        & holds(hand, card)
        & (legal_extras(rules, table, hand) >> (extra - FIRST_WHITE) & 1 != 0)
        & ((colour == ANY_COLOUR) | (colour == group_of(card)))
    )


@kernel
def is_legal_plainly(rules: Rules, table: Table, hand: Cards, move: int) -> bool:
    """In a game without house rules."""
    if table.phase == TURN:
        return _is_usual_turn(rules, table, hand, move)
    if table.phase == BUILD:
        return 0 <= move < MAX_CITIES and legal_cities(rules, table) >> move & 1 != 0
    return 0 <= move < table.display_count


@kernel
def is_legal(rules: Rules, table: Table, hand: Cards, move: int) -> bool:
    if table.phase >= DRAFT:
        options = legal_drafts(table) if table.phase == DRAFT else table.options
        return 0 <= move < 64 and options >> move & 1 != 0
    if not is_legal_plainly(rules, table, hand, move):
        return False
    return table.phase == BUILD or not is_forbidden(rules, table, hand, move)


@kernel
def add_move(found: Moves, move: int) -> None:
    found.moves[found.count] = move
    found.count += 1


@subroutine
def list_plays(rules: Rules, table: Table, hand: Cards, found: Moves) -> None:
    """Add every legal play, once for each pair of faces."""
    extras = legal_extras(rules, table, hand) & rules.faces.words[EXTRAS]
    while extras:
        extra = FIRST_WHITE + bits.first(extras)
        extras = bits.without_first(extras)
        for word in range(EXTRAS):
            cards = playable_slots(rules, table, hand, extra, word) & rules.faces.words[word]
            while cards:
                add_move(found, play_of(64 * word + bits.first(cards), extra))
                cards = bits.without_first(cards)


@subroutine
def list_moves(rules: Rules, table: Table, hand: Cards, found: Moves) -> None:
    """Every legal move, once for each that differs from the others."""
    found.count = 0
    if table.phase == TURN:
        if may_withdraw(rules, table, hand):
            add_move(found, WITHDRAW)
        list_plays(rules, table, hand, found)
    elif table.phase != DRAFT:
        options = legal_cities(rules, table) if table.phase == BUILD else table.options
        while options:
            add_move(found, bits.first(options))
            options = bits.without_first(options)
    else:
        for position in range(table.display_count):
            earlier = 0
            while table.display[earlier] != table.display[position]:
                earlier += 1
            if earlier == position and legal_drafts(table) >> position & 1:
                add_move(found, position)
