"""Operations on single numbers: where numba's differ from Python's, a repair or a doubt."""

import math
import operator as op
from collections.abc import Mapping
from typing import Any

import numpy as np
from numba import types
from numba.core import ir

from tajsim.strategies.plugins import exact
from tajsim.strategies.plugins.classes import PYTHONS, Call, Classes, Flow, outcomes
from tajsim.strategies.plugins.exact import Doubt, Repair

UFUNCS: dict[Any, Any] = {op.add: np.add, op.sub: np.subtract, op.mul: np.multiply}
UFUNCS |= {op.truediv: np.divide, op.floordiv: np.floor_divide, op.mod: np.remainder}
UFUNCS |= {op.pow: np.power, op.lshift: np.left_shift}
TINY = (np.int8, np.uint8, np.int16, np.uint16)

_COMPARISONS = (op.eq, op.ne, op.lt, op.le, op.gt, op.ge)
_CHECKED = {op.add: exact.add, op.sub: exact.subtract, op.mul: exact.multiply}
_CHECKED |= {op.lshift: exact.shift_left}
_KEEP_LOW_BITS = (op.add, op.sub, op.mul, op.xor, op.or_, op.and_)
_TRUTH = "numpy's and Python's truth values do sums differently; use int(...) or `not`"
_NEGATIVE_SHIFT = "a shift is negative"


class Operation:
    """A call whose arguments are all numbers, and whose result is the variable `name`."""

    def __init__(self, flow: Flow, found: Mapping[str, Classes], name: str, call: Call) -> None:
        self.flow, self.name, self.kind = flow, name, flow.kind(name)
        self.function, self.arguments = call.function, call.arguments
        self.operands, self.results = [found[each] for each in call.arguments], found[name]
        self.floats = [isinstance(flow.kind(each), types.Float) for each in call.arguments]

    def repair(self) -> Repair | None:
        function, floats = self.function, self.floats
        if self.kind == types.float32 and self.results == {float} and function is not float:
            raise Doubt("this would be worked out in float32; use astype(float)")
        home = getattr(function, "__module__", None)
        if home == "_operator":
            return self._of_operator()
        if function is range and any(floats):
            raise Doubt("range takes whole numbers")
        if function in (int, round, math.floor, math.ceil, math.trunc) and floats == [True]:
            return Repair(exact.made_whole(function), "a number is NaN, or needs more than 64 bits")
        if function is round and len(floats) == 2:
            if self.operands[0] <= PYTHONS:
                return Repair(exact.rounded, "round() was given too many digits")
            if float in self.operands[0]:
                raise Doubt("numpy and Python round differently; use round(float(x), n)")
        if function in (min, max) and any(floats) and len(floats) == 2:
            return Repair(exact.larger if function is max else exact.smaller)
        if home == "math" and isinstance(self.kind, types.Float):
            failure = f"math.{function.__name__} has no result for this number"
            return Repair(exact.in_domain(function, len(floats)), failure)
        return None

    def _of_operator(self) -> Repair | None:
        function, results = self.function, outcomes(self.function, *self.operands)
        if TypeError in results and all(each & {bool, np.bool_} for each in self.operands):
            raise Doubt(_TRUTH)
        if function is op.invert and self.kind == types.boolean and results != {np.bool_}:
            raise Doubt(_TRUTH)
        if function in (op.add, op.invert) and np.bool_ in results and len(results) > 1:
            raise Doubt(_TRUTH)
        if function in (op.neg, op.invert) and results & {np.uint8, np.uint16, np.uint32}:
            raise Doubt("an unsigned number would wrap round differently; use int(...)")
        if function is op.add and np.bool_ in results:
            return Repair(exact.either)
        if function in _COMPARISONS:
            return self._of_comparison()
        if function in UFUNCS and (repair := self._of_numpys(results)):
            return repair
        if function is op.pow and isinstance(self.kind, types.Float):
            failure = "a power is too large, or is no real number"
            return Repair(exact.power if results <= PYTHONS else exact.numpy_power, failure)
        if self.kind == types.int64 and (int in results or function in (op.rshift, op.pow)):
            return self._of_whole_numbers() if len(self.arguments) == 2 else None
        return None

    def _of_comparison(self) -> Repair | None:
        if outcomes(op.mul, *self.operands) == {np.float32}:
            return Repair(exact.in_numpy(self.function, np.float32))
        kinds = set(map(self.flow.kind, self.arguments))
        constants = [each for each in map(self.flow.constant, self.arguments) if each is not None]
        if (
            kinds == {types.int64, types.float64}
            and self.operands[0] | self.operands[1] <= PYTHONS
            and all(abs(each) >= exact.WHOLE_FLOATS for each in constants)
        ):
            return Repair(exact.compared(self.function), "a number is too large to compare")
        return None

    def _of_numpys(self, results: Classes) -> Repair | None:
        """numpy keeps to its small types where numba widens, and divides by 0 without an error."""
        function = self.function
        if np.float32 in results and np.float64 not in results:
            return Repair(exact.in_numpy(UFUNCS[function], np.float32))
        small = [kind for kind in (*TINY, np.int32, np.uint32) if kind in results]
        divides = function in (op.truediv, op.floordiv, op.mod)
        may_be_zero = divides and not self.flow.constant(self.arguments[1])
        if len(results) == 1 and not results & PYTHONS and (small or may_be_zero):
            return Repair(exact.in_numpy(UFUNCS[function], *results))
        if small and not any(self.floats):
            failure = f"a whole number does not fit numpy's {small[0].__name__}"
            return Repair(exact.within(function, small[0]), failure)
        return None

    def _of_whole_numbers(self) -> Repair | None:
        function, flow = self.function, self.flow
        second = flow.constant(self.arguments[1])
        is_short = isinstance(second, int) and 0 <= second < 64
        if function is op.pow:
            exponent = flow.call(flow.origin(self.arguments[1]))
            if (exponent and exponent.function is op.neg) or (second or 0) < 0:
                raise Doubt("a whole number to a negative power would be 0; write 2.0 ** n")
            failure = "a power of a whole number is a fraction (write 2.0 ** n) or is too large"
            return Repair(exact.whole_power, failure)
        if function is op.rshift and not is_short:
            return Repair(exact.shift_right, _NEGATIVE_SHIFT)
        if function not in _CHECKED:
            return None
        if not _only_low_bits(flow, self.name):
            return Repair(_CHECKED[function])
        needed = function is op.lshift and not is_short
        return Repair(exact.shift_low_bits, _NEGATIVE_SHIFT) if needed else None


def _only_low_bits(flow: Flow, name: str) -> bool:
    """Whether a number is cut short before it is used, as in a hash. It may then overflow."""
    for target, value in flow.uses[name]:
        if target is None or flow.kind(target) != types.int64:
            return False
        function, names, _ = flow.call(value) or Call(None, (name,), {})
        others = [flow.constant(each) for each in names if each != name]
        other = others[0] if others and isinstance(others[0], int) else -1
        if function is op.and_ and other >= 0:
            continue
        if function is op.mod and names[0] == name and other > 0 and other.bit_count() == 1:
            continue
        # A loop passes through a phi, which is neither, so this ends.
        passes_on = isinstance(value, ir.Var) or function in _KEEP_LOW_BITS
        if not (passes_on and _only_low_bits(flow, target)):
            return False
    return True
