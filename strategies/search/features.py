"""One seat's position between two visits, as the numbers that the evaluation reads."""

import numpy as np
from numpy import float32

from tajsim.simcore.engine import bits
from tajsim.simcore.engine.cards import EXTRAS, group_size, slots_in_group, symbols_in
from tajsim.simcore.engine.jit import Array, Float32, Record, array, kernel, subroutine
from tajsim.simcore.engine.order import starting_seat
from tajsim.simcore.engine.pointers import clear_record, on_stack
from tajsim.simcore.engine.scoring import hand_points, province_tile_points
from tajsim.simcore.engine.state import (
    COLOUR_COUNT,
    COURTIER_COUNT,
    ELEPHANT,
    FIRST_SPECIAL,
    FIRST_WHITE,
    GOOD_COUNT,
    GOOD_TILE,
    MOGUL,
    NOBODY,
    POINTS_TILE,
    WHITE_GROUP,
    Rules,
    Secrets,
    Table,
)
from tajsim.simcore.engine.symbols import ahead_in, count_of, most_of_each
from tajsim.simcore.words import MAX_GROUP_CARDS, MAX_SEATS
from tajsim.strategies.search.roads import Roads, survey_roads

# Courtiers are told apart by what their special card does, so that an edition may swap them.
_POINTS, _ELEPHANT, _SYMBOL, _COLOUR = range(4)


class Symbol(Record):
    in_hand: Float32
    force: Float32
    edge: Float32  # in force, over the strongest rival
    leads: Float32


class Courtier(Record):
    card_held: Float32
    card_at_risk: Float32  # a rival is one token short of it
    card_free: Float32
    short: Float32  # of one token, for a card that is not held
    short_of_own: Float32
    rivals_short: Float32
    symbol: Symbol
    short_and_leads: Float32


class Features(Record):
    later: Array = array(float32, 4)
    next_turn: Array = array(float32, MAX_SEATS)
    last_turn: Array = array(float32, MAX_SEATS)
    lead: Float32
    cards: Array = array(float32, 5)  # mine, the root of that, all rivals', and each neighbour's
    colours: Array = array(float32, COLOUR_COUNT)  # longest first
    whites: Array = array(float32, 3)  # cards, moguls, elephants
    end_points: Float32
    longest: Array = array(float32, 3)  # in that colour: moguls, elephants, kinds of symbol
    mogul: Symbol
    elephant: Symbol
    tile_if_leading: Float32
    prizes_led: Float32
    courtiers: Array = array(Courtier, COURTIER_COUNT)
    tiles: Array = array(float32, 4)  # points: the next three, and the last
    rivals_tiles: Array = array(float32, 2)
    goods: Array = array(float32, 7)
    roads: Roads


FEATURE_COUNT = Features.dtype.itemsize // np.dtype(float32).itemsize


class Holdings(Record):
    """What is worked out once for each seat, since its rivals' features need it too."""

    symbols: Array = array(int, MAX_SEATS)
    force: Array = array(int, MAX_SEATS)  # the most of each symbol that one visit could see
    tiles: Array = array(int, MAX_SEATS, 2)
    promise: Array = array(int, MAX_SEATS)  # goods held times those of their kind to come
    bonus_goods: Array = array(int, GOOD_COUNT)


class Everyone(Record):
    seats: Array = array(Features, MAX_SEATS)


_new_holdings = on_stack(Holdings)


@kernel
def _tile_points(rules: Rules, table: Table, seat: int, ahead: int) -> int:
    visit = table.visit + ahead
    return province_tile_points(rules, table, seat, visit) if visit < rules.visits else 0


@kernel
def _note_hand(rules: Rules, secrets: Secrets, seat: int, held: Holdings, mine: Features) -> None:
    hand = secrets.hands[seat]
    whites = symbols_in(rules, slots_in_group(hand, WHITE_GROUP), FIRST_WHITE)
    specials = symbols_in(rules, bits.shift_down(hand.words[EXTRAS], 32), FIRST_SPECIAL)
    every = force = longest = 0
    for colour in range(COLOUR_COUNT):
        symbols = symbols_in(rules, slots_in_group(hand, colour), MAX_GROUP_CARDS * colour)
        size, rank = group_size(hand, colour), 0
        for other in range(COLOUR_COUNT):
            rank += group_size(hand, other) + (other < colour) > size
        mine.colours[rank] = size
        longest = bits.either(rank == 0, symbols, longest)
        every += symbols
        force = most_of_each(force, symbols)
    held.symbols[seat], held.force[seat] = every + whites, force + whites + specials
    mine.whites[0] = group_size(hand, WHITE_GROUP)
    mine.whites[1], mine.whites[2] = count_of(whites, MOGUL), count_of(whites, ELEPHANT)
    mine.longest[0], mine.longest[1] = count_of(longest, MOGUL), count_of(longest, ELEPHANT)
    mine.longest[2] = bits.count(ahead_in(longest, 0))
    mine.end_points = hand_points(rules, hand)


