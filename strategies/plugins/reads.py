"""Which parts of the user's variables a plug-in can read, found from its byte code.

The code is followed with the real values on its stack, in no particular order, until nothing new
is learnt. A value that meets any instruction or call not understood here counts as read whole, so
a new version of Python can only make this more generous.
"""

import argparse
import dis
import inspect
import re
from collections import defaultdict
from collections.abc import Iterable, Mapping
from contextlib import suppress
from enum import Enum, EnumMeta
from functools import partial
from types import BuiltinMethodType, CodeType, FunctionType, MethodType, SimpleNamespace
from typing import Any, TypeGuard

from numba.core.registry import CPUDispatcher

from tajsim.strategies.plugins.freezing import code_within, home_of, is_library

Values = dict[int, Any]  # all that something may be, by id
_ANYTHING = object()
_UNKNOWN: Values = {id(_ANYTHING): _ANYTHING}
_IDLE = {"NOP", "RESUME", "PUSH_NULL", "PRECALL", "EXTENDED_ARG", "MAKE_CELL", "NOT_TAKEN"}
_SEE_ALL_LOCALS = {"super", "locals", "vars", "eval", "exec"}


def is_own_function(value: object) -> TypeGuard[FunctionType]:
    return isinstance(value, FunctionType) and not is_library(value.__module__)


def _one(value: object) -> Values:
    return {id(value): value}


