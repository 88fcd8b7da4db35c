"""The one compiled function that works out every condition and sum."""

from collections.abc import Callable
from typing import Any

from numba import types
from numba.core import cgutils
from numba.extending import intrinsic

from tajsim.simcore.conditions import steps as op
from tajsim.simcore.conditions.steps import MAX_STEPS, PackedStep
from tajsim.simcore.engine.jit import Array, Record, array, kernel, subroutine
from tajsim.simcore.engine.legal import WITHDRAW
from tajsim.simcore.engine.pointers import at_address, call_decision
from tajsim.simcore.engine.state import TURN, Cards, Mind, Rules, Table
from tajsim.simcore.facts.getters import RECORDS
from tajsim.simcore.facts.listing import FACTS

UNASKED = WITHDRAW - 1
_STEP_BYTES = PackedStep.dtype.itemsize


class Scratch(Record):
    steps: int  # the address of the first packed step
    # For a script: the address of the extended strategy's decision, and its move or UNASKED.
    otherwise: int
    usual: int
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
_step_at = at_address(PackedStep)


@kernel
def usual_move(rules: Rules, table: Table, hand: Cards, mind: Mind, scratch: Scratch) -> int:
    if scratch.usual == UNASKED:
        scratch.usual = call_decision(scratch.otherwise, rules, table, hand, mind)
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
def value_of(
    rules: Rules, table: Table, hand: Cards, mind: Mind, scratch: Scratch, at: int
) -> float:
    """Run the steps from `at`. The stack's top is kept apart, in `top`."""
    top: float = 0.0
    depth = 0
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
                top = _fact(step.fact, step.argument, rules, table, hand, mind)
            else:
                on_turn = table.phase == TURN
                top = on_turn and usual_move(rules, table, hand, mind, scratch) == WITHDRAW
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
