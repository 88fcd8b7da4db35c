"""Counting cards: what each rival who is still in may play next, and how likely that is."""

from numpy import float32

from tajsim.simcore.engine import bits
from tajsim.simcore.engine.cards import EXTRAS, WHOLE_GROUP, coloured_slots, coloured_symbols
from tajsim.simcore.engine.jit import Array, Record, array, kernel
from tajsim.simcore.engine.legal import prizes_open_to
from tajsim.simcore.engine.sampling import unknown_count
from tajsim.simcore.engine.state import ANY_COLOUR, ELEPHANT, FIRST_WHITE, Rules, Table
from tajsim.simcore.words import MAX_SEATS
from tajsim.strategies.expert.meanings import Weights
from tajsim.strategies.expert.notes import Notes
from tajsim.strategies.expert.six import (
    LANES,
    Six,
    counted,
    flagged,
    larger,
    read,
    six_of,
    smaller,
    where,
    write,
)
from tajsim.strategies.expert.worth import by_kind


class Rival(Record):
    played: Array = array(float32, LANES)
    # For a lead of 0, 1, 2 or more in a symbol: the chance that the rival's next play spoils it.
    spoils: Array = array(float32, 4, LANES)
    # The chance of playing on, with 0, 1 or more prizes in hand; then 1 or more with the tile.
    staying: Array = array(float32, LANES)
    leads: Array = array(float32, LANES)  # 1 where the rival beats all the other rivals
    seat: int


class Rivals(Record):
    count: int
    fresh: int  # how many have not played yet
    contested: int  # the courtiers whose token would buy one of them a special card
    denial: float  # the worth of keeping the province tile from them
    most: Array = array(float32, LANES)  # the most of each symbol that any has played
    force: Array = array(float32, LANES)  # the most that any may come to play
    spoiling: Array = array(float32, LANES)  # the worth of levelling each prize that one leads
    each: Array = array(Rival, MAX_SEATS)


@kernel
def _extra_symbols(rules: Rules, slots: int) -> tuple[int, int]:
    """The symbols on the white cards, and on the special cards."""
    white = every = 0
    while slots:
        symbols = rules.symbols[FIRST_WHITE + bits.first(slots)]
        every += symbols
        white += bits.either(slots & WHOLE_GROUP != 0, symbols, 0)
        slots = bits.without_first(slots)
    return white, every - white


@kernel
def _foresee(rules: Rules, table: Table, w: Weights, notes: Notes, rival: Rival) -> Six:
    """Fill in a rival's chances, and return the symbols that the rival may come to have played."""
    seat = rival.seat
    known, colour, tile = table.known[seat], table.colour[seat], notes.tile_points[seat]
    fresh = colour == ANY_COLOUR
    low, high = coloured_slots(known, 0, colour), coloured_slots(known, 1, colour)
    unknown = unknown_count(table, seat) * abs(bits.either(fresh, w.unknown_fresh, w.unknown_bound))
    playable = bits.count(low) + bits.count(high) + unknown
    in_hand = counted(coloured_symbols(rules, low, high)) + read(notes.on_unknown_card) * unknown
    white, special = _extra_symbols(rules, known.words[EXTRAS])
    extras = counted(white) * abs(w.rival_extras) + counted(special) * abs(w.rival_specials)

    played = read(rival.played)
    if fresh:
        ready = by_kind(w.fresh_courtier, w.fresh_mogul, w.fresh_elephant + w.rival_greed * tile)
        muster, quits = w.muster_fresh, w.rival_passes
    else:
        ready = by_kind(w.bound_courtier, w.bound_mogul, w.bound_elephant + w.rival_greed * tile)
        ready += where(played > 0, w.rival_defends, 0)
        muster, quits = w.muster_bound, w.rival_quits
    ready += flagged(notes.one_token_short[seat]) * w.rival_wants_token
    urge = larger(ready, 0) * (in_hand + extras)
    adds_one = urge / (urge + (1 + abs(w.rival_choice) * playable))
    doubles = by_kind(w.double_symbol, w.double_symbol, w.double_elephant)
    adds_two = adds_one * smaller(larger(doubles + where(extras > 0, w.double_extras, 0), 0), 1)
    write(rival.spoils[0], larger(1 + adds_one * w.tie_holds, 0))
    write(rival.spoils[1], adds_one)
    write(rival.spoils[2], adds_two)
    write(rival.spoils[3], adds_two * max(w.triple, 0.0))

    content, sated, tile_too = w.rival_content, w.rival_sated, w.rival_has_tile
    leaving = six_of(quits, content, sated, content + tile_too, sated + tile_too, 0.0)
    leaving += w.rival_tired * table.plays[seat] - w.rival_rich * table.hand_size[seat]
    able = 1 - 1 / (1 + abs(w.rival_stuck) * playable)
    write(rival.staying, smaller(larger(1 - leaving, 0), 1) * able)
    return played + (in_hand + counted(white + special)) * (muster * min(playable, 1.0))


@kernel
def size_up(
    rules: Rules, table: Table, w: Weights, notes: Notes, leading_score: int, rivals: Rivals
) -> None:
    others = table.staying & ~(1 << table.seat)
    rivals.count = bits.count(others)
    most = second = force = spoiling = counted(0)
    for number in range(rivals.count):
        rival = rivals.each[number]
        rival.seat = bits.first(others)
        others = bits.without_first(others)
        played = counted(table.shown[rival.seat])
        write(rival.played, played)
        second = larger(second, smaller(most, played))
        most = larger(most, played)

    fresh = contested = 0
    denial, mine = 0.0, counted(table.shown[table.seat])
    for number in range(rivals.count):
        rival = rivals.each[number]
        seat, tile = rival.seat, notes.tile_points[rival.seat]
        force = larger(force, _foresee(rules, table, w, notes, rival))
        leads = where(read(rival.played) > second, flagged(prizes_open_to(rules, table, seat)), 0)
        write(rival.leads, leads)
        is_leader = table.score[seat] == leading_score
        stake = by_kind(w.spoil, w.spoil, w.spoil_elephant * tile)
        spoiling += leads * stake * (1 + w.spoil_leader * is_leader)
        is_keen = (table.plays[seat] == 0) | (rival.leads[ELEPHANT] > 0)
        denial = max(denial, is_keen * tile * (w.goods_denial + w.leader_denial * is_leader))
        fresh += table.plays[seat] == 0
        contested |= notes.one_token_short[seat]
    rivals.fresh, rivals.contested, rivals.denial = fresh, contested, denial
    write(rivals.most, most)
    write(rivals.force, force)
    write(rivals.spoiling, where(mine < most, spoiling, 0))