class Reads:
    """All is by `id`. A value in `used` but not in `whole` is read only for the parts listed."""

    def __init__(self, decisions: Iterable[object]) -> None:
        self.used: Values = {}
        self.whole: Values = {}
        self.items: dict[int, dict[Any, Any]] = defaultdict(dict)
        self.attributes: dict[int, dict[str, Any]] = defaultdict(dict)
        self.functions: dict[int, FunctionType] = {}
        # By the id of a function, a cell or a module's globals, and by name.
        self.variables: dict[tuple[int, str], Values] = defaultdict(dict)
        for decision in decisions:
            self._call(decision, [_UNKNOWN], {})
        known = None
        while known != (known := self._size()):
            for function in list(self.functions.values()):
                for code in code_within(function.__code__):
                    self._follow(function, code)

    def _size(self) -> int:
        tables = (self.items, self.attributes, self.variables)
        parts = sum(len(part) for table in tables for part in table.values())
        return parts + len(self.used) + len(self.whole) + len(self.functions)

    def _follow(self, function: FunctionType, code: CodeType) -> None:
        # A call's NULL or self takes no place on this stack. All below its bottom is unknown.
        stack: list[Values] = []
        keywords: tuple[str, ...] = ()

        def pop() -> Values:
            return stack.pop() if stack else _UNKNOWN

        def push(values: Values) -> None:
            self.used |= values
            stack.append(dict(values))

        def give_up() -> None:
            while stack:
                self._read_whole(*stack.pop().values())

        for step in dis.get_instructions(code):
            name, argument = step.opname, step.argval
            if step.is_jump_target:
                give_up()
            if accesses := re.findall("(LOAD|STORE)_(FAST|DEREF|GLOBAL)", name):
                names = argument if len(accesses) > 1 else [argument]
                for (access, kind), each in zip(accesses, names, strict=True):
                    variable = self._variable(function, each, is_global=kind == "GLOBAL")
                    if access == "STORE":
                        variable |= pop()
                    else:
                        is_cell = kind == "FAST" and each in code.co_cellvars + code.co_freevars
                        push(_UNKNOWN if is_cell else variable)
            elif name in ("LOAD_CONST", "LOAD_SMALL_INT", "LOAD_COMMON_CONSTANT"):
                push(_one(argument))
            elif name in ("LOAD_ATTR", "LOAD_METHOD"):
                push(_merged(self._attribute(each, argument) for each in pop().values()))
            elif name == "BINARY_SUBSCR" or (name, step.argrepr) == ("BINARY_OP", "[]"):
                keys = pop()
                push(_merged(self._item(each, keys) for each in pop().values()))
            elif name == "CONTAINS_OP":
                containers, keys = pop(), pop()
                for each in containers.values():
                    self._item(each, keys if isinstance(each, Mapping) else _UNKNOWN)
                self._read_whole(*keys.values())
                push(_UNKNOWN)
            elif name in ("BINARY_OP", "COMPARE_OP"):
                self._read_whole(*pop().values(), *pop().values())
                push(_UNKNOWN)
            elif name == "KW_NAMES":
                keywords = code.co_consts[step.arg or 0]
            elif name in ("CALL", "CALL_KW"):
                if name == "CALL_KW":
                    (keywords,) = pop().values()
                named = {keyword: pop() for keyword in reversed(keywords)}
                given = [pop() for _ in range(argument - len(keywords))][::-1]
                push(_merged(self._call(each, given, named) for each in pop().values()))
                keywords = ()
            elif name not in _IDLE:
                if name.startswith("POP_JUMP") and name.endswith("NONE"):
                    pop()
                elif name.startswith(("LOAD_NAME", "LOAD_CLASSDEREF", "LOAD_FROM")):
                    push(self._variable(function, argument, is_global=True))
                    push(self._variable(function, argument))
                give_up()
        if _SEE_ALL_LOCALS & set(code.co_names):
            for each in (*code.co_varnames, *code.co_cellvars, *code.co_freevars):
                self._read_whole(*self._variable(function, each).values())

    def _variable(self, function: FunctionType, name: str, *, is_global: bool = False) -> Values:
        """A function and those written inside it share one variable of each name."""
        if is_global:
            variable = self.variables[id(function.__globals__), name]
            variable |= _one(function.__globals__.get(name, _ANYTHING))
            return variable
        if name not in function.__code__.co_freevars:
            return self.variables[id(function), name]
        cell = (function.__closure__ or ())[function.__code__.co_freevars.index(name)]
        with suppress(ValueError):  # an empty cell
            self.variables[id(cell), ""] |= _one(cell.cell_contents)
        return self.variables[id(cell), ""]

    def _item(self, container: Any, keys: Values) -> Values:
        if id(container) not in self.whole and all(_can_pick(container, k) for k in keys.values()):
            read = self.items[id(container)]
            self._read_whole(*keys.values())
            for key in keys.values():
                with suppress(LookupError):
                    read.setdefault(key, container[key])
            found = _merged(_one(read[key]) for key in keys.values() if key in read)
            self.used |= found
            return found
        self._read_whole(container, *keys.values())
        return _UNKNOWN

    def _attribute(self, owner: Any, name: str) -> Values:
        if id(owner) not in self.whole and _has_parts(owner, name):
            read = self.attributes[id(owner)]
            found = inspect.getattr_static(type(owner), name, None)
            if isinstance(found, property) and is_own_function(found.fget):
                read[name] = found
                return self._call(found.fget, [_one(owner)], {})
            with suppress(Exception):  # a user's `__getattr__` may raise anything
                if name not in read:
                    read[name] = getattr(owner, name)
                return _one(read[name])
        self._read_whole(owner)
        return _UNKNOWN

    def _call(self, callee: Any, given: list[Values], named: dict[str, Values]) -> Values:
        self.used |= _one(callee)
        if isinstance(callee, partial):
            fixed = {name: _one(value) for name, value in callee.keywords.items()}
            return self._call(callee.func, [*map(_one, callee.args), *given], fixed | named)
        if _is_get(callee) and given and not named:
            self.used |= _one(callee.__self__)
            return _merged([self._item(callee.__self__, given[0]), *(given[1:] or [_one(None)])])
        if isinstance(callee, MethodType) and is_own_function(callee.__func__):
            self.used |= _one(callee.__self__)
            return self._call(callee.__func__, [_one(callee.__self__), *given], named)
        if is_own_function(callee):
            self._enter(callee, given, named)
        elif is_own_function(getattr(type(callee), "__call__", None)):  # noqa: B004
            return _merged(
                self._call(each, given, named)
                for each in self._attribute(callee, "__call__").values()
            )
        else:
            self._read_whole(callee, *_merged([*given, *named.values()]).values())
        return _UNKNOWN

    def _enter(self, function: FunctionType, given: list[Values], named: dict[str, Values]) -> None:
        self.functions[id(function)] = function
        code = function.__code__
        by_place = code.co_varnames[: code.co_argcount]
        by_name = _parameters(code)[
            code.co_posonlyargcount : len(by_place) + code.co_kwonlyargcount
        ]
        defaults = dict(zip(by_place[::-1], (function.__defaults__ or ())[::-1], strict=False))
        for name, value in (defaults | (function.__kwdefaults__ or {})).items():
            self._variable(function, name).update(_one(value))
        for name, values in zip(by_place, given, strict=False):
            self._variable(function, name).update(values)
        for name in named.keys() & by_name:
            self._variable(function, name).update(named[name])
        # What goes into *args or **kwargs, or to an inner function, is not followed.
        rest = [*given[len(by_place) :], *(named[name] for name in named.keys() - by_name)]
        self._read_whole(*_merged(rest).values())
        inner = [name for part in list(code_within(code))[1:] for name in _parameters(part)]
        for name in (*_parameters(code)[len(by_place) + code.co_kwonlyargcount :], *inner):
            self._variable(function, name).update(_UNKNOWN)

    def _read_whole(self, *values: Any) -> None:
        for value in values:
            if id(value) in self.whole:
                continue
            self.whole[id(value)] = self.used[id(value)] = value
            if type(value) in (dict, list, tuple):
                self._read_whole(*(value.values() if isinstance(value, dict) else value))
            elif is_own_function(value):
                self._enter(value, [], {})
                for name in _parameters(value.__code__):
                    self._variable(value, name).update(_UNKNOWN)
                self._read_whole(*vars(value).values())
            elif isinstance(value, CPUDispatcher):
                self._read_whole(value.py_func)
            elif isinstance(value, partial):
                self._read_whole(value.func)
                self._call(value, [], {})
            elif isinstance(value, MethodType) and is_own_function(value.__func__):
                self._read_whole(value.__func__)
                self._call(value, [], {})
            elif _is_get(value):
                self._read_whole(value.__self__)