@kernel
def _note_goods(rules: Rules, table: Table, seat: int, held: Holdings, mine: Features) -> None:
    promise = 0
    for good in range(GOOD_COUNT):
        count, to_come = table.goods[seat, good], rules.goods_to_come[table.visit, good]
        promise += count * to_come
        mine.goods[0] += count
        mine.goods[1] = max(mine.goods[1], count * to_come)
        mine.goods[2] += count * held.bonus_goods[good]
        mine.goods[3] += held.bonus_goods[good]
        mine.goods[4] += min(count, 1) * to_come
    held.promise[seat] = mine.goods[5] = promise
    for ahead in range(2):
        held.tiles[seat, ahead] = mine.tiles[ahead] = _tile_points(rules, table, seat, ahead + 1)
    mine.tiles[2] = _tile_points(rules, table, seat, 3)
    mine.tiles[3] = province_tile_points(rules, table, seat, rules.visits - 1)


@kernel
def _role(rules: Rules, courtier: int) -> int:
    card = FIRST_SPECIAL + courtier
    if rules.card_points[card] + rules.card_draws[card]:
        return _POINTS
    if count_of(rules.symbols[card], ELEPHANT):
        return _ELEPHANT
    return _COLOUR if rules.frees_colour[card] else _SYMBOL


@kernel
def _note_symbol(symbol: int, symbols: int, force: int, theirs: int, mine: Symbol) -> None:
    edge = count_of(force, symbol) - count_of(theirs, symbol)
    mine.in_hand += count_of(symbols, symbol)
    mine.force += count_of(force, symbol)
    mine.edge += edge
    mine.leads += edge > 0


@kernel
def _note_rivalry(rules: Rules, table: Table, seat: int, held: Holdings, mine: Features) -> None:
    theirs, best = 0, -(2**30)
    for step in range(1, rules.players):
        rival = seat + step - rules.players * (seat + step >= rules.players)
        theirs, best = most_of_each(theirs, held.force[rival]), max(best, table.score[rival])
        mine.cards[2] += table.hand_size[rival]
        mine.cards[3] += (step == 1) * table.hand_size[rival]
        mine.cards[4] = table.hand_size[rival]
        mine.goods[6] = max(mine.goods[6], held.promise[rival])
        for ahead in range(2):
            mine.rivals_tiles[ahead] = max(mine.rivals_tiles[ahead], held.tiles[rival, ahead])
    mine.lead = min(max(table.score[seat] - best, -25), 25)
    mine.cards[0], mine.cards[1] = table.hand_size[seat], np.sqrt(table.hand_size[seat])

    symbols, force = held.symbols[seat], held.force[seat]
    leads = ahead_in(force, theirs)
    mine.prizes_led = bits.count(leads)
    _note_symbol(MOGUL, symbols, force, theirs, mine.mogul)
    _note_symbol(ELEPHANT, symbols, force, theirs, mine.elephant)
    mine.tile_if_leading = (leads >> ELEPHANT) * held.tiles[seat, 0]

    for courtier in range(COURTIER_COUNT):
        row, price = mine.courtiers[_role(rules, courtier)], rules.special_tokens[courtier]
        holds, short = table.holder[courtier] == seat, table.tokens[seat, courtier] + 1 == price
        rivals_short = -int(short)
        for other in range(rules.players):
            rivals_short += table.tokens[other, courtier] + 1 == price
        row.card_held += holds
        row.card_at_risk += holds * rivals_short
        row.card_free += table.holder[courtier] == NOBODY
        row.short += short & (not holds)
        row.short_of_own += short & holds
        row.rivals_short += rivals_short
        _note_symbol(courtier, symbols, force, theirs, row.symbol)
        row.short_and_leads += short & (leads >> courtier)


@subroutine
def describe(rules: Rules, table: Table, secrets: Secrets, everyone: Everyone) -> None:
    """Fill in each seat's features. At least one visit is still to come."""
    held, later = _new_holdings(), rules.visits - 1 - table.visit
    clear_record(everyone)
    clear_record(held)
    ahead = 0
    for visit in range(table.visit + 1, rules.visits):
        ahead |= rules.cities_of[table.order[visit]]
    for fortress in range(rules.fortress_count):
        city = rules.fortresses[fortress]
        if ahead >> city & 1 and GOOD_TILE <= table.tiles[city] < POINTS_TILE:
            held.bonus_goods[table.tiles[city] - GOOD_TILE] += 1

    next_starter = starting_seat(rules, table, table.visit + 1)
    last_starter = starting_seat(rules, table, rules.visits - 1)
    for seat in range(rules.players):
        mine = everyone.seats[seat]
        mine.later[0], mine.later[1] = later, 1 / later
        mine.later[2], mine.later[3] = later == 1, later == 2
        mine.next_turn[seat - next_starter + rules.players * (seat < next_starter)] = 1
        mine.last_turn[seat - last_starter + rules.players * (seat < last_starter)] = 1
        _note_hand(rules, secrets, seat, held, mine)
        _note_goods(rules, table, seat, held, mine)
        survey_roads(rules, table, seat, ahead, mine.roads)
    for seat in range(rules.players):
        _note_rivalry(rules, table, seat, held, everyone.seats[seat])
