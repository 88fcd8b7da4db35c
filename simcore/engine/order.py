"""The order of turns in a visit: clockwise from its starter, unless the edition goes by score."""

from tajsim.simcore.engine import bits
from tajsim.simcore.engine.jit import kernel, subroutine
from tajsim.simcore.engine.state import CLOCKWISE, LEADING, ROTATE, Rules, Table


@kernel
def _in_rotation(rules: Rules, visit: int) -> int:
    return visit * rules.start_player_step % rules.players


@subroutine
def _first_by_score(rules: Rules, table: Table, visit: int, rule: int, seats: int) -> int:
    """The trailing or leading one of these seats. Equals go clockwise from the seat in rotation."""
    sign, first = 1 if rule == LEADING else -1, -1
    for step in range(rules.players):
        seat = (_in_rotation(rules, visit) + step) % rules.players
        if seats >> seat & 1 and (first < 0 or sign * (table.score[seat] - table.score[first]) > 0):
            first = seat
    return first


@kernel
def starting_seat(rules: Rules, table: Table, visit: int) -> int:
    """Who would start that visit, if the scores stayed as they are."""
    if table.next_starter and visit == table.next_starter_visit:
        return table.next_starter - 1
    if rules.turn_order != CLOCKWISE:
        return _first_by_score(rules, table, visit, rules.turn_order, -1)
    if rules.start_player != ROTATE and visit > 0:
        return _first_by_score(rules, table, visit, rules.start_player, -1)
    return _in_rotation(rules, visit)


@subroutine
def _order_by_score(rules: Rules, table: Table) -> None:
    table.turns[0], seats = table.starter, -1
    for place in range(1, rules.players):
        seats &= ~(1 << table.turns[place - 1])
        table.turns[place] = _first_by_score(rules, table, table.visit, rules.turn_order, seats)


@kernel
def fix_order(rules: Rules, table: Table) -> None:
    table.seat = table.starter = starting_seat(rules, table, table.visit)
    if rules.turn_order != CLOCKWISE:
        _order_by_score(rules, table)


@kernel
def seat_in_turn(rules: Rules, table: Table, place: int) -> int:
    """Who has this place in the visit's order of turns. The starter's is 0."""
    if rules.turn_order != CLOCKWISE:
        return table.turns[place]
    seat = table.starter + place
    return seat - rules.players * (seat >= rules.players)


@kernel
def place_in_turn(rules: Rules, table: Table, seat: int) -> int:
    if rules.turn_order == CLOCKWISE:
        return seat - table.starter + rules.players * (seat < table.starter)
    place = 0
    while place < rules.players - 1 and table.turns[place] != seat:
        place += 1
    return place


@subroutine
def _next_by_score(rules: Rules, table: Table, seat: int) -> int:
    place = place_in_turn(rules, table, seat)
    for step in range(1, rules.players):
        other = table.turns[(place + step) % rules.players]
        if table.staying >> other & 1:
            return other
    return seat


@kernel
def next_clockwise(table: Table, seat: int) -> int:
    later = table.staying & -2 << seat
    return bits.first(bits.either(later != 0, later, table.staying))


@kernel
def next_seat(rules: Rules, table: Table, seat: int) -> int:
    """Who follows `seat`, of those who have not withdrawn. The last player left goes on alone."""
    if rules.turn_order != CLOCKWISE:
        return _next_by_score(rules, table, seat)
    return next_clockwise(table, seat)
