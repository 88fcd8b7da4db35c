"""The one compiled function that applies every house rule. Nothing that it does is an event."""

from tajsim.simcore.conditions.evaluation import NO_ROUND, NO_ROUND_YET
from tajsim.simcore.engine import house
from tajsim.simcore.engine.jit import entry, kernel, subroutine
from tajsim.simcore.engine.order import seat_in_turn
from tajsim.simcore.engine.pointers import address_of, on_stack
from tajsim.simcore.engine.stages import CLEARING
from tajsim.simcore.engine.state import GAME_ENDS, ON_DRAFT, ON_PLAY, Rules, Secrets, Table
from tajsim.simcore.engine.turn import symbols_played
from tajsim.simcore.house.actions import (
    Workspace,
    carry_out,
    holds_for,
    offer_options,
    program_at,
)
from tajsim.simcore.house.permissions import forbids_play, rule_on_picks, rule_on_turn
from tajsim.simcore.house.program import PackedRule

_new_workspace = on_stack(Workspace)


@kernel
def _consider(
    rules: Rules, table: Table, secrets: Secrets, work: Workspace, rule: PackedRule, seat: int
) -> None:
    work.scratch.me = work.seats[work.count] = seat
    work.count += holds_for(rules, table, secrets, work, rule, seat)


@kernel
def _apply(rules: Rules, table: Table, secrets: Secrets, work: Workspace, rule: PackedRule) -> None:
    if not work.count:
        return
    table.applied[rule.number] += work.count
    carry_out(rules, table, secrets, work, rule, 0)
    for place in range(work.count if rule.option_count else 0):
        table.choices_due[work.seats[place]] |= 1 << rule.number
        table.choosers |= 1 << work.seats[place]


@subroutine
def _apply_to_all(
    rules: Rules,
    table: Table,
    secrets: Secrets,
    work: Workspace,
    event: int,
    first: int,
    stop: int,
) -> None:
    """Rule by rule, for the seats at these places in the order of turns."""
    program = program_at(rules.house_program)
    for number in range(program.starts[event], program.starts[event + 1]):
        rule, work.count, work.scratch.round_at = program.rules[number], 0, NO_ROUND_YET
        for place in range(first, 1 if rule.once else stop):
            seat = place if event == GAME_ENDS else seat_in_turn(rules, table, place)
            _consider(rules, table, secrets, work, rule, seat)
        work.scratch.round_at = NO_ROUND
        _apply(rules, table, secrets, work, rule)


@kernel
def _on_event(rules: Rules, table: Table, secrets: Secrets, work: Workspace, event: int) -> None:
    program, seat = program_at(rules.house_program), table.seat
    if ON_PLAY <= event <= ON_DRAFT:
        for number in range(program.starts[event], program.starts[event + 1]):
            work.count = 0
            _consider(rules, table, secrets, work, program.rules[number], seat)
            _apply(rules, table, secrets, work, program.rules[number])
    elif rules.house_rules_in_turn:
        for place in range(rules.players):
            _apply_to_all(rules, table, secrets, work, event, place, place + 1)
    else:
        _apply_to_all(rules, table, secrets, work, event, 0, rules.players)


@entry
def interpret(rules: Rules, table: Table, secrets: Secrets, asked: int) -> int:
    """Answer one of the requests of `engine.house`."""
    request, move = asked & (1 << house.MOVE_SHIFT) - 1, asked >> house.MOVE_SHIFT
    program, work, seat = program_at(rules.house_program), _new_workspace(), table.seat
    work.scratch.steps, work.scratch.secrets = program.steps, address_of(secrets)
    work.scratch.me, work.scratch.round_at = seat, NO_ROUND
    if request == house.ABOUT_PLAY:
        return forbids_play(rules, table, secrets, work, move)
    if house.BEFORE_OPENING <= request <= house.BEFORE_TURN:
        rule_on_turn(rules, table, secrets, work)
        return 0
    # The cards of a player who withdraws are still on the table, though they stop nobody.
    is_clearing = table.stage == CLEARING
    if is_clearing:
        table.shown[table.mover] = symbols_played(rules, table, table.mover)
    if request <= GAME_ENDS:
        _on_event(rules, table, secrets, work, request)
    elif request < house.BEFORE_CHOICE:
        rule_on_picks(rules, table, secrets, work)
    else:
        rule = program.rules[program.places[table.choosing - 1]]
        work.seats[0], work.count = seat, 1
        if request == house.CHOSEN:
            carry_out(rules, table, secrets, work, rule, move)
        else:
            offer_options(rules, table, secrets, work, rule)
    if is_clearing:
        table.shown[table.mover] = 0
    table.seat = seat
    return 0
