"""Telling from the rivals' opening plays which model foresees them better."""

from tajsim.simcore.engine import bits
from tajsim.simcore.engine.cards import add_card
from tajsim.simcore.engine.jit import Record, kernel, subroutine
from tajsim.simcore.engine.legal import WITHDRAW, card_of, extra_of
from tajsim.simcore.engine.order import next_seat
from tajsim.simcore.engine.pointers import at_address, call_decision, copy_record, on_stack
from tajsim.simcore.engine.stages import forget_exceptions
from tajsim.simcore.engine.state import ANY_COLOUR, FIRST_SPECIAL, TURN, Mind, Rules, Table
from tajsim.strategies.expert.ratings import highest
from tajsim.strategies.master.playouts import Desk
from tajsim.strategies.master.turns import rate_likely_turns

# Each step of evidence multiplies the odds by this. It stops reading after so many either way.
_ODDS, _CONVINCED = 2.5, 4


class Reading(Record):
    """A master's `Mind.notes`."""

    evidence: int  # that the rivals bid as `expert` does


_reading_at, _new_table = at_address(Reading), on_stack(Table)


@kernel
def _last_to_move(rules: Rules, table: Table) -> int:
    """Of the seats that are still in."""
    seat = table.seat
    while next_seat(rules, table, seat) != table.seat:
        seat = next_seat(rules, table, seat)
    return seat


@kernel
def _take_back_opening(rules: Rules, table: Table, seat: int) -> None:
    for position in range(table.played_count[seat]):
        add_card(rules, table.known[seat], table.played[seat, position])
    if table.specials_played[seat]:
        add_card(rules, table.known[seat], FIRST_SPECIAL + bits.first(table.specials_played[seat]))
    table.hand_size[seat] += table.played_count[seat]
    table.plays[seat] = table.played_count[seat] = table.specials_played[seat] = 0
    table.seat, table.shown[seat], table.colour[seat] = seat, 0, ANY_COLOUR


@kernel
def _shows(rules: Rules, move: int, symbols: int) -> bool:
    return (
        move != WITHDRAW and rules.symbols[card_of(move)] + rules.symbols[extra_of(move)] == symbols
    )


@subroutine
def _test_models(rules: Rules, now: Table, desk: Desk, reading: Reading) -> None:
    """Take back the latest openings one by one, and ask each model what it would have played."""
    table, ratings = _new_table(), desk.sheet.ratings
    copy_record(now, table)
    forget_exceptions(table)
    seat = _last_to_move(rules, table)
    while seat != now.seat and table.plays[seat] == 1:
        shown, hand, expert = table.shown[seat] + 0, table.known[seat], desk.experts[seat]
        _take_back_opening(rules, table, seat)
        expert.notes_visit = 0
        plain = call_decision(expert.decisions[TURN], rules, table, hand, expert)
        rate_likely_turns(rules, table, hand, desk.network, desk.survey, desk.sheet)
        by_expert = _shows(rules, plain, shown)
        # An expert seldom makes the network's move instead of its own, so that counts double.
        if by_expert != _shows(rules, ratings.moves[highest(ratings)], shown):
            reading.evidence += 1 if by_expert else -2
        seat = _last_to_move(rules, table)


@kernel
def read_rivals(rules: Rules, table: Table, desk: Desk, mind: Mind) -> None:
    """Once a visit, at its own first turn and after `take_stock`. It overwrites `desk.sheet`."""
    reading = _reading_at(mind.notes.ctypes.data)
    if mind.notes_visit == 0:
        reading.evidence = 0
    if mind.notes_visit != table.visit + 1:
        mind.notes_visit = table.visit + 1
        if table.phase == TURN and abs(reading.evidence) < _CONVINCED:
            _test_models(rules, table, desk, reading)


@kernel
def chance_of_plain(mind: Mind, before: float) -> float:
    """That a rival bids as `expert` does, from the chance before `read_rivals` saw any play."""
    plain, other, evidence = before, 1 - before, _reading_at(mind.notes.ctypes.data).evidence
    for _ in range(abs(evidence)):
        plain, other = (plain * _ODDS, other) if evidence > 0 else (plain, other * _ODDS)
    return plain / (plain + other)
