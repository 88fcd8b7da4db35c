"""Matrix products that are the same on every processor, which BLAS's are not."""

from typing import Annotated, Any

import numpy as np
from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.extending import intrinsic

from tajsim.simcore.engine.jit import Array, array_type, entry
from tajsim.strategies.expert.six import repeat
from tajsim.strategies.master.lanes import call_llvm

ROWS, COLUMNS = 8, 16  # of the block that is worked on at once
_DEPTH = 128  # terms added in one pass, so that what they read stays in the cache
_WORD, _FLOAT = ir.IntType(64), ir.FloatType()
_FLOATS = ir.VectorType(_FLOAT, COLUMNS)
Matrix = Annotated[Array, array_type(np.float32, 2)]


def _emit_block(context: Any, code: Any, signature: Any, args: Any) -> Any:
    left, down, along, right, result, width, terms = args

    def at(address: Any, count: Any, step: Any, kind: Any) -> Any:
        return code.inttoptr(code.add(address, code.mul(count, step)), kind.as_pointer())

    places = [at(result, _WORD(row), width, _FLOATS) for row in range(ROWS)]
    sums = [cgutils.alloca_once_value(code, code.load(place, align=4)) for place in places]
    with cgutils.for_range(code, terms) as loop:
        factors = code.load(at(right, loop.index, width, _FLOATS), align=4)
        column = code.add(left, code.mul(loop.index, along))
        for row, total in enumerate(sums):
            value = repeat(code, code.load(at(column, _WORD(row), down, _FLOAT)), COLUMNS)
            fused = call_llvm(code, "llvm.fma.v16f32", _FLOATS, value, factors, code.load(total))
            code.store(fused, total)
    for place, total in zip(places, sums, strict=True):
        code.store(code.load(total), place, align=4)
    return context.get_dummy_value()


@intrinsic
def _add_block(
    typing: Any, left: Any, down: Any, along: Any, right: Any, result: Any, width: Any, terms: Any
) -> Any:
    """Addresses and steps are in bytes."""
    return types.none(*[types.int64] * 7), _emit_block


@entry
def _add_product(left: int, down: int, along: int, right: Matrix, result: Matrix) -> None:
    width = right.strides[0]
    for term in range(0, len(right), _DEPTH):
        terms = min(_DEPTH, len(right) - term)
        for row in range(0, len(result), ROWS):
            for column in range(0, right.shape[1], COLUMNS):
                factors = np.int64(right.ctypes.data) + term * width + 4 * column
                block = np.int64(result.ctypes.data) + row * width + 4 * column
                start = left + row * down + term * along
                _add_block(start, down, along, factors, block, width, terms)


def product(left: Array, right: Array) -> Array:
    """`left @ right`, for a result whose sides are multiples of ROWS and COLUMNS."""
    assert left.dtype == np.float32
    assert len(left) % ROWS == right.shape[1] % COLUMNS == left.shape[1] - len(right) == 0
    result = np.zeros((len(left), right.shape[1]), np.float32)
    down, along = left.strides
    _add_product(left.ctypes.data, down, along, np.ascontiguousarray(right), result)
    return result
