"""A copy of a plug-in's functions that numba can compile, with all that they use, and its hash.

The copy is taken once, so that a later change to a notebook's variables cannot reach a run.
"""

import hashlib
import re
import sys
from collections.abc import Iterator, Mapping
from contextlib import suppress
from enum import EnumMeta
from numbers import Real
from types import CellType, CodeType, FunctionType, ModuleType
from typing import Any

import numpy as np
from numba.core.registry import CPUDispatcher

from tajsim.strategies.plugins.lookups import Lookup

# Python's own behaviour: an index out of range and a division by zero raise.
OPTIONS = {"nopython": True, "_nrt": True, "boundscheck": True, "error_model": "python"}
_HELPER = {**OPTIONS, "forceinline": True, "no_cpython_wrapper": True, "no_cfunc_wrapper": True}
_MAX_DEPTH = 8


def is_library(module: str | None) -> bool:
    top = (module or "").partition(".")[0]
    file = getattr(sys.modules.get(top), "__file__", None) or ""
    return top in (*sys.stdlib_module_names, "tajsim") or "-packages" in file


class Frozen:
    def __init__(self, decisions: Mapping[str, Any]) -> None:
        self._hash = hashlib.sha256()
        self._numbers: dict[FunctionType, int] = {}
        self._copies: list[FunctionType] = []
        self._compilers: list[Any] = []
        self.modules: set[str] = set()  # the user's own
        self.unrepeatable: CodeType | None = None  # a function that uses a shared random generator
        self.decisions = {name: self._named(name, each, ()) for name, each in decisions.items()}
        self.fingerprint = self._hash.hexdigest()
        self.codes = [part for copy in self._copies for part in _parts(copy.__code__)]

    def move_to(self, module: str) -> None:
        """numba names machine code by module, and two functions of one name would share theirs."""
        for copy in self._copies:
            copy.__module__ = copy.__globals__["__name__"] = module

    def _note(self, *parts: object) -> None:
        self._hash.update(repr(parts).encode())

    def _named(self, name: str, value: Any, names: tuple[str, ...], depth: int = 0) -> Any:
        self._note(name)
        return self._freeze(value, names, depth)

    def _freeze(self, value: Any, names: tuple[str, ...], depth: int) -> Any:
        """`names` are all that the function at hand mentions, attributes included."""
        value = value.py_func if isinstance(value, CPUDispatcher) else value
        self._note(type(value).__name__)
        if depth > _MAX_DEPTH:
            return value
        home = _home(value)
        if is_own := not is_library(home):
            self.modules.add(home)
        if isinstance(value, FunctionType) and is_own:
            return self._function(value)
        if isinstance(value, ModuleType) and is_own:
            module = ModuleType(value.__name__)
            for name in filter(vars(value).__contains__, names):
                setattr(module, name, self._named(name, vars(value)[name], names, depth + 1))
            return module
        if isinstance(value, np.ndarray) and not value.dtype.hasobject:
            self._note(value.dtype.descr, value.shape)
            self._hash.update(value.tobytes())
            return value.copy()
        if isinstance(value, list | tuple | set | frozenset | range | dict):
            return self._container(value, names, depth + 1)
        if isinstance(value, EnumMeta):
            self._note(list[Any](value))
        elif callable(value) or isinstance(value, Real | str | np.generic | np.dtype | ModuleType):
            what = value.__name__ if isinstance(value, ModuleType) else repr(value)
            self._note(re.sub(r" at 0x\w+", "", what), getattr(value, "_fields", None))
        elif hasattr(value, "_value_") or isinstance(value, bytes | complex | slice):
            self._note(value)
        return value

    def _container(self, value: Any, names: tuple[str, ...], depth: int) -> Any:
        self._note(len(value), getattr(value, "_fields", None))
        if isinstance(value, dict):
            entries = {
                key: self._named(repr(key), each, names, depth) for key, each in value.items()
            }
            return Lookup(entries) if all(isinstance(key, int | str) for key in value) else value
        parts = sorted(value, key=repr) if isinstance(value, set | frozenset) else value
        frozen = [self._freeze(part, names, depth) for part in parts]
        if hasattr(value, "_make"):
            return value._make(frozen)
        if not isinstance(value, tuple) and all(isinstance(x, Real | np.ndarray) for x in frozen):
            with suppress(ValueError):
                return np.array(frozen)
        return tuple(frozen)

    def _function(self, function: FunctionType) -> Any:
        if function in self._numbers:
            self._note(self._numbers[function])
            return self._compilers[self._numbers[function]]
        code, cells = function.__code__, function.__closure__ or ()
        names = tuple(dict.fromkeys(name for part in _parts(code) for name in part.co_names))
        copy = FunctionType(code, {}, None, None, tuple(CellType() for _ in cells))
        copy.__qualname__ = f"function{len(self._copies)}.{code.co_name}"
        copy.__defaults__, copy.__kwdefaults__ = function.__defaults__, function.__kwdefaults__
        self._numbers[function] = len(self._copies)
        self._copies.append(copy)
        self._compilers.append(compiler := CPUDispatcher(copy, targetoptions=dict(_HELPER)))

        for part in _parts(code):
            constants = [_spelt(each) for each in part.co_consts if not isinstance(each, CodeType)]
            self._note(part.co_code, part.co_exceptiontable, part.co_names, constants)
            self._note(part.co_varnames, part.co_freevars, part.co_argcount)
        self._freeze((function.__defaults__, function.__kwdefaults__), names, 0)
        used = {name: function.__globals__[name] for name in names if name in function.__globals__}
        for name, value in used.items():
            copy.__globals__[name] = self._named(name, value, names)
        for name, cell, new in zip(code.co_freevars, cells, copy.__closure__ or (), strict=True):
            with suppress(ValueError):
                used[name] = cell.cell_contents
                new.cell_contents = self._named(name, used[name], names)
        if any(_draws_at_random(value, names) for value in used.values()):
            self.unrepeatable = code
        return compiler


def _home(value: object) -> str:
    """The name of a module, or of the module that defines a function, class or object."""
    if isinstance(value, ModuleType):
        return value.__name__
    return str((value if isinstance(value, FunctionType | type) else type(value)).__module__)


def _parts(code: CodeType) -> Iterator[CodeType]:
    yield code
    for constant in code.co_consts:
        if isinstance(constant, CodeType):
            yield from _parts(constant)


def _spelt(constant: object) -> str:
    return repr(sorted(constant, key=repr) if isinstance(constant, frozenset) else constant)


def _draws_at_random(value: object, names: tuple[str, ...]) -> bool:
    if isinstance(value, ModuleType):
        return value.__name__ in ("random", "numpy.random") or (value is np and "random" in names)
    owner = getattr(value, "__self__", None) if callable(value) else None
    return type(owner).__name__ in ("Random", "RandomState")
