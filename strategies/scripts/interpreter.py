"""The one compiled function that plays every script."""

from collections.abc import Callable
from typing import Any

from numba import types
from numba.core import cgutils
from numba.extending import intrinsic

from tajsim.simcore.engine import bits
from tajsim.simcore.engine.chance import below
from tajsim.simcore.engine.jit import Array, Record, array, entry, kernel, subroutine
from tajsim.simcore.engine.legal import WITHDRAW, Moves, list_moves, may_withdraw
from tajsim.simcore.engine.pointers import at_address, call_decision, on_stack
from tajsim.simcore.engine.state import BUILD, MAX_DECK, TURN, Cards, Mind, Rules, Table
from tajsim.simcore.engine.tally import cards_played
from tajsim.strategies.facts.getters import RECORDS
from tajsim.strategies.facts.listing import FACTS
from tajsim.strategies.scripts import program as op
from tajsim.strategies.scripts.picks import best_of, cities_for, positions_for
from tajsim.strategies.scripts.plays import UNDECIDED, cheapest_play, fight
from tajsim.strategies.scripts.program import MAX_STEPS, Order, Program


class Scratch(Record):
    usual: int  # the extended strategy's move, once it has been asked
    stack: Array = array(float, MAX_STEPS + 1)


def _look_up(
    typing: Any, fact: Any, word: Any, rules: Any, table: Any, hand: Any, mind: Any
) -> Any:
    """The value of FACTS' entry with this number, by one jump."""

    def emit(context: Any, code: Any, signature: Any, args: Any) -> Any:
        records = dict(zip(RECORDS, args[2:], strict=True))
        result = cgutils.alloca_once(code, context.get_value_type(types.float64), zfill=True)
        done = code.append_basic_block("done")
        switch = code.switch(args[0], done)
        for number, getter in enumerate(FACTS.values()):
            block = code.append_basic_block(getter.name)
            switch.add_case(number, block)
            code.position_at_end(block)
            value = getter.emit(context, code, records, args[1:2] if getter.kinds else [])
            kind = getter.signature.return_type
            code.store(context.cast(code, value, kind, types.float64), result)
            code.branch(done)
        code.position_at_end(done)
        return code.load(result)

    return types.float64(types.int64, types.int64, rules, table, hand, mind), emit


_fact: Callable[..., float] = intrinsic(_look_up)
_program_at = at_address(Program)
_new_scratch = on_stack(Scratch)
_new_moves = on_stack(Moves)


@kernel
def _usual(rules: Rules, table: Table, hand: Cards, mind: Mind, scratch: Scratch) -> int:
    if scratch.usual == UNDECIDED:
        address = _program_at(mind.program).otherwise[table.phase]
        scratch.usual = call_decision(address, rules, table, hand, mind)
    return scratch.usual


@kernel
def _combined(operation: int, left: float, right: float) -> float:
    if operation == op.LESS:
        return left < right
    if operation == op.AT_MOST:
        return left <= right
    if operation == op.MORE:
        return left > right
    if operation == op.AT_LEAST:
        return left >= right
    if operation == op.EQUAL:
        return left == right
    if operation == op.UNEQUAL:
        return left != right
    if operation == op.ADD:
        return left + right
    if operation == op.SUBTRACT:
        return left - right
    if operation == op.MULTIPLY:
        return left * right
    if operation == op.DIVIDE:
        return left / right if right else 0.0
    return min(left, right) if operation == op.MIN else max(left, right)


@subroutine
def _value(rules: Rules, table: Table, hand: Cards, mind: Mind, scratch: Scratch, at: int) -> float:
    """Run the steps from `at`. The stack's top is kept apart, in `top`."""
    program, top, depth = _program_at(mind.program), 0.0, 0
    while True:
        step = program.steps[at]
        operation = step.operation
        at += 1
        if operation == op.END:
            return top
        if operation <= op.WOULD_WITHDRAW:
            scratch.stack[depth] = top
            depth += 1
            if operation == op.NUMBER:
                top = step.number
            elif operation == op.FACT:
                top = _fact(step.fact, step.argument, rules, table, hand, mind)
            else:
                top = table.phase == TURN and _usual(rules, table, hand, mind, scratch) == WITHDRAW
        elif operation >= op.ADD:
            depth -= 1
            top = _combined(operation, scratch.stack[depth], top)
        elif operation == op.NOT:
            top = top == 0
        elif operation == op.TRUTH:
            top = top != 0
        elif operation == op.ABS:
            top = abs(top)
        elif (top != 0) == (operation == op.OR):
            at += step.argument
        else:
            depth -= 1
            top = scratch.stack[depth]


@kernel
def _on_a_turn(
    rules: Rules, table: Table, hand: Cards, mind: Mind, scratch: Scratch, order: Order
) -> int:
    if order.action <= op.PASS:
        fits = order.action == op.WITHDRAW_NOW or table.plays[table.seat] == 0
        return WITHDRAW if fits and may_withdraw(rules, table, hand) else UNDECIDED
    most = _value(rules, table, hand, mind, scratch, order.most_cards)
    room = (int(min(most, MAX_DECK)) if most > 0 else 0) - cards_played(table, table.seat)
    if room < 1:
        return UNDECIDED
    if order.action == op.FIGHT:
        return fight(rules, table, hand, order.targets, room)
    extras = order.targets if order.action == op.PLAY_SPECIAL else -1
    return cheapest_play(rules, table, hand, extras, 0, room)


@kernel
def _among(
    rules: Rules, table: Table, hand: Cards, mind: Mind, scratch: Scratch, options: int
) -> int:
    """Where several options fit a rule, the extended strategy's own goes first."""
    if bits.count(options) < 2:
        return bits.first(options) if options else UNDECIDED
    usual = _usual(rules, table, hand, mind, scratch)
    return usual if options >> usual & 1 else best_of(rules, table, hand, options)


@subroutine
def _at_random(rules: Rules, table: Table, hand: Cards, mind: Mind) -> int:
    found = _new_moves()
    list_moves(rules, table, hand, found)
    return found.moves[below(mind.stream, found.count)]


@entry
def decide(rules: Rules, table: Table, hand: Cards, mind: Mind) -> int:
    """The first rule that matches and has a legal move decides."""
    program, scratch = _program_at(mind.program), _new_scratch()
    scratch.usual = UNDECIDED
    for place in range(program.starts[table.phase], program.starts[table.phase + 1]):
        order = program.orders[place]
        if not _value(rules, table, hand, mind, scratch, order.when):
            continue
        if order.action == op.AS_USUAL:
            move = _usual(rules, table, hand, mind, scratch)
        elif order.action == op.AT_RANDOM:
            move = _at_random(rules, table, hand, mind)
        elif table.phase == TURN:
            move = _on_a_turn(rules, table, hand, mind, scratch, order)
        else:
            if table.phase == BUILD:
                options = cities_for(rules, table, order)
            else:
                options = positions_for(rules, table, hand, order)
            move = _among(rules, table, hand, mind, scratch, options)
        if move != UNDECIDED:
            mind.fired[order.rule] += 1
            return move
    return _usual(rules, table, hand, mind, scratch)
