"""`Six`: one number for each of the six symbols, worked on at once, in compiled code only.

The operators act symbol by symbol, and a plain number stands for six equal ones. Each step is
exactly rounded and sums have a fixed order, so every processor gives the same result.
"""

import operator
from collections.abc import Callable, Sequence
from typing import Any, ClassVar

from llvmlite import ir
from numba import types
from numba.core.typing.templates import AbstractTemplate, infer_global
from numba.extending import intrinsic, lower_builtin, models, register_model

from tajsim.simcore.engine.jit import Array
from tajsim.simcore.engine.state import SYMBOL_COUNT
from tajsim.simcore.engine.symbols import WIDTH

# Processors come with eight lanes. A Six never reads the two spare ones.
LANES = 8
_FLOATS = ir.VectorType(ir.FloatType(), LANES)
_INDEX = ir.IntType(32)


class LanesType(types.Type):
    """numba's type for LANES numbers of one kind. See also `eight`."""

    def __init__(self, number: Any, element: Any) -> None:
        super().__init__(f"Lanes({number})")
        self.number, self.element = number, element

    @property
    def vector(self) -> Any:
        return ir.VectorType(self.element, LANES)


@register_model(LanesType)
class _LanesModel(models.PrimitiveModel):
    def __init__(self, manager: Any, kind: Any) -> None:
        super().__init__(manager, kind, kind.vector)


_SIX = LanesType(types.float32, ir.FloatType())
Operator = Callable[["Six", "Six | float"], "Six"]


class Six:
    """A comparison gives 1 where it holds and 0 where it does not."""

    numba_type: ClassVar[Any] = _SIX
    __add__: ClassVar[Operator]
    __radd__: ClassVar[Operator]
    __sub__: ClassVar[Operator]
    __rsub__: ClassVar[Operator]
    __mul__: ClassVar[Operator]
    __rmul__: ClassVar[Operator]
    __truediv__: ClassVar[Operator]
    __rtruediv__: ClassVar[Operator]
    __gt__: ClassVar[Operator]
    __lt__: ClassVar[Operator]


def pick(code: Any, vector: Any, lanes: Sequence[int], other: Any = None) -> Any:
    order = ir.Constant(ir.VectorType(_INDEX, len(lanes)), list(lanes))
    return code.shuffle_vector(vector, vector if other is None else other, order)


def repeat(code: Any, value: Any, count: int = LANES) -> Any:
    empty = ir.Constant(ir.VectorType(value.type, count), None)
    return pick(code, code.insert_element(empty, value, _INDEX(0)), [0] * count)


def lanewise(emit: Callable[..., Any]) -> Callable[..., Any]:
    """Lower an operation on vectors, repeating each plain number in every lane first."""

    def lowered(context: Any, code: Any, signature: Any, args: Any) -> Any:
        lanes = signature.return_type
        vectors = (
            value if kind == lanes else repeat(code, context.cast(code, value, kind, lanes.number))
            for value, kind in zip(args, signature.args, strict=True)
        )
        return emit(code, *vectors)

    return lowered


def _define(emit: Callable[..., Any], *operations: Any) -> None:
    class Typing(AbstractTemplate):
        def generic(self, args: Any, keywords: Any) -> Any:
            kinds = {kind for kind in args if isinstance(kind, LanesType)}
            return kinds.pop()(*map(types.unliteral, args)) if len(kinds) == 1 else None

    for operation in operations:
        infer_global(operation)(Typing)
        for kinds in ((LanesType, LanesType), (LanesType, types.Number), (types.Number, LanesType)):
            lower_builtin(operation, *kinds)(lanewise(emit))


def _add(code: Any, a: Any, b: Any) -> Any:
    return code.add(a, b) if isinstance(a.type.element, ir.IntType) else code.fadd(a, b)


def _exceeds(code: Any, a: Any, b: Any) -> Any:
    return code.select(code.fcmp_ordered(">", a, b), _FLOATS([1.0] * LANES), _FLOATS(None))


_define(_add, operator.add, operator.iadd)
_define(lambda code, a, b: code.fsub(a, b), operator.sub, operator.isub)
_define(lambda code, a, b: code.fmul(a, b), operator.mul, operator.imul)
_define(lambda code, a, b: code.fdiv(a, b), operator.truediv)
_define(_exceeds, operator.gt)
_define(lambda code, a, b: _exceeds(code, b, a), operator.lt)


