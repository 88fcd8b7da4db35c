"""One number for each of eight plays, worked on at once, in compiled code only.

`Eight` is a `Six` whose lanes are all in use. `Doubles` and `Wholes` are eight `float` or `int`.
"""

from collections.abc import Callable
from typing import Any, ClassVar

from llvmlite import ir
from numba import types
from numba.extending import intrinsic

from tajsim.simcore.engine.jit import Array
from tajsim.simcore.engine.symbols import WIDTH
from tajsim.strategies.expert.six import LANES, LanesType, Six, lanewise, repeat

Eight = Six
Operator = Callable[["Doubles", "Doubles | float"], "Doubles"]


class Doubles:
    numba_type: ClassVar[Any] = LanesType(types.float64, ir.DoubleType())
    __add__: ClassVar[Operator]
    __sub__: ClassVar[Operator]
    __rsub__: ClassVar[Operator]
    __mul__: ClassVar[Operator]
    __rmul__: ClassVar[Operator]


class Wholes:
    numba_type: ClassVar[Any] = LanesType(types.int64, ir.IntType(64))
    __add__: ClassVar[Callable[["Wholes", int], "Wholes"]]


_EIGHT, _DOUBLES, _WHOLES = Eight.numba_type, Doubles.numba_type, Wholes.numba_type
_SHORT_WHOLES = LanesType(types.int32, ir.IntType(32))
_KINDS = {kind.number: kind for kind in (_DOUBLES, _WHOLES, _SHORT_WHOLES)}


def _place(context: Any, code: Any, row: Any, args: Any) -> Any:
    data = context.make_array(row)(context, code, args[0]).data
    return code.bitcast(code.gep(data, [args[1]]), _KINDS[row.dtype].vector.as_pointer())


def _read_from(typing: Any, row: Any, start: Any) -> Any:
    def emit(context: Any, code: Any, signature: Any, args: Any) -> Any:
        return code.load(_place(context, code, row, args), align=4)

    return _KINDS[row.dtype](row, types.int64), emit


def _write_from(typing: Any, row: Any, start: Any, values: Any) -> Any:
    """A plain number stands for eight equal ones."""

    def emit(context: Any, code: Any, signature: Any, args: Any) -> Any:
        lanes = args[2] if isinstance(values, LanesType) else repeat(code, args[2])
        code.store(lanes, _place(context, code, row, args), align=4)
        return context.get_dummy_value()

    return types.none(row, types.int64, values), emit


def _counts_of(typing: Any, counts: Any, symbol: Any) -> Any:
    """`count_of` for eight packed counts."""

    def emit(context: Any, code: Any, signature: Any, args: Any) -> Any:
        shift = code.mul(args[1], args[1].type(WIDTH))
        fields = code.trunc(code.lshr(args[0], repeat(code, shift)), _SHORT_WHOLES.vector)
        return code.sitofp(code.and_(fields, fields.type([2**WIDTH - 1] * LANES)), _EIGHT.vector)

    return _EIGHT(_WHOLES, types.int64), emit


def _converter(kind: Any, other: Any, conversion: str) -> Callable[..., Any]:
    """From the other kind, or from one number for all eight."""

    def convert(context: Any, code: Any, signature: Any, args: Any) -> Any:
        return getattr(code, conversion)(args[0], kind.vector)

    def typed(typing: Any, value: Any) -> Any:
        emit = convert if value == other else lanewise(lambda code, lanes: lanes)
        return kind(types.unliteral(value)), emit

    return intrinsic(typed)


eight: Callable[[Doubles | float], Eight] = _converter(_EIGHT, _DOUBLES, "fptrunc")
doubles: Callable[[Eight | float], Doubles] = _converter(_DOUBLES, _EIGHT, "fpext")
counts_of: Callable[[Wholes, int], Eight] = intrinsic(_counts_of)
# Eight numbers of a row of `float`, `int` or `int32`, from any place in it.
read_from: Callable[[Array, int], Any] = intrinsic(_read_from)
write_from: Callable[[Array, int, Any], None] = intrinsic(_write_from)
