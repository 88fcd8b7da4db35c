"""A network's layers, in whole numbers, with the widest instructions that the processor has.

Inputs are bytes of 0 to 127 and weights are signed bytes, so the sums are exact. What follows is
rounded step by step in a fixed order. Every processor therefore gives the same result.
"""

from collections.abc import Callable
from functools import cache
from typing import Any, NamedTuple

from llvmlite import binding, ir
from numba import types
from numba.core import cgutils
from numba.extending import intrinsic
from numpy import float32, int8, int16

from tajsim.simcore.engine.jit import Array, Record, array
from tajsim.strategies.expert.six import pick, repeat
from tajsim.strategies.master.lanes import MOST_INPUT, call_llvm

BLOCK, QUAD = 16, 4  # units in one vector, and inputs that one instruction multiplies
# An edition's traits, and the steps in which they and their `shifts` are counted.
TRAITS, TRAIT_STEPS, SHIFT_STEPS = 48, 16, 64
_BYTE, _SHORT, _INT, _WORD = (ir.IntType(size) for size in (8, 16, 32, 64))
_SUMS, _FLOATS = ir.VectorType(_INT, BLOCK), ir.VectorType(ir.FloatType(), BLOCK)
_WEIGHTS = ir.VectorType(_BYTE, BLOCK * QUAD)
_DOT_PRODUCT = """define i32 @product(<16 x i8> %left, <16 x i8> %right) {
    %a = sext <16 x i8> %left to <16 x i32>
    %b = sext <16 x i8> %right to <16 x i32>
    %products = mul <16 x i32> %a, %b
    %sum = call i32 @llvm.vector.reduce.add.v16i32(<16 x i32> %products)
    ret i32 %sum
}"""