def _merged(alternatives: Iterable[Values]) -> Values:
    return {key: value for values in alternatives for key, value in values.items()}


def _parameters(code: CodeType) -> tuple[str, ...]:
    starred = (code.co_flags & (inspect.CO_VARARGS | inspect.CO_VARKEYWORDS)).bit_count()
    return code.co_varnames[: code.co_argcount + code.co_kwonlyargcount + starred]


def _is_get(value: Any) -> bool:
    is_method = isinstance(value, MethodType | BuiltinMethodType)
    return is_method and value.__name__ == "get" and is_table(value.__self__)


def is_table(value: object) -> bool:
    """A mapping for which a plain dict can stand."""
    return isinstance(value, Mapping) and is_library(home_of(value))


def _can_pick(container: object, key: object) -> bool:
    if is_table(container) and isinstance(key, str | int):
        with suppress(TypeError):  # such as a number for `os.environ`
            return key in container or not hasattr(container, "__missing__")  # type: ignore[operator]
    is_sequence = type(container) in (list, tuple) or is_named_tuple(container)
    return is_sequence and isinstance(key, int)


def is_named_tuple(value: object) -> bool:
    return isinstance(value, tuple) and hasattr(value, "_fields")


def _has_parts(owner: Any, name: str) -> bool:
    """Whether something with only the attributes that are read can stand for it."""
    if is_table(owner):
        return name == "get"
    if is_named_tuple(owner):
        return name in owner._fields
    return is_namespace(owner) and (name == "__call__" or not name.startswith("__"))


def is_namespace(value: object) -> bool:
    """A user's module, class or object, or a bag of attributes."""
    if isinstance(value, FunctionType | Enum | EnumMeta):
        return False
    return isinstance(value, SimpleNamespace | argparse.Namespace) or not is_library(home_of(value))
