"""How far the game has come, and who will start."""

from tajsim.simcore.engine import bits
from tajsim.simcore.engine.jit import kernel, subroutine
from tajsim.simcore.engine.order import starting_seat
from tajsim.simcore.engine.state import CLOCKWISE, LEADING, Rules, Table
from tajsim.strategies.master.inputs import Clock
from tajsim.strategies.master.scale import Scale


@kernel
def read_clock(rules: Rules, table: Table, clock: Clock) -> None:
    left = rules.visits - 1 - table.visit
    clock.visits_left, clock.is_last, clock.nearly_last = left, left == 0, max(4 - left, 0)
    clock.players = rules.players


@subroutine
def _place_by_score(rules: Rules, table: Table, seat: int) -> int:
    sign, place = 1 if rules.turn_order == LEADING else -1, 0
    for rival in range(rules.players):
        place += sign * (table.score[rival] - table.score[seat]) > 0
    return place


@kernel
def turns_after(rules: Rules, scale: Scale, table: Table, starter: int, seat: int) -> int:
    """How many seats would move before this one, in a visit that `starter` began."""
    if bits.rarely(rules.turn_order != CLOCKWISE) and scale.reads_rules:
        return max(_place_by_score(rules, table, seat), 1) * (seat != starter)
    return seat - starter + rules.players * (seat < starter)


@kernel
def next_turn(rules: Rules, scale: Scale, table: Table, seat: int) -> int:
    return turns_after(rules, scale, table, starting_seat(rules, table, table.visit + 1), seat)
