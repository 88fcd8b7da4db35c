"""Eight small counts as the bytes of one integer, worked on at once, in compiled code only.

Bytes 0 to 5 are the six symbols, and byte 6 counts cards. The networks read such bytes as they are.
"""

from collections.abc import Callable
from typing import Any

from llvmlite import ir
from numba import types
from numba.extending import intrinsic
from numpy import int32

from tajsim.simcore.engine.jit import Array, Record, array, kernel
from tajsim.simcore.engine.state import ELEPHANT, MOGUL, SYMBOL_COUNT
from tajsim.simcore.engine.symbols import WIDTH
from tajsim.strategies.expert.six import repeat

LANES, CARDS_LANE, MOST_SYMBOLS_ON_A_CARD = 8, 6, 3
EACH = sum(1 << 8 * symbol for symbol in range(SYMBOL_COUNT))
PALACE_LANES, ELEPHANT_LANE = 2 ** (8 * (MOGUL + 1)) - 1, 1 << 8 * ELEPHANT
# A network's input is at most 127. Counts stop at a quarter of that, so four of them may be added.
MOST_INPUT, MOST_COUNT = 127, 31

_WORD, _INDEX = ir.IntType(64), ir.IntType(32)
_BYTES, _COUNTS, _WORDS = (ir.VectorType(ir.IntType(size), LANES) for size in (8, 32, 64))


class Planes(Record):
    """For one group of cards: the slots that show each symbol at least once, twice and thrice."""

    slots: Array = array(int32, MOST_SYMBOLS_ON_A_CARD, LANES)


def call_llvm(code: Any, name: str, result: Any, *arguments: Any) -> Any:
    kind = ir.FunctionType(result, [argument.type for argument in arguments])
    return code.call(code.module.declare_intrinsic(name, fnty=kind), arguments)


def _lanewise(emit: Callable[..., Any]) -> Callable[[int, int], int]:
    def lowered(context: Any, code: Any, signature: Any, args: Any) -> Any:
        return code.bitcast(emit(code, *(code.bitcast(each, _BYTES) for each in args)), _WORD)

    return intrinsic(lambda typing, a, b: (types.int64(types.int64, types.int64), lowered))


def _named(name: str) -> Callable[[int, int], int]:
    return _lanewise(lambda code, a, b: call_llvm(code, f"llvm.{name}.v8i8", _BYTES, a, b))


def _of_one(emit: Callable[..., Any]) -> Callable[[int], int]:
    def lowered(context: Any, code: Any, signature: Any, args: Any) -> Any:
        return emit(code, args[0])

    return intrinsic(lambda typing, a: (types.int64(types.int64), lowered))


def _narrowed(code: Any, counts: Any) -> Any:
    most = counts.type([MOST_COUNT] * LANES)
    counts = code.select(code.icmp_unsigned("<", counts, most), counts, most)
    return code.bitcast(code.trunc(counts, _BYTES), _WORD)


def _counted(code: Any, packed: Any) -> Any:
    shifts = _WORDS([WIDTH * min(lane, SYMBOL_COUNT) for lane in range(LANES)])
    fields = code.lshr(repeat(code, packed, LANES), shifts)
    return _narrowed(code, code.trunc(code.and_(fields, _WORDS([2**WIDTH - 1] * LANES)), _COUNTS))


def _flagged(code: Any, members: Any) -> Any:
    flags = code.bitcast(code.trunc(members, ir.IntType(LANES)), ir.VectorType(ir.IntType(1), 8))
    return code.bitcast(code.zext(flags, _BYTES), _WORD)


def _total(code: Any, lanes: Any) -> Any:
    counts = code.zext(code.bitcast(lanes, _BYTES), _COUNTS)
    return code.zext(call_llvm(code, "llvm.vector.reduce.add.v8i32", _INDEX, counts), _WORD)


def _over_planes(measure: Callable[[Any, Any], Any]) -> Callable[[Planes, int], int]:
    def lowered(context: Any, code: Any, signature: Any, args: Any) -> Any:
        planes = code.bitcast(args[0], _COUNTS.as_pointer())
        slots, total = repeat(code, code.trunc(args[1], _INDEX), LANES), _COUNTS(None)
        for plane in range(MOST_SYMBOLS_ON_A_CARD):
            showing = code.load(code.gep(planes, [_INDEX(plane)]), align=4)
            total = code.add(total, measure(code, code.and_(showing, slots)))
        return _narrowed(code, total)

    return intrinsic(lambda typing, planes, slots: (types.int64(planes, types.int64), lowered))


larger, smaller = _named("umax"), _named("umin")
plus = _lanewise(lambda code, a, b: code.add(a, b))
minus = _named("usub.sat")  # never below 0
exceeds = _lanewise(lambda code, a, b: code.zext(code.icmp_signed(">", a, b), _BYTES))
where = _lanewise(
    lambda code, flags, a: code.select(code.icmp_signed(">", flags, _BYTES(None)), a, _BYTES(None))
)
counted = _of_one(_counted)  # from the engine's packed symbols
flagged = _of_one(_flagged)  # 1 for each member of a set
total = _of_one(_total)
symbols_on = _over_planes(lambda code, slots: call_llvm(code, "llvm.ctpop.v8i32", _COUNTS, slots))
most_on_one_card = _over_planes(
    lambda code, slots: code.zext(code.icmp_unsigned("!=", slots, _COUNTS(None)), _COUNTS)
)


@kernel
def lane(lanes: int, number: int) -> int:
    return lanes >> 8 * number & 255


@kernel
def as_input(value: int) -> int:
    return min(max(value, 0), MOST_INPUT)
