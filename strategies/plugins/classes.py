"""The classes that each variable of a compiled function could have in plain Python.

numba's types do not say. It has one type for `bool` and `numpy.bool_`, which add differently, and
it is given an array in place of a constant list.
"""

import math
import operator
from collections import defaultdict
from collections.abc import Callable, Iterable, Mapping
from contextlib import suppress
from itertools import product
from typing import Any, NamedTuple

import numpy as np
from numba import types
from numba.core import ir
from numba.extending import typeof_impl
from numba.np.numpy_support import as_dtype

from tajsim.strategies.plugins.lookups import Lookup

# Classes of numbers, `np.ndarray`, `StandIn`, `At` and `Printed`. A container has its items' too.
Classes = frozenset[Any]
NONE: Classes = frozenset()
PYTHONS: Classes = frozenset({bool, int, float})
_GIVE_PYTHONS = (int, float, bool, len, range, any, all, ord)
_MUTABLE = (types.List, types.Set, types.DictType)


class StandIn(NamedTuple):
    """An array of this many dimensions, or a tuple if 0, is really one of these."""

    kind: type
    dimensions: int


class At(NamedTuple):
    """A class of one place in a tuple."""

    place: int
    held: Any


class Printed:
    """Text that was made from a number, which compiled code may spell differently."""


class _StandsIn:
    """numba works out conditions on constants in Python, so operators go to the original."""

    original: Any
    classes: Classes


def _delegated(name: str) -> Callable[..., Any]:
    def method(self: _StandsIn, *others: Any) -> Any:
        values = [getattr(each, "original", each) for each in (self, *others)]
        return getattr(operator, name)(*values)

    return method


for _name in ("eq", "ne", "lt", "le", "gt", "ge", "contains", "add", "mul", "sub", "and", "or"):
    setattr(_StandsIn, f"__{_name}__", _delegated(f"__{_name}__"))
_StandsIn.__bool__ = _delegated("truth")  # type: ignore[attr-defined]


class ArrayStandIn(_StandsIn, np.ndarray):
    def __repr__(self) -> str:
        return repr(np.asarray(self))

    __str__ = __repr__


class TupleStandIn(_StandsIn, tuple[Any, ...]):
    pass


typeof_impl.register(TupleStandIn)(lambda items, context: typeof_impl(tuple(items), context))


def classes_of(value: Any) -> Classes:
    """Those of a constant."""
    if isinstance(value, _StandsIn):
        return value.classes
    if isinstance(value, np.ndarray):
        return frozenset({np.ndarray, value.dtype.type})
    if isinstance(value, tuple):
        return _placed(map(classes_of, value))
    if isinstance(value, Lookup):
        # Found by number, its tuples come as rows of an array.
        values = value.entries.values()
        rows = {StandIn(list, n) for each in values if type(each) is tuple for n in (1, 2)}
        return flat(NONE.union(*map(classes_of, values))) | rows
    if isinstance(value, np.number | np.bool_):
        return frozenset({type(value)})
    return frozenset([kind for kind in (bool, int, float) if isinstance(value, kind)][:1])


def _placed(parts: Iterable[Classes]) -> Classes:
    return frozenset(At(place, held) for place, part in enumerate(parts) for held in part)


def flat(classes: Classes) -> Classes:
    return NONE.union(*(flat(frozenset({c.held})) if isinstance(c, At) else {c} for c in classes))


def _from_place(classes: Classes, place: int | None) -> Classes:
    kept = (c for c in classes if not isinstance(c, At) or place in (None, c.place))
    return frozenset(c.held if isinstance(c, At) else c for c in kept)


def numbers(classes: Classes) -> Classes:
    known = (c for c in flat(classes) if isinstance(c, type))
    return frozenset(c for c in known if c in PYTHONS or issubclass(c, np.number | np.bool_))


def outcomes(operation: Callable[..., Any], *operands: Classes) -> Classes:
    """The classes of an operation's result, found by trying it. TypeError is one of them."""
    found = set[type]()
    for kinds in product(*map(numbers, operands)):
        try:
            found.add(type(operation(*(kind(1) for kind in kinds))))
        except (TypeError, DeprecationWarning):
            found.add(TypeError)
    return frozenset(found)


def bare(kind: Any) -> Any:
    return types.unliteral(kind.type if isinstance(kind, types.Optional) else kind)


def is_number(kind: Any) -> bool:
    return isinstance(kind, types.Integer | types.Float | types.Boolean)


