"""Where compiled code would not mean what Python means: a repair for it, or else a doubt."""

import dis
import operator as op
from collections.abc import Mapping
from types import CodeType
from typing import Any, NamedTuple

import numpy as np
from numba import types
from numba.core import ir

from tajsim.strategies.plugins import exact
from tajsim.strategies.plugins.arithmetic import TINY, UFUNCS, Operation
from tajsim.strategies.plugins.classes import (
    PYTHONS,
    Call,
    Classes,
    Flow,
    Printed,
    StandIn,
    bare,
    is_number,
    outcomes,
)
from tajsim.strategies.plugins.exact import Doubt, Repair

_IGNORE_ORDER = (len, bool, op.not_, sorted, set, min, max, sum, any, all, print)
_UNSTABLE = (np.argsort, np.argpartition, np.partition, "argsort")
_SEE_TYPES = ("isinstance", "hasattr", "type", "hash")

_ORDER = "the order of a set would not be Python's; use sorted(...)"
_LIST = "a constant list or set cannot do this; use a tuple or a numpy array"
_FRACTION = "a fraction would be cut to a whole number; start with 0.0 instead of 0"
_TEXT = "text that is made from a number can only be printed"


class Variant(NamedTuple):
    """A call of the plug-in's own function, with arguments for which it needs other repairs."""

    given: frozenset[tuple[str, Classes]]


def repairs(flow: Flow, given: Mapping[str, Classes]) -> dict[str, Repair | Variant]:
    """By the variable that is assigned."""
    _check_words(flow.function.__code__)
    review, found = _Review(flow, flow.solve(given)), {}
    stores = [step for step in flow.steps if isinstance(step, ir.SetItem | ir.StaticSetItem)]
    for name, value in (*flow.values, *(("", step) for step in stores)):
        try:
            if not name:
                review.check_store(value)
            elif repair := review.of_value(name, value):
                found[name] = repair
        except Doubt as doubt:
            doubt.place = doubt.place or value.loc
            raise
    return found


def _check_words(code: CodeType) -> None:
    """For what numba has already taken out of the function."""
    line = code.co_firstlineno
    for step in dis.get_instructions(code):
        line = (step.positions and step.positions.lineno) or line
        if step.opname == "PUSH_EXC_INFO":
            reason = "`try` would catch other errors than it does in Python; use `if`"
            raise Doubt(reason, ir.Loc(code.co_filename, line))
        if step.opname == "LOAD_GLOBAL" and step.argval in _SEE_TYPES:
            reason = f"{step.argval}() would see other types than it does in Python"
            raise Doubt(reason, ir.Loc(code.co_filename, line))
        if isinstance(step.argval, CodeType):
            _check_words(step.argval)


def _cuts(given: Any, taken: Any) -> bool:
    """Whether numba would lose something by making one type into the other."""
    given, taken = bare(given), bare(taken)
    if isinstance(given, types.BaseTuple) and isinstance(taken, types.BaseTuple):
        return any(map(_cuts, given, taken))
    if is_number(taken):
        given = getattr(given, "dtype", given)  # many items at once
    if not (is_number(given) and is_number(taken)) or given == types.boolean:
        return False
    if isinstance(given, types.Float) and isinstance(taken, types.Integer):
        return True
    return bool(taken == types.boolean or taken.bitwidth < given.bitwidth)


