"""The few things that compiled code does with addresses."""

from collections.abc import Callable
from typing import Any, TypeVar

from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.extending import intrinsic

from tajsim.simcore.engine.jit import Record

T = TypeVar("T", bound=Record)


def on_stack(kind: type[T]) -> Callable[[], T]:
    """A maker of records that last until the calling function returns. They start as garbage."""

    def emit(context: Any, code: Any, signature: Any, args: Any) -> Any:
        with code.goto_entry_block():
            space = code.alloca(context.get_data_type(kind.numba_type))
        space.align = 64
        return space

    return intrinsic(lambda typing: (kind.numba_type(), emit))


def at_address(kind: type[T]) -> Callable[[int], T]:
    """A reader of records that Python keeps alive elsewhere, such as a script's rules."""

    def emit(context: Any, code: Any, signature: Any, args: Any) -> Any:
        return code.inttoptr(args[0], context.get_value_type(kind.numba_type))

    return intrinsic(lambda typing, address: (kind.numba_type(types.int64), emit))


def _address_of(typing: Any, record: Any) -> Any:
    return types.int64(record), lambda context, code, _, args: code.ptrtoint(
        args[0], ir.IntType(64)
    )


def _copy_record(typing: Any, source: Any, target: Any) -> Any:
    def emit(context: Any, code: Any, signature: Any, args: Any) -> Any:
        cgutils.raw_memcpy(code, args[1], args[0], cgutils.intp_t(source.size), 1)
        return context.get_dummy_value()

    return (types.none(source, target), emit) if source == target else None


def _clear_record(typing: Any, record: Any) -> Any:
    def emit(context: Any, code: Any, signature: Any, args: Any) -> Any:
        cgutils.memset(code, args[0], cgutils.intp_t(record.size), 0)
        return context.get_dummy_value()

    return types.none(record), emit


def _call_decision(typing: Any, address: Any, rules: Any, table: Any, hand: Any, mind: Any) -> Any:
    """Call a strategy's decision at `Entry.address`, and pass on any exception that it raises.

    Strategies are addresses, not arguments with types, so the engine compiles once for all.
    """
    arguments = (rules, table, hand, mind)

    def emit(context: Any, code: Any, signature: Any, args: Any) -> Any:
        convention = context.call_conv
        function = ir.PointerType(convention.get_function_type(types.int64, arguments))
        status, move = convention.call_function(
            code, code.inttoptr(args[0], function), types.int64, arguments, args[1:]
        )
        with cgutils.if_unlikely(code, status.is_error):
            convention.return_status_propagate(code, status)
        return move

    return types.int64(types.int64, *arguments), emit


address_of: Callable[[Record], int] = intrinsic(_address_of)
copy_record: Callable[[Record, Record], None] = intrinsic(_copy_record)
clear_record: Callable[[Record], None] = intrinsic(_clear_record)
call_decision: Callable[..., int] = intrinsic(_call_decision)
