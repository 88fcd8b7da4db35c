"""The counters that house rules keep, for each seat or for the table."""

from numpy import int8

from tajsim.simcore.engine.chance import below
from tajsim.simcore.engine.jit import Array, Record, array, kernel, subroutine
from tajsim.simcore.engine.pointers import on_stack
from tajsim.simcore.engine.state import THE_TABLE, Cards, Counter, Rules, Secrets, Stream, Table
from tajsim.simcore.words import MAX_DEALT


class _Pile(Record):
    values: Array = array(int8, MAX_DEALT)
    count: int


_new_pile = on_stack(_Pile)


@kernel
def _gather(counter: Counter, pile: _Pile) -> None:
    pile.count = counter.deal_count
    for place in range(MAX_DEALT):
        pile.values[place] = counter.deal[place]


@kernel
def _take(pile: _Pile, place: int) -> int:
    value = pile.values[place]
    pile.count -= 1
    pile.values[place] = pile.values[pile.count]
    return value


@subroutine
def deal_counters(rules: Rules, table: Table, secrets: Secrets, stream: Stream) -> None:
    pile = _new_pile()
    for number in range(rules.counter_count):
        counter = rules.counters[number]
        _gather(counter, pile)
        for seat in range(1 if counter.of_table else rules.players):
            value = _take(pile, below(stream, pile.count)) if pile.count else counter.start
            if not counter.secret:
                table.counters[THE_TABLE if counter.of_table else seat, number] = value
            elif counter.of_table:
                secrets.face_down[number] = value
            else:
                secrets.hands[seat].face_down[number] = value


@subroutine
def imagine_counters(rules: Rules, seat: int, stream: Stream, secrets: Secrets) -> None:
    """Deal the secret counters again, from what this seat was not dealt."""
    pile = _new_pile()
    for number in range(rules.counter_count):
        counter = rules.counters[number]
        if not counter.secret:
            continue
        _gather(counter, pile)
        if counter.of_table:
            secrets.face_down[number] = _take(pile, below(stream, pile.count))
            continue
        place, own = 0, secrets.hands[seat].face_down[number]
        while place + 1 < pile.count and pile.values[place] != own:
            place += 1
        _take(pile, place)
        for rival in range(rules.players):
            if rival != seat:
                secrets.hands[rival].face_down[number] = _take(pile, below(stream, pile.count))


@kernel
def known_counter(rules: Rules, table: Table, hand: Cards, seat: int, number: int) -> int:
    """A seat's counter, or the table's, as the seat that decides knows it: 0 if it does not."""
    counter = rules.counters[number]
    if counter.of_table:
        return table.counters[THE_TABLE, number]
    if counter.secret and seat == table.seat:
        return hand.face_down[number]
    return table.counters[seat, number]