def _usual(kind: Any, *, numpys: bool = False) -> Classes:
    """What a value of this type is, when nothing more is known."""
    kind = bare(kind)
    if isinstance(kind, types.Array):
        return _usual(kind.dtype, numpys=True) | {np.ndarray}
    if isinstance(kind, types.BaseTuple):
        return _placed(_usual(part, numpys=numpys) for part in kind)
    if is_number(kind):
        own = {types.boolean: bool, types.int64: int, types.float64: float}
        return frozenset({own[kind] if kind in own and not numpys else as_dtype(kind).type})
    if isinstance(kind, types.IterableType):
        with suppress(AttributeError):
            return _usual(kind.iterator_type.yield_type, numpys=numpys)
    return NONE


class Call(NamedTuple):
    """An operator, function or method, and its arguments. A method's object is the first."""

    function: Any  # a method's name
    arguments: tuple[str, ...]
    keywords: dict[str, str]


class Flow:
    """One function, as numba has typed it."""

    def __init__(self, state: Any) -> None:
        self.function, self.types = state.func_id.func, dict(state.typemap)
        self.signatures = dict(state.calltypes)
        self.steps = [step for block in state.func_ir.blocks.values() for step in block.body]
        assignments = (step for step in self.steps if isinstance(step, ir.Assign))
        self.values = [(step.target.name, step.value) for step in assignments]
        self.definitions = dict(self.values)
        self.uses = defaultdict[str, list[tuple[str | None, Any]]](list)  # as in `values`
        for step in self.steps:
            name, value = (
                (step.target.name, step.value) if isinstance(step, ir.Assign) else (None, step)
            )
            for each in step.list_vars():
                if each.name != name:
                    self.uses[each.name].append((name, value))
        self.repairs: dict[str, Any] = {}  # those that it is compiled with
        self._solved: dict[object, dict[str, Classes]] = {}

    def kind(self, name: str) -> Any:
        return bare(self.types[name])

    def origin(self, name: str) -> Any:
        """The expression or constant behind a variable, through any copies."""
        value = self.definitions.get(name)
        for _ in self.values:
            if not isinstance(value, ir.Var):
                break
            value = self.definitions.get(value.name)
        return value

    def constant(self, name: str) -> Any:
        """A variable's value if it is a constant, or else None."""
        value = self.origin(name)
        if isinstance(value, ir.Const | ir.Global | ir.FreeVar):
            return value.value
        if getattr(value, "op", "") == "getattr":
            owner = self.types[value.value.name]
            return getattr(owner.pymod, value.attr) if isinstance(owner, types.Module) else None
        return None

    def call(self, value: Any) -> Call | None:
        form = value.op if isinstance(value, ir.Expr) else None
        if form in ("binop", "inplace_binop"):
            function = value.fn if form == "binop" else value.immutable_fn
            return Call(function, (value.lhs.name, value.rhs.name), {})
        if form == "unary":
            return Call(value.fn, (value.value.name,), {})
        if form != "call":
            return None
        given = tuple(each.name for each in (*value.args, *filter(None, [value.vararg])))
        keywords = {key: each.name for key, each in dict(value.kws).items()}
        kind, origin = self.types[value.func.name], self.origin(value.func.name)
        if isinstance(kind, types.BoundFunction) and getattr(origin, "op", "") == "getattr":
            return Call(origin.attr, (origin.value.name, *given), keywords)
        function = getattr(kind, "dispatcher", None) or self.constant(value.func.name)
        return Call(operator.pow if function is pow else function, given, keywords)

    def callee(self, value: Any, call: Call) -> "Flow | None":
        """The flow of another function of the plug-in, if that is what is called."""
        if value.op != "call" or isinstance(self.types[value.func.name], types.RecursiveCall):
            return None
        return getattr(call.function, "flows", {}).get(self.signatures[value].args)

    def passed(self, call: Call, found: Mapping[str, Classes]) -> dict[str, Classes]:
        """The classes of a call's arguments, by the callee's names for them."""
        code = call.function.py_func.__code__
        named = dict(zip(code.co_varnames[: code.co_argcount], call.arguments, strict=False))
        return {key: found[name] for key, name in (named | call.keywords).items()}

    def stand_ins(self, name: str, found: Mapping[str, Classes]) -> set[type]:
        """What the variable may really be, if it may be no array or tuple at all."""
        kind = self.kind(name)
        if not isinstance(kind, types.Array | types.BaseTuple):
            return set()
        dimensions = getattr(kind, "ndim", 0)
        return {
            c.kind for c in found[name] if isinstance(c, StandIn) and c.dimensions == dimensions
        }

    def solve(self, given: Mapping[str, Classes]) -> dict[str, Classes]:
        """The classes of every variable, and under "return" of the result."""
        key = frozenset(given.items())
        if key in self._solved:
            return self._solved[key]
        found = self._solved[key] = defaultdict[str, Classes](frozenset)
        size = -1
        while size < (size := sum(map(len, found.values()))):
            for name, value in self.values:
                found[name] |= self._fitting(name, self._of(name, value, found, given))
                self._share(name, value, found)
            for step in self.steps:
                if isinstance(step, ir.Return):
                    found["return"] |= found[step.value.name]
                elif isinstance(step, ir.SetItem | ir.StaticSetItem):
                    name = step.target.name
                    if isinstance(self.types[name], _MUTABLE):
                        found[name] |= found[step.value.name]
        return found

    def _share(self, name: str, value: Any, found: dict[str, Classes]) -> None:
        """What is put in a list is also in it under its other names."""
        if (call := self.call(value)) and isinstance(call.function, str):
            owner, *items = call.arguments
            if isinstance(self.types[owner], _MUTABLE) and self.types[name] == types.none:
                found[owner] |= NONE.union(*(found[item] for item in items[-1:]))
        elif isinstance(self.types[name], _MUTABLE) and not call:
            for other in [value] if isinstance(value, ir.Var) else _variables(value):
                if isinstance(self.types[other.name], _MUTABLE):
                    found[other.name] |= found[name]

    def _fitting(self, name: str, classes: Classes) -> Classes:
        kind = self.kind(name)
        if not is_number(kind):
            return classes
        widest = "b" if kind == types.boolean else "biu" if kind in types.integer_domain else "biuf"
        return frozenset(c for c in numbers(classes) if np.dtype(c).kind in widest)

    def _of(
        self, name: str, value: Any, found: Mapping[str, Classes], given: Mapping[str, Classes]
    ) -> Classes:
        kind = self.types[name]
        if isinstance(value, ir.Var):
            return found[value.name]
        if isinstance(value, ir.Arg):
            return given.get(value.name) or _usual(kind)
        if (constant := self.constant(name)) is not None:
            return classes_of(constant)
        if call := self.call(value):
            return self._of_call(kind, value, call, found)
        parts = [found[each.name] for each in _variables(value)]
        form = getattr(value, "op", "")
        if form == "build_tuple":
            return _placed(found[each.name] for each in value.items)
        if form not in ("getattr", "getitem", "static_getitem", "getiter"):
            return NONE.union(*parts)
        owner, held = self.kind(value.value.name), found[value.value.name]
        if isinstance(owner, types.BaseTuple):
            place = value.index if form == "static_getitem" else None
            if form == "getattr" and value.attr in getattr(owner, "fields", ()):
                place = owner.fields.index(value.attr)
            return _from_place(held, place % len(owner) if isinstance(place, int) else None)
        return _usual(kind) if form == "getattr" or not held - {np.ndarray, np.record} else held

    def _of_call(self, kind: Any, value: Any, call: Call, found: Mapping[str, Classes]) -> Classes:
        function, names = call.function, (*call.arguments, *call.keywords.values())
        kinds = [self.kind(name) for name in names]
        items = [
            _from_place(found[name], None) if isinstance(each, types.BaseTuple) else found[name]
            for name, each in zip(names, kinds, strict=True)
        ]
        if callee := self.callee(value, call):
            return callee.solve(self.passed(call, found))["return"]
        if function in (str, repr, format) and kinds != [types.unicode_type]:
            return frozenset({Printed})
        if function in (zip, enumerate):
            return _placed(items if function is zip else [frozenset({int}), items[0]])
        home = getattr(function, "__module__", None) or ""
        pythons = function in (*_GIVE_PYTHONS, operator.not_, operator.contains, "item")
        if pythons or home == math.__name__ or (function is round and len(names) == 1):
            if is_number(kind := bare(kind)):
                return frozenset({{"b": bool, "f": float}.get(as_dtype(kind).kind, int)})
            return _usual(kind)
        arrays = [name for name in names if isinstance(self.kind(name), types.Array)]
        if arrays and not all(found[name] for name in arrays):
            return NONE  # until more is known
        real = any(not self.stand_ins(name, found) for name in arrays)
        if home == "_operator" and all(map(is_number, kinds)) and is_number(kind):
            return outcomes(function, *items)
        if function is sum:
            start = items[1] if len(items) > 1 else frozenset({int})
            return start | outcomes(operator.add, start, items[0])
        if home == "_operator" and not real:
            return _usual(kind) if is_number(kind) else NONE.union(*items)
        if isinstance(function, str) and (function == "copy" or not real):
            owns = isinstance(kinds[0], _MUTABLE) or found[names[0]]
            return (
                NONE.union(*items) if owns and function not in ("index", "count") else _usual(kind)
            )
        if home == "builtins" or isinstance(bare(kind), types.BaseNamedTuple):
            return NONE.union(*items)
        # What is left is numpy's, or a jitted function, which hands Python's numbers to Python.
        return _usual(kind, numpys=not hasattr(function, "py_func"))


def _variables(value: Any) -> list[Any]:
    if getattr(value, "op", "") == "phi":
        return [each for each in value.incoming_values if isinstance(each, ir.Var)]
    return list(value.list_vars()) if isinstance(value, ir.Expr) else []
