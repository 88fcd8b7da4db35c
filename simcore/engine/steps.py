"""The state machine one step at a time, for Python to drive."""

from tajsim.simcore.engine import machine, stages
from tajsim.simcore.engine.jit import entry
from tajsim.simcore.engine.legal import (
    Moves,
    is_legal,
    list_moves,
    prize_to_build,
    prizes_in_hand,
)
from tajsim.simcore.engine.machine import Deal
from tajsim.simcore.engine.pointers import call_decision
from tajsim.simcore.engine.sampling import imagine
from tajsim.simcore.engine.state import Cards, Mind, Rules, Secrets, Stream, Table


@entry
def set_up(rules: Rules, table: Table, secrets: Secrets, deal: Deal) -> None:
    machine.set_up(rules, table, secrets, deal)


@entry
def take_seat(mind: Mind, seat: int, deal: Deal) -> None:
    machine.take_seat(mind, seat, deal)


@entry
def go_on(rules: Rules, table: Table, secrets: Secrets) -> None:
    machine.go_on(rules, table, secrets)


@entry
def find_moves(rules: Rules, table: Table, secrets: Secrets, found: Moves) -> None:
    list_moves(rules, table, secrets.hands[table.seat], found)


@entry
def next_palace(rules: Rules, table: Table) -> int:
    return prize_to_build(rules, table)


@entry
def prizes_led(rules: Rules, table: Table) -> int:
    return prizes_in_hand(rules, table, table.seat)


@entry
def give_turn(rules: Rules, table: Table, secrets: Secrets, seat: int) -> None:
    stages.begin_turn(rules, table, secrets, seat)


@entry
def usual_option(rules: Rules, table: Table, hand: Cards, mind: Mind) -> int:
    """The choice of any strategy that has no opinion."""
    return table.usual_option


@entry
def ask(rules: Rules, table: Table, secrets: Secrets, mind: Mind) -> int:
    hand = secrets.hands[table.seat]
    return call_decision(mind.decisions[table.phase], rules, table, hand, mind)


@entry
def is_allowed(rules: Rules, table: Table, secrets: Secrets, move: int) -> bool:
    return is_legal(rules, table, secrets.hands[table.seat], move)


@entry
def try_move(rules: Rules, table: Table, secrets: Secrets, move: int) -> bool:
    if not is_legal(rules, table, secrets.hands[table.seat], move):
        return False
    machine.apply(rules, table, secrets, move)
    return True


@entry
def redeal(
    rules: Rules, table: Table, real: Secrets, seat: int, stream: Stream, imagined: Secrets
) -> None:
    imagine(rules, table, real.hands[seat], seat, stream, imagined)
