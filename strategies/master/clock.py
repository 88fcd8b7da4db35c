"""How far the game has come, and who will start."""

from tajsim.simcore.engine.jit import kernel
from tajsim.simcore.engine.order import starting_seat
from tajsim.simcore.engine.state import Rules, Table
from tajsim.strategies.master.inputs import Clock


@kernel
def read_clock(rules: Rules, table: Table, clock: Clock) -> None:
    left = rules.visits - 1 - table.visit
    clock.visits_left, clock.is_last, clock.nearly_last = left, left == 0, max(4 - left, 0)
    clock.players = rules.players


@kernel
def turns_after(rules: Rules, starter: int, seat: int) -> int:
    return seat - starter + rules.players * (seat < starter)


@kernel
def next_turn(rules: Rules, table: Table, seat: int) -> int:
    """How many seats will move before this one in the next visit."""
    return turns_after(rules, starting_seat(rules, table, table.visit + 1), seat)