def layer_of(inputs: int, units: int) -> Any:
    """The record of a layer. A unit's value is its sum, times its scale, plus its bias."""
    assert inputs % (2 * QUAD) == units % BLOCK == 0

    class Layer(Record):
        weights: Array = array(int8, inputs // QUAD, units, QUAD)
        scales: Array = array(float32, units)
        biases: Array = array(float32, units)
        # What each trait adds to the biases. It is done once, as the network is loaded.
        shifts: Array = array(int16, TRAITS, units)

    return Layer


def _with_vnni(code: Any, sums: Any, inputs: Any, weights: Any) -> Any:
    return call_llvm(code, "llvm.x86.avx512.vpdpbusd.512", _SUMS, sums, inputs, weights)


def _with_avx2(code: Any, sums: Any, inputs: Any, weights: Any) -> Any:
    shorts, halves = ir.VectorType(_SHORT, 16), []
    for half in (range(32), range(32, 64)):
        factors = (pick(code, each, half) for each in (inputs, weights))
        pairs = call_llvm(code, "llvm.x86.avx2.pmadd.ub.sw", shorts, *factors)
        ints = ir.VectorType(_INT, 8)
        halves.append(call_llvm(code, "llvm.x86.avx2.pmadd.wd", ints, pairs, shorts([1] * 16)))
    return code.add(sums, pick(code, halves[0], range(BLOCK), halves[1]))


def _with_sdot(code: Any, sums: Any, inputs: Any, weights: Any) -> Any:
    name, ints = "llvm.aarch64.neon.sdot.v4i32.v16i8", ir.VectorType(_INT, 4)
    quarters = []
    for unit in range(0, BLOCK, 4):
        own_sums = pick(code, sums, range(unit, unit + 4))
        own_weights = pick(code, weights, range(QUAD * unit, QUAD * (unit + 4)))
        same_inputs = pick(code, inputs, range(QUAD * 4))
        quarters.append(call_llvm(code, name, ints, own_sums, same_inputs, own_weights))
    first, second = (pick(code, quarters[at], range(8), quarters[at + 1]) for at in (0, 2))
    return pick(code, first, range(BLOCK), second)


def _plainly(code: Any, sums: Any, inputs: Any, weights: Any) -> Any:
    shorts = ir.VectorType(_SHORT, BLOCK * QUAD)
    products = code.mul(code.sext(inputs, shorts), code.sext(weights, shorts))
    pairs = code.add(*(pick(code, products, range(odd, 64, 2)) for odd in range(2)))
    for odd in range(2):
        sums = code.add(sums, code.sext(pick(code, pairs, range(odd, 32, 2)), _SUMS))
    return sums


def _multiplier(context: Any) -> Callable[..., Any]:
    features = context.codegen().magic_tuple()[2].split(",")
    if "+avx512vnni" in features:
        return _with_vnni
    if "+avx2" in features:
        return _with_avx2
    return _with_sdot if _has_sdot(context.codegen()._tm) else _plainly


@cache
def _has_sdot(machine: Any) -> bool:
    """On Arm the processor's name implies it, and no feature says so. So see what LLVM emits."""
    return "sdot" in machine.emit_assembly(binding.parse_assembly(_DOT_PRODUCT))


class _Memory(NamedTuple):
    """Numbered items of one kind at an address."""

    code: Any
    address: Any
    kind: Any

    def at(self, number: Any) -> Any:
        start = self.code.inttoptr(self.address, self.kind.as_pointer())
        return self.code.gep(start, [_WORD(number) if isinstance(number, int) else number])

    def __getitem__(self, number: Any) -> Any:
        return self.code.load(self.at(number), align=1)


def _values(context: Any, code: Any, signature: Any, args: Any) -> list[Any]:
    """The units' values, in blocks. `args` begin with a layer, its inputs, their count, biases."""
    record, multiply = signature.args[0], _multiplier(context)
    blocks = record.typeof("scales").shape[0] // BLOCK
    start = code.ptrtoint(args[0], _WORD)
    weights = _Memory(code, start, _WEIGHTS)
    scales = _Memory(code, code.add(start, _WORD(record.offset("scales"))), _FLOATS)
    quads, biases = _Memory(code, args[1], _INT), _Memory(code, args[3], _FLOATS)
    # A narrow layer keeps two sums for each unit, or each step would wait for the one before.
    chains = 2 if blocks < 4 else 1
    sums = [cgutils.alloca_once_value(code, _SUMS(None)) for _ in range(chains * blocks)]
    with cgutils.for_range(code, code.lshr(args[2], _WORD(3))) as loop:
        for half in range(2):
            quad = code.add(code.shl(loop.index, _WORD(1)), _WORD(half))
            inputs = code.bitcast(repeat(code, quads[quad], BLOCK), _WEIGHTS)
            for block in range(blocks):
                row = weights[code.add(code.mul(quad, _WORD(blocks)), _WORD(block))]
                place = sums[half % chains * blocks + block]
                code.store(multiply(code, code.load(place), inputs, row), place)
    values = []
    for block in range(blocks):
        whole = code.load(sums[block])
        if chains == 2:
            whole = code.add(whole, code.load(sums[blocks + block]))
        scaled = code.fmul(code.sitofp(whole, _FLOATS), scales[block])
        values.append(code.fadd(scaled, biases[block]))
    return values


def _clamped(code: Any, values: Any) -> Any:
    for comparison, limit in ((">", 0.0), ("<", float(MOST_INPUT))):
        limits = _FLOATS([limit] * BLOCK)
        values = code.select(code.fcmp_ordered(comparison, values, limits), values, limits)
    return values


def _write_bytes(code: Any, values: list[Any], address: Any) -> Any:
    outputs = _Memory(code, address, ir.VectorType(_BYTE, BLOCK))
    for block, value in enumerate(values):
        whole = code.fptosi(_clamped(code, value), _SUMS)
        code.store(code.trunc(whole, outputs.kind), outputs.at(block), align=1)
    return ir.FloatType()(0)


def _write_floats(code: Any, values: list[Any], address: Any) -> Any:
    for block, value in enumerate(values):
        code.store(value, _Memory(code, address, _FLOATS).at(block), align=1)
    return ir.FloatType()(0)


def _weigh_up(code: Any, values: list[Any], address: Any) -> Any:
    total, *rest = (
        code.fmul(_clamped(code, value), _Memory(code, address, _FLOATS)[block])
        for block, value in enumerate(values)
    )
    for more in rest:
        total = code.fadd(total, more)
    for half in (8, 4, 2, 1):
        total = code.fadd(pick(code, total, range(half)), pick(code, total, range(half, 2 * half)))
    return code.extract_element(total, _INT(0))


def _step(finish: Callable[..., Any]) -> Callable[[Any, int, int, int, int], float]:
    def lowered(context: Any, code: Any, signature: Any, args: Any) -> Any:
        return finish(code, _values(context, code, signature, args), args[4])

    def typed(typing: Any, layer: Any, inputs: Any, count: Any, biases: Any, last: Any) -> Any:
        return types.float32(layer, *[types.int64] * 4), lowered

    return intrinsic(typed)


# Each takes a layer, the address and the count of its inputs, and the addresses of its biases and:
to_inputs = _step(_write_bytes)  # of the next layer's inputs, which it writes
to_biases = _step(_write_floats)  # of another layer's biases, which it writes
to_number = _step(_weigh_up)  # of a weight for each unit; it returns the weighted sum
