"""Counting cards: what each rival who is still in may play next, and how likely that is."""

from numpy import float32

from tajsim.simcore.engine import bits
from tajsim.simcore.engine.cards import coloured_slots, slots_in_group, symbols_in
from tajsim.simcore.engine.jit import Array, Record, array, kernel
from tajsim.simcore.engine.legal import prizes_open_to
from tajsim.simcore.engine.sampling import unknown_count
from tajsim.simcore.engine.scoring import province_tile_points
from tajsim.simcore.engine.state import (
    ANY_COLOUR,
    ELEPHANT,
    FIRST_SPECIAL,
    FIRST_WHITE,
    SPECIAL_GROUP,
    WHITE_GROUP,
    Rules,
    Table,
)
from tajsim.simcore.engine.symbols import ahead_in, most_of_each
from tajsim.simcore.words import MAX_SEATS
from tajsim.strategies.expert.meanings import Weights
from tajsim.strategies.expert.six import LANES, counted, larger, read, smaller, write
from tajsim.strategies.expert.worth import best_rival_score, by_kind


class Rival(Record):
    played: Array = array(float32, LANES)
    # The chances, for each symbol, that the rival's next play has at least one, and two.
    adds_one: Array = array(float32, LANES)
    adds_two: Array = array(float32, LANES)
    spoiling: Array = array(float32, LANES)  # the worth of taking each lead from the rival
    # The chance of playing on, by prizes in hand (0, 1, more) and whether the tile is one.
    stays: Array = array(float, 3, 2)
    shown: int
    leads: int  # the prizes in which the rival beats all the other rivals


class Rivals(Record):
    count: int
    fresh: int  # how many have not played yet
    denial: float  # the worth of keeping the province tile from them
    force: Array = array(float32, LANES)  # the most of each symbol that any may come to show
    each: Array = array(Rival, MAX_SEATS)


@kernel
def _chance(value: float) -> float:
    return min(max(value, 0.0), 1.0)


@kernel
def _note_staying(w: Weights, rival: Rival, fresh: bool, playable: float) -> None:
    able = 1 - 1 / (1 + abs(w.rival_stuck) * playable)
    for tile in range(2):
        quits = w.rival_passes if fresh else w.rival_quits
        rival.stays[0, tile] = able * _chance(1 - quits)
        rival.stays[1, tile] = able * _chance(1 - w.rival_content - tile * w.rival_has_tile)
        rival.stays[2, tile] = able * _chance(1 - w.rival_sated - tile * w.rival_has_tile)


@kernel
def size_up(rules: Rules, table: Table, w: Weights, rivals: Rivals) -> None:
    hidden = table.deck_count
    for seat in range(rules.players):
        hidden += unknown_count(table, seat)
    on_unknown_card = counted(table.hidden_symbols) / max(hidden, 1)
    leading_score = best_rival_score(rules, table)
    rivals.count = rivals.fresh = 0
    rivals.denial = 0.0
    write(rivals.force, counted(0))

    others = table.staying & ~(1 << table.seat)
    while others:
        seat = bits.first(others)
        others = bits.without_first(others)
        rival, known, colour = rivals.each[rivals.count], table.known[seat], table.colour[seat]
        fresh = colour == ANY_COLOUR
        rivals.count += 1
        rivals.fresh += fresh

        low, high = coloured_slots(known, 0, colour), coloured_slots(known, 1, colour)
        unknown = unknown_count(table, seat) * abs(w.unknown_fresh if fresh else w.unknown_bound)
        playable = bits.count(low) + bits.count(high) + unknown
        whites = counted(symbols_in(rules, slots_in_group(known, WHITE_GROUP), FIRST_WHITE))
        specials = counted(symbols_in(rules, slots_in_group(known, SPECIAL_GROUP), FIRST_SPECIAL))
        in_hand = counted(symbols_in(rules, low, 0) + symbols_in(rules, high, 64))
        in_hand += on_unknown_card * unknown
        extras = whites * abs(w.rival_extras) + specials * abs(w.rival_specials)

        played = counted(table.shown[seat])
        tile = province_tile_points(rules, table, seat, table.visit)
        if fresh:
            ready = by_kind(
                w.fresh_courtier, w.fresh_mogul, w.fresh_elephant + w.rival_greed * tile
            )
        else:
            ready = by_kind(
                w.bound_courtier, w.bound_mogul, w.bound_elephant + w.rival_greed * tile
            )
        urge = larger(ready + (played > 0) * w.rival_defends, 0) * (in_hand + extras)
        adds_one = urge / (urge + (1 + abs(w.rival_choice) * playable))
        doubles = by_kind(w.double_symbol, w.double_symbol, w.double_elephant)
        doubles += (extras > 0) * w.double_extras
        write(rival.played, played)
        write(rival.adds_one, adds_one)
        write(rival.adds_two, adds_one * smaller(larger(doubles, 0), 1))
        muster = (in_hand + whites + specials) * (w.muster_fresh if fresh else w.muster_bound)
        write(rivals.force, larger(read(rivals.force), played + muster * min(playable, 1.0)))
        _note_staying(w, rival, fresh, playable)

        third_parties = 0
        for other in range(MAX_SEATS):
            is_third = (other != seat) & (other != table.seat)
            third_parties = most_of_each(
                third_parties, bits.either(is_third, table.shown[other], 0)
            )
        rival.shown = table.shown[seat]
        rival.leads = ahead_in(rival.shown, third_parties) & prizes_open_to(rules, table, seat)
        is_leader = table.score[seat] == leading_score
        spoiling = by_kind(w.spoil, w.spoil, w.spoil_elephant * tile)
        write(rival.spoiling, spoiling * (1 + w.spoil_leader * is_leader))
        is_keen = fresh | (rival.leads >> ELEPHANT != 0)
        denial = is_keen * tile * (w.goods_denial + w.leader_denial * is_leader)
        rivals.denial = max(rivals.denial, denial)
