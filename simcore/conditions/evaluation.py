"""The one compiled function that works out every condition and sum."""

from collections.abc import Callable
from typing import Any

from numba import types
from numba.core import cgutils
from numba.extending import intrinsic

from tajsim.simcore.conditions import steps as op
from tajsim.simcore.conditions.steps import MAX_STEPS, PackedStep
from tajsim.simcore.engine.counters import known_counter
from tajsim.simcore.engine.jit import Array, Record, array, kernel, subroutine
from tajsim.simcore.engine.legal import WITHDRAW
from tajsim.simcore.engine.pointers import at_address, call_decision
from tajsim.simcore.engine.state import TURN, Cards, Mind, Rules, Secrets, Table
from tajsim.simcore.facts.getters import RECORDS
from tajsim.simcore.facts.listing import ALL_FACTS

UNASKED = WITHDRAW - 1
NO_ROUND, NO_ROUND_YET = -2, -1
_STEP_BYTES = PackedStep.dtype.itemsize


class Scratch(Record):
    steps: int  # the address of the first packed step
    me: int  # the seat whose hand it is
    secrets: int  # for a house rule, their address; otherwise 0
    prize: int
    # While nothing changes, one `most`, `least` or `total` can be kept: its last step, and value.
    round_at: int
    round_value: float
    # For a script: the address of the extended strategy's decision, and its move or UNASKED.
    otherwise: int
    usual: int
    stack: Array = array(float, MAX_STEPS + 1)


def _look_up(
    typing: Any, fact: Any, word: Any, rules: Any, table: Any, hand: Any, mind: Any
) -> Any:
    """The value of ALL_FACTS' entry with this number, by one jump."""

    def emit(context: Any, code: Any, signature: Any, args: Any) -> Any:
        records = dict(zip(RECORDS, args[2:], strict=True))
        result = cgutils.alloca_once(code, context.get_value_type(types.float64), zfill=True)
        done = code.append_basic_block("done")
        switch = code.switch(args[0], done)
        for number, getter in enumerate(ALL_FACTS.values()):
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
_step_at, _secrets_at = at_address(PackedStep), at_address(Secrets)


@kernel
def usual_move(rules: Rules, table: Table, hand: Cards, mind: Mind, scratch: Scratch) -> int:
    if scratch.usual == UNASKED:
        scratch.usual = call_decision(scratch.otherwise, rules, table, hand, mind)
    return scratch.usual


@kernel
def _counter(rules: Rules, table: Table, hand: Cards, scratch: Scratch, number: int) -> int:
    if rules.counters[number].secret:
        if rules.counters[number].of_table and scratch.secrets:
            return _secrets_at(scratch.secrets).face_down[number]
        if table.seat != scratch.me:
            return 0
    return known_counter(rules, table, hand, table.seat, number)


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
def value_of(
    rules: Rules, table: Table, hand: Cards, mind: Mind, scratch: Scratch, at: int
) -> float:
    """Run the steps from `at`. The stack's top is kept apart, in `top`."""
    top: float = 0.0
    gathered: float = 0.0
    depth = variable = asker = visited = 0
    while True:
        step = _step_at(scratch.steps + _STEP_BYTES * at)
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
                word = variable if step.argument == op.VARIABLE else step.argument
                top = _fact(step.fact, word, rules, table, hand, mind)
            elif operation <= op.DEALT:
                top = _counter(rules, table, hand, scratch, step.argument)
                top = top if operation == op.COUNTER else top == step.number
            else:
                on_turn = table.phase == TURN
                top = on_turn and usual_move(rules, table, hand, mind, scratch) == WITHDRAW
        elif operation >= op.ADD:
            depth -= 1
            top = _combined(operation, scratch.stack[depth], top)
        elif operation <= op.OR:
            if (top != 0) == (operation == op.OR):
                at += step.argument
            else:
                depth -= 1
                top = scratch.stack[depth]
        elif operation == op.TRUTH:
            top = top != 0
        elif operation == op.NOT:
            top = top == 0
        elif operation == op.NEXT_SEAT:
            gathered = _combined(step.fact, gathered, top) if table.seat else top
            if table.seat + 1 < rules.players:
                depth, at, table.seat = depth - 1, at - step.argument, table.seat + 1
                top = scratch.stack[depth]
            else:
                top, table.seat = gathered, asker
                if scratch.round_at == NO_ROUND_YET and step.number:
                    scratch.round_at, scratch.round_value = at, top
        elif operation == op.EACH_SEAT and scratch.round_at == at + step.argument:
            scratch.stack[depth] = top
            depth, at, top = depth + 1, scratch.round_at, scratch.round_value
        elif operation == op.EACH_SEAT:
            asker, table.seat = table.seat, 0
        elif operation == op.MY_SEAT:
            visited, table.seat = table.seat, scratch.me
        elif operation == op.THEIR_SEAT:
            table.seat = visited
        elif operation == op.ABS:
            top = abs(top)
        elif step.argument == op.VARIABLE:
            variable = scratch.prize
        else:
            shift = op.WORD_BITS * _counter(rules, table, hand, scratch, step.argument)
            variable = step.fact >> shift & (1 << op.WORD_BITS) - 1