def _chooser(comparison: str) -> Callable[[Six | float, Six | float], Six]:
    emit = lanewise(lambda code, a, b: code.select(code.fcmp_ordered(comparison, a, b), a, b))
    return intrinsic(lambda typing, a, b: (_SIX(types.unliteral(a), types.unliteral(b)), emit))


def _unpacker(width: int) -> Callable[[int], Six]:
    """Each lane takes the two bytes that hold its field, and shifts the rest away."""
    starts = [width * min(lane, SYMBOL_COUNT - 1) for lane in range(LANES)]
    wanted = [start // 8 + byte % 2 for start in starts for byte in range(4)]

    def emit(context: Any, code: Any, signature: Any, args: Any) -> Any:
        words = ir.VectorType(_INDEX, LANES)
        packed = code.bitcast(args[0], ir.VectorType(ir.IntType(8), 8))
        fields = code.bitcast(pick(code, packed, wanted), words)
        fields = code.lshr(fields, words([start % 8 for start in starts]))
        return code.sitofp(code.and_(fields, words([2**width - 1] * LANES)), _FLOATS)

    return intrinsic(lambda typing, packed: (_SIX(types.int64), emit))


def _total(typing: Any, six: Any) -> Any:
    def emit(context: Any, code: Any, signature: Any, args: Any) -> Any:
        kept = [lane if lane < SYMBOL_COUNT else LANES for lane in range(LANES)]
        vector, size = pick(code, args[0], kept, _FLOATS(None)), LANES
        while size > 1:
            size //= 2
            halves = (pick(code, vector, list(range(start, start + size))) for start in (0, size))
            vector = code.fadd(*halves)
        return code.fpext(code.extract_element(vector, _INDEX(0)), ir.DoubleType())

    return types.float64(_SIX), emit


def _six_of(typing: Any, a: Any, b: Any, c: Any, d: Any, mogul: Any, elephant: Any) -> Any:
    def emit(context: Any, code: Any, signature: Any, args: Any) -> Any:
        vector = _FLOATS(None)
        for lane, value in enumerate(args):
            vector = code.insert_element(vector, code.fptrunc(value, ir.FloatType()), _INDEX(lane))
        return vector

    return _SIX(*[types.float64] * SYMBOL_COUNT), emit


def _at(typing: Any, six: Any, symbol: Any) -> Any:
    def emit(context: Any, code: Any, signature: Any, args: Any) -> Any:
        return code.fpext(code.extract_element(*args), ir.DoubleType())

    return types.float64(_SIX, types.int64), emit


def _holds(code: Any, condition: Any) -> Any:
    return code.fcmp_ordered("!=", condition, _FLOATS(None))


def _where(typing: Any, condition: Any, yes: Any, no: Any) -> Any:
    emit = lanewise(lambda code, test, a, b: code.select(_holds(code, test), a, b))
    return _SIX(_SIX, types.unliteral(yes), types.unliteral(no)), emit


def _place(context: Any, code: Any, kind: Any, row: Any) -> Any:
    return code.bitcast(context.make_array(kind)(context, code, row).data, _FLOATS.as_pointer())


def _read(typing: Any, row: Any) -> Any:
    def emit(context: Any, code: Any, signature: Any, args: Any) -> Any:
        return code.load(_place(context, code, row, args[0]), align=4)

    return _SIX(row), emit


def _write(typing: Any, row: Any, six: Any) -> Any:
    def emit(context: Any, code: Any, signature: Any, args: Any) -> Any:
        code.store(args[1], _place(context, code, row, args[0]), align=4)
        return context.get_dummy_value()

    return types.none(row, _SIX), emit


larger, smaller = _chooser(">"), _chooser("<")
counted, flagged = _unpacker(WIDTH), _unpacker(1)  # from packed symbols; from a set of prizes
total: Callable[[Six], float] = intrinsic(_total)
six_of: Callable[[float, float, float, float, float, float], Six] = intrinsic(_six_of)
where: Callable[[Six, Six | float, Six | float], Six] = intrinsic(_where)
at: Callable[[Six, int], float] = intrinsic(_at)
# A record keeps a Six as a row of LANES float32.
read: Callable[[Array], Six] = intrinsic(_read)
write: Callable[[Array, Six], None] = intrinsic(_write)
