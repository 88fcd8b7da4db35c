"""Sets of up to 64 things as the bits of one integer, and arithmetic that wraps."""

from collections.abc import Callable
from typing import Any

from llvmlite import ir
from numba import types
from numba.extending import intrinsic

from tajsim.simcore.engine.jit import kernel

_WORD = ir.IntType(64)
_ONE = _WORD(1)


def _unary(emit: Callable[..., Any]) -> Callable[[int], int]:
    def typed(typing: Any, a: Any) -> Any:
        return types.int64(types.int64), lambda context, code, _, args: emit(code, *args)

    return intrinsic(typed)


def _binary(emit: Callable[..., Any]) -> Callable[[int, int], int]:
    def typed(typing: Any, a: Any, b: Any) -> Any:
        signature = types.int64(types.int64, types.int64)
        return signature, lambda context, code, _, args: emit(code, *args)

    return intrinsic(typed)


count = _unary(lambda code, members: code.ctpop(members))
first = _unary(lambda code, members: code.cttz(members, ir.IntType(1)(0)))
without_first = _unary(lambda code, members: code.and_(members, code.sub(members, _ONE)))
only_first = _unary(lambda code, members: code.and_(members, code.neg(members)))

# numba's own operators treat signed overflow as impossible, and its >> copies the sign.
wrapping_add = _binary(lambda code, a, b: code.add(a, b))
wrapping_multiply = _binary(lambda code, a, b: code.mul(a, b))
shift_down = _binary(lambda code, a, places: code.lshr(a, places))


def _nth(typing: Any, members: Any, n: Any) -> Any:
    """The member that has `n` smaller ones."""

    def step_over(members: int, n: int) -> int:
        for _ in range(n):
            members = without_first(members)
        return first(members)

    def emit(context: Any, code: Any, signature: Any, args: Any) -> Any:
        if "+bmi2" not in context.codegen().magic_tuple()[2]:
            return context.compile_internal(code, step_over, signature, args)
        deposit = code.module.declare_intrinsic(
            "llvm.x86.bmi.pdep.64", fnty=ir.FunctionType(_WORD, [_WORD, _WORD])
        )
        return code.cttz(code.call(deposit, [code.shl(_ONE, args[1]), args[0]]), ir.IntType(1)(0))

    return types.int64(types.int64, types.int64), emit


def _either(typing: Any, condition: Any, yes: Any, no: Any) -> Any:
    """`yes if condition else no` without a jump, for conditions that no processor can predict."""

    def emit(context: Any, code: Any, signature: Any, args: Any) -> Any:
        choice = code.select(*args)
        choice.set_metadata("unpredictable", code.module.add_metadata([]))
        return choice

    kind = typing.unify_types(types.unliteral(yes), types.unliteral(no))
    return kind(types.boolean, kind, kind), emit


def _rarely(typing: Any, condition: Any) -> Any:
    """Its truth, with a hint to keep the standard game's path the short one."""

    def emit(context: Any, code: Any, signature: Any, args: Any) -> Any:
        truth = ir.IntType(1)
        expect = code.module.declare_intrinsic(
            "llvm.expect", [truth], ir.FunctionType(truth, [truth] * 2)
        )
        return code.call(expect, [context.is_true(code, condition, args[0]), truth(0)])

    return types.boolean(condition), emit


rarely: Callable[[int], bool] = intrinsic(_rarely)
nth: Callable[[int, int], int] = intrinsic(_nth)
either: Callable[[Any, Any, Any], Any] = intrinsic(_either)


@kernel
def first_of_pair(low: int, high: int) -> int:
    """For a set of up to 128 things in two integers. One loop over both is easier to predict."""
    return first(low) + either(low == 0, first(high), 0)


@kernel
def pair_without_first(low: int, high: int) -> tuple[int, int]:
    return without_first(low), either(low == 0, without_first(high), high)
