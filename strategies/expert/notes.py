"""What the expert works out once in a visit, because it stays true until the expert withdraws."""

from numpy import float32

from tajsim.simcore.engine.jit import Array, Record, array, kernel, subroutine
from tajsim.simcore.engine.pointers import at_address
from tajsim.simcore.engine.sampling import unknown_count
from tajsim.simcore.engine.scoring import province_tile_points
from tajsim.simcore.engine.state import Mind, Rules, Table
from tajsim.simcore.words import MAX_SEATS
from tajsim.strategies.expert.meanings import Weights, weights_of
from tajsim.strategies.expert.sites import Cities, survey
from tajsim.strategies.expert.six import LANES, counted, flagged, where, write
from tajsim.strategies.expert.worth import (
    by_kind,
    end_share,
    next_tile_points,
    one_token_short,
    province_tile_worth,
    special_worth,
    specials_held,
    token_share,
)


class Notes(Record):
    prizes: Array = array(float32, LANES)  # the worth of each token, and of the province tile
    contest: Array = array(float32, LANES)  # more for a token that would buy a rival a card
    keep: Array = array(float32, LANES)  # the cost of playing each symbol, in cards
    on_unknown_card: Array = array(float32, LANES)  # the mean symbols of the cards not seen
    ending: float  # the worth of a point for the last hand
    tile_points: Array = array(int, MAX_SEATS)
    one_token_short: Array = array(int, MAX_SEATS)
    cities: Cities


assert Notes.dtype.itemsize <= Mind.dtype["notes"].itemsize
_notes_at = at_address(Notes)


@subroutine
def _take_notes(rules: Rules, table: Table, w: Weights, notes: Notes) -> None:
    hidden = table.deck_count
    for seat in range(rules.players):
        hidden += unknown_count(table, seat)
        notes.tile_points[seat] = province_tile_points(rules, table, seat, table.visit)
        notes.one_token_short[seat] = one_token_short(rules, table, seat)
    write(notes.on_unknown_card, counted(table.hidden_symbols) / max(hidden, 1))

    specials = special_worth(rules, table, w)
    tile = by_kind(0.0, 0.0, province_tile_worth(rules, table, w))
    write(notes.prizes, specials * token_share(rules, table, w) + tile)
    mine = flagged(specials_held(table, table.seat))
    write(notes.contest, specials * where(mine, w.token_defence, w.token_race))

    elephant = w.keep_elephant + w.keep_for_tile * next_tile_points(rules, table)
    tokens = flagged(notes.one_token_short[table.seat]) * w.keep_for_token
    write(notes.keep, by_kind(0.0, w.keep_mogul, elephant) + tokens)
    notes.ending = w.keep_end * end_share(rules, table, w)
    survey(rules, table, w, notes.cities)


@kernel
def notes_of(rules: Rules, table: Table, mind: Mind) -> Notes:
    notes = _notes_at(mind.notes.ctypes.data)
    if mind.notes_visit != table.visit + 1:
        mind.notes_visit = table.visit + 1
        _take_notes(rules, table, weights_of(mind), notes)
    return notes
