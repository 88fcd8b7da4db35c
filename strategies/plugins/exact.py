"""Operations as Python does them, for where numba's own differ.

Each gives its result, and whether that is Python's. If it is not, the run stops.
"""

import math
import sys
from collections.abc import Callable
from functools import cache
from typing import Any, NamedTuple

import numpy as np
from numba import types
from numba.extending import intrinsic, register_jitable

Exact = Callable[..., tuple[Any, bool]]

WHOLE_FLOATS = 2**53  # up to here a float holds every whole number
_COMPENSATES = sys.version_info >= (3, 12)


class Repair(NamedTuple):
    function: Any  # one of this module's
    failure: str = "a whole number needs more than 64 bits"  # what it means if that has no result


class Doubt(Exception):
    """There is no repair: compiled, this line might not do what it does in Python."""

    def __init__(self, reason: str, place: Any = None) -> None:
        super().__init__(reason)
        self.reason, self.place = reason, place


def _checked(instruction: str) -> Any:
    def emit(context: Any, code: Any, signature: Any, args: Any) -> Any:
        both = getattr(code, instruction)(*args)
        parts = code.extract_value(both, 0), code.not_(code.extract_value(both, 1))
        return context.make_tuple(code, signature.return_type, parts)

    signature = types.Tuple([types.int64, types.boolean])(types.int64, types.int64)
    return intrinsic(lambda typing, a, b: (signature, emit))


add, subtract, multiply = (_checked(f"s{name}_with_overflow") for name in ("add", "sub", "mul"))


def shift_left(a: int, b: int) -> tuple[int, bool]:
    result = a << (b & 63)
    return result, b >= 0 and (a == 0 or (b < 64 and result >> b == a))


def shift_low_bits(a: int, b: int) -> tuple[int, bool]:
    return (a << b if b < 64 else 0), b >= 0


def shift_right(a: int, b: int) -> tuple[int, bool]:
    return a >> min(b, 63), b >= 0


def whole_power(a: int, b: int) -> tuple[int, bool]:
    if abs(a) < 2:
        return (a if b & 1 else abs(a) if b else 1), b >= 0 or a != 0
    result, fits = 1, 0 <= b < 64
    for _ in range(b if fits else 0):
        result, within = multiply(result, a)
        fits &= within
    return result, fits


def power(a: float, b: float) -> tuple[float, bool]:
    """numba multiplies again and again, which rounds differently."""
    result = math.pow(a + 0.0, b + 0.0)
    return result, math.isfinite(result) or not (math.isfinite(a) and math.isfinite(b))


def numpy_power(a: float, b: float) -> tuple[float, bool]:
    return math.pow(a + 0.0, b + 0.0), True


def rounded(x: float, digits: int) -> tuple[float, bool]:
    """Python rounds the true product: 0.15 is under 0.15, though ten times it is 1.5."""
    scale = math.pow(10.0, abs(digits) + 0.0)
    if not math.isfinite(x) or digits > 22 or digits < -22:
        return x, not math.isfinite(x)
    scaled = x * scale if digits >= 0 else x / scale
    whole = np.rint(scaled)
    if abs(scaled - whole) == 0.5:
        excess = _lost(x, scale) if digits >= 0 else x - scaled * scale - _lost(scaled, scale)
        whole = scaled + math.copysign(0.5, excess) if excess else whole
    if abs(scaled) >= WHOLE_FLOATS / 2:
        return x, abs(scaled) >= WHOLE_FLOATS * 4
    return (whole / scale if digits >= 0 else whole * scale), True


@register_jitable
def _lost(a: float, b: float) -> float:
    """What rounding takes from a product, by Dekker's splitting into halves."""
    a_high, b_high = a * 134217729.0, b * 134217729.0
    a_high, b_high = a_high - (a_high - a), b_high - (b_high - b)
    a_low, b_low = a - a_high, b - b_high
    return a_high * b_high - a * b + a_high * b_low + a_low * b_high + a_low * b_low


def whole_sum(items: Any) -> tuple[int, bool]:
    total, fits = 0, True
    for item in items:
        total, within = add(total, item)
        fits &= within
    return total, fits


def float_sum(items: Any) -> tuple[float, bool]:
    """From 3.12, Python makes up for what each addition loses."""
    total, lost = 0.0, 0.0
    for item in items:
        new = total + item
        lost += total - new + item if abs(total) >= abs(item) else item - new + total
        total = new
    return (total + lost if _COMPENSATES and math.isfinite(lost) else total), True


def larger(a: float, b: float) -> tuple[float, bool]:
    """It keeps the first if either is NaN."""
    return (b if b > a else a), True


def smaller(a: float, b: float) -> tuple[float, bool]:
    return (b if b < a else a), True


def contains(items: Any, wanted: float) -> tuple[bool, bool]:
    found = False
    for item in items:
        found |= item == wanted
    return found, True


def joined(first: Any, second: Any) -> tuple[Any, bool]:
    return np.concatenate((first, second)), True


def repeated(items: Any, times: int) -> tuple[Any, bool]:
    result = np.empty(len(items) * max(times, 0), items.dtype)
    for index in range(len(result)):
        result[index] = items[index % len(items)]
    return result, True


def repeated_after(times: int, items: Any) -> tuple[Any, bool]:
    return _repeated(items, times)


_repeated = register_jitable(repeated)


def is_filled(items: Any) -> tuple[bool, bool]:
    return len(items) > 0, True


def either(a: bool, b: bool) -> tuple[bool, bool]:
    """The sum of two of numpy's truth values."""
    return bool(a) | bool(b), True


@cache
def in_numpy(operation: Any, kind: type) -> Exact:
    """With both sides made one of numpy's classes, as numpy does."""
    return lambda a, b: (operation(kind(a), kind(b)), True)


@cache
def within(operation: Any, kind: type) -> Exact:
    """For a result that may be one of numpy's small integers, which would wrap round."""
    least, most = int(np.iinfo(kind).min), int(np.iinfo(kind).max)

    def checked(a: int, b: int) -> tuple[int, bool]:
        result = operation(np.int64(a), np.int64(b))
        return result, least <= result <= most

    return checked


@cache
def compared(operation: Any) -> Exact:
    """Python compares a whole number with a float exactly, and numba as two floats."""
    return lambda a, b: (
        operation(a, b),
        a != b or abs(a) <= WHOLE_FLOATS or (abs(a + 0.0) < 2.0**63 and int(a) == int(b)),
    )


@cache
def made_whole(function: Any) -> Exact:
    return lambda x: (function(x), abs(x) < 2.0**63)


@cache
def in_domain(function: Any, arguments: int) -> Exact:
    """Where `math` raises an error, numba gives NaN or infinity."""

    def of_one(x: float) -> tuple[float, bool]:
        result = function(x)
        return result, math.isfinite(result) or math.isnan(x) or (
            math.isinf(x) and result == result
        )

    def of_two(x: float, y: float) -> tuple[float, bool]:
        result = function(x, y)
        return result, math.isfinite(result) or not (math.isfinite(x) and math.isfinite(y))

    return of_one if arguments == 1 else of_two