class _Review:
    def __init__(self, flow: Flow, found: Mapping[str, Classes]) -> None:
        self.flow, self.found, self.kind = flow, found, flow.kind

    def stand_ins(self, name: str) -> set[type]:
        return self.flow.stand_ins(name, self.found)

    def is_writable(self, name: str) -> bool:
        return bool(getattr(self.kind(name), "mutable", True))

    def check_store(self, step: Any) -> None:
        target, item = self.kind(step.target.name), self.kind(step.value.name)
        self.check_index(step.target.name, step)
        is_list = isinstance(target, types.List) or self.stand_ins(step.target.name)
        if is_list and _cuts(item, target.dtype):
            raise Doubt(_FRACTION)
        if isinstance(target, types.DictType) and _cuts(item, target.value_type):
            raise Doubt(_FRACTION)

    def check_index(self, name: str, step: Any) -> None:
        index = step.index if isinstance(step.index, ir.Var) else step.index_var
        owner, kind = self.kind(name), self.kind(index.name) if index else types.int64
        if Printed in self.found[name] and isinstance(owner, types.UnicodeType):
            raise Doubt(_TEXT)
        really = self.stand_ins(name)
        if set in really or (really and not isinstance(kind, types.Integer | types.SliceType)):
            raise Doubt(_LIST)
        if isinstance(owner, types.DictType) and _cuts(kind, owner.key_type):
            raise Doubt(_FRACTION)

    def of_value(self, name: str, value: Any) -> Repair | Variant | None:
        kind = self.kind(name)
        element = getattr(kind, "dtype", kind) if self.stand_ins(name) else kind
        if element == types.uint64 and int in self.found[name]:
            raise Doubt("a whole number would lose its sign, or needs more than 64 bits")
        if call := self.flow.call(value):
            return self.of_call(name, value, call)
        form = getattr(value, "op", "")
        if form in ("getitem", "static_getitem"):
            self.check_index(value.value.name, value)
        elif form in ("getiter", "exhaust_iter", "getattr"):
            owner = value.value.name
            if form != "getattr" and isinstance(self.kind(owner), types.Set):
                raise Doubt(_ORDER)
            if form == "getattr" and self.stand_ins(owner) and value.attr not in ("copy", "sort"):
                raise Doubt(_LIST)
        return None

    def of_call(self, name: str, value: Any, call: Call) -> Repair | Variant | None:
        function, names = call.function, call.arguments
        kinds = [self.kind(each) for each in names]
        if callee := self.flow.callee(value, call):
            given = self.flow.passed(call, self.found)
            same = repairs(callee, given) == callee.repairs
            return None if same else Variant(frozenset(given.items()))
        self.check_order(name, call, kinds)
        self.check_items(call, kinds)
        if is_number(self.kind(name)) and any(Printed in self.found[each] for each in names):
            raise Doubt(_TEXT)
        if any(isinstance(each, types.Array) for each in kinds):
            self.check_arrays(name, value, call)
        if function in (op.is_, op.is_not):
            self.check_identity(names, kinds)
        elif kinds and all(map(is_number, kinds)) and not call.keywords:
            return Operation(self.flow, self.found, name, call).repair()
        elif function is op.contains:
            return self.of_membership(names, kinds)
        elif function is sum and is_number(self.kind(name)):
            return self.of_sum(name, call)
        elif any(map(self.stand_ins, names)) and (value.op != "call" or function is bool):
            return self.of_stand_ins(value, call, kinds)
        return None

    def check_order(self, name: str, call: Call, kinds: list[Any]) -> None:
        function, result = call.function, self.kind(name)
        if function in (sorted, "sort") and "key" in call.keywords:
            raise Doubt("ties would be sorted in another order; sort (key, item) pairs")
        sorting = self.flow.constant(call.keywords.get("kind", ""))
        if function in _UNSTABLE and sorting not in ("stable", "mergesort"):
            raise Doubt("ties would be sorted in another order; use np.argsort(kind='stable')")
        if function in (map, filter):
            raise Doubt("what it calls cannot be checked; write [... for ... in ...]")
        if any(isinstance(each, types.Set) for each in kinds) and function not in _IGNORE_ORDER:
            is_ordered = isinstance(result, types.IterableType) and not isinstance(
                result, types.Set
            )
            if is_ordered or function in ("pop", "extend"):
                raise Doubt(_ORDER)

    def check_items(self, call: Call, kinds: list[Any]) -> None:
        """Those that a method of a list, set or dict is given."""
        owner = kinds[0] if isinstance(call.function, str) else None
        if isinstance(owner, types.DictType):
            pairs = list(zip(kinds[1:], (owner.key_type, owner.value_type), strict=False))
        elif isinstance(owner, types.List | types.Set) and call.function != "pop":
            pairs = [(item, owner.dtype) for item in kinds[1:][-1:]]
        else:
            return
        if any(_cuts(*pair) for pair in pairs):
            raise Doubt(_FRACTION)

    def check_identity(self, names: tuple[str, ...], kinds: list[Any]) -> None:
        classes = self.found[names[0]] | self.found[names[1]]
        if any(each == types.none or isinstance(each, types.EnumMember) for each in kinds):
            return
        # Python has one True, one False and one 0, which is NOTHING.
        if kinds == [types.boolean] * 2 and classes == {bool}:
            return
        if kinds == [types.int64] * 2 and classes == {int} and 0 in map(self.flow.constant, names):
            return
        raise Doubt("`is` would compare values, and not objects; use ==")

    def check_arrays(self, name: str, value: Any, call: Call) -> None:
        function, names = call.function, call.arguments
        in_place = value.op == "inplace_binop"
        written = names[:1] if in_place or function in ("sort", "fill", np.fill_diagonal) else ()
        if isinstance(function, np.ufunc):
            written = names[function.nin :]
        if not all(self.is_writable(n) for n in written if isinstance(self.kind(n), types.Array)):
            raise Doubt("parameters and constants cannot be changed; use view.memory")
        if in_place and self.may_overlap(*names):
            raise Doubt("the two sides may overlap; write x[...] = x[...] + y[...]")
        if function in UFUNCS and not in_place and isinstance(self.kind(name), types.Array):
            results = outcomes(function, *(self.found[each] for each in names))
            if results & set(TINY) and self.kind(name).dtype.bitwidth > 16:
                raise Doubt("an array of small integers would not wrap round; use astype(int)")

    def may_overlap(self, target: str, source: str) -> bool:
        """Whether `source` is a part of the array that `target` is, or is a part of."""

        def whole(name: str) -> object:
            while getattr(value := self.flow.origin(name), "op", "").endswith("getitem"):
                name = value.value.name
            return value.attr if getattr(value, "op", "") == "getattr" else id(value)

        is_part = getattr(self.flow.origin(source), "op", "").endswith("getitem")
        is_array = isinstance(self.kind(source), types.Array)
        return is_array and is_part and whole(source) == whole(target)

    def of_sum(self, name: str, call: Call) -> Repair | None:
        if self.found[name] & {*TINY, np.float32}:
            raise Doubt("numpy's small numbers would overflow or round; use int() or float()")
        if self.found[name] <= PYTHONS and len(call.arguments) == 1 and not call.keywords:
            whole = isinstance(self.kind(name), types.Integer)
            return Repair(exact.whole_sum if whole else exact.float_sum)
        return None

    def of_membership(self, names: tuple[str, ...], kinds: list[Any]) -> Repair | None:
        items, wanted = kinds
        has_stand_ins = any(isinstance(c, StandIn) for name in names for c in self.found[name])
        is_simple = not isinstance(wanted, types.Array | types.BaseTuple)
        if has_stand_ins and not (is_simple and getattr(items, "ndim", 1) == 1):
            raise Doubt(_LIST)
        element = getattr(items, "key_type", getattr(items, "dtype", wanted))
        is_cut = _cuts(wanted, element) and not isinstance(items, types.Array)
        return Repair(exact.contains) if is_cut else None

    def of_stand_ins(self, value: Any, call: Call, kinds: list[Any]) -> Repair | None:
        """An operator, or `bool`."""
        function, names = call.function, call.arguments
        really = [self.stand_ins(each) for each in names]
        if any(mine and np.ndarray in self.found[n] for n, mine in zip(names, really, strict=True)):
            raise Doubt(_LIST)
        if function is bool:
            return Repair(exact.is_filled)
        if value.op == "inplace_binop" and really[0]:
            raise Doubt("a constant list cannot be changed; write x = x + y")
        is_array = [isinstance(each, types.Array) for each in kinds]
        if any(array and not mine for array, mine in zip(is_array, really, strict=True)):
            if set().union(*really) <= {list, range}:
                return None  # numpy makes an array of the list too
        elif function is op.add and really == [{list}, {list}]:
            if not any(is_array):
                return None
            if all(is_array) and kinds[0].ndim == kinds[1].ndim:
                return Repair(exact.joined)
        elif function is op.mul and sorted(really, key=len) == [set(), {list}]:
            items, times = kinds if really[0] else kinds[::-1]
            if isinstance(times, types.Integer) and getattr(items, "ndim", 0) == 1:
                return Repair(exact.repeated if really[0] else exact.repeated_after)
        raise Doubt(_LIST)
