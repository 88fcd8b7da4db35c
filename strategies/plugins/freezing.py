"""A copy of a plug-in's functions that numba can compile, with all that they use, and its hash.

The copy is taken once, so that a later change to a notebook's variables cannot reach a run.
"""

import hashlib
import re
import secrets
import sys
from collections.abc import Iterator, Mapping
from contextlib import suppress
from enum import EnumMeta
from numbers import Real
from pathlib import PurePath
from types import CellType, CodeType, FunctionType, ModuleType
from typing import Any

import numpy as np
from numba import types
from numba.core.registry import CPUDispatcher

from tajsim.simcore.strategy import is_installed
from tajsim.strategies.plugins.classes import ArrayStandIn, StandIn, TupleStandIn, classes_of, flat
from tajsim.strategies.plugins.lookups import Lookup
from tajsim.strategies.plugins.repairing import Faithful

# Python's own behaviour: an index out of range and a division by zero raise.
OPTIONS = {"nopython": True, "_nrt": True, "boundscheck": True, "error_model": "python"}
_HELPER = {**OPTIONS, "forceinline": True, "no_cpython_wrapper": True, "no_cfunc_wrapper": True}
_MAX_DEPTH = 8
# The cache is named for the versions of these.
_KNOWN = {*sys.stdlib_module_names, "tajsim", "numpy", "numba"}


def is_library(module: str | None) -> bool:
    top = (module or "").partition(".")[0]
    file = getattr(sys.modules.get(top), "__file__", None) or ""
    # A notebook's functions are in __main__, which on a worker is the file of Dask's command.
    is_main = top in ("__main__", "__mp_main__")
    return top in _KNOWN or (is_installed(file) and not is_main)


class Frozen:
    def __init__(self, decisions: Mapping[str, Any]) -> None:
        self._hash = hashlib.sha256()
        self._details: list[object] = []
        self._numbers: dict[FunctionType, int] = {}
        self._signatures: list[tuple[Any, list[Any]]] = []
        self.is_known = True  # false if it uses code that no hash covers, so cannot be cached
        self._copies: list[FunctionType] = []
        self._compilers: list[Any] = []
        self.modules: set[str] = set()  # the user's own
        self.unrepeatable: CodeType | None = None  # a function that uses a shared random generator
        self.decisions = {name: self._named(name, each, ()) for name, each in decisions.items()}
        self.fingerprint = self._hash.hexdigest()
        # Stored runs hold the fingerprint, so whatever else shapes the machine code is kept apart.
        self.key = f"{self.fingerprint} {self._details if self.is_known else secrets.token_hex()}"
        self.codes = [part for copy in self._copies for part in code_within(copy.__code__)]

    def move_to(self, module: str) -> None:
        """numba names machine code by module, and two functions of one name would share theirs."""
        for copy in self._copies:
            copy.__module__ = copy.__globals__["__name__"] = module

    def fix_signatures(self) -> None:
        """Give each copy of a jitted function the signatures that its author wrote."""
        while self._signatures:
            compiler, signatures = self._signatures.pop()
            for signature in signatures:
                compiler.compile(signature)
            compiler.disable_compile()

    def _note(self, *parts: object) -> None:
        self._hash.update(repr(parts).encode())

    def _named(self, name: str, value: Any, names: tuple[str, ...], depth: int = 0) -> Any:
        self._note(name)
        return self._freeze(value, names, depth)

    def _freeze(self, value: Any, names: tuple[str, ...], depth: int) -> Any:
        """`names` are all that the function at hand mentions, attributes included."""
        jitted = value if isinstance(value, CPUDispatcher) else None
        value = jitted.py_func if jitted else value
        self._note(type(value).__name__)
        if depth > _MAX_DEPTH:
            self.is_known = False
            return value
        home = home_of(value)
        if is_own := not is_library(home):
            self.modules.add(home)
        if isinstance(value, FunctionType) and is_own:
            return self._function(value, jitted)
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
        if inner := getattr(getattr(value, "_dispatcher", None), "py_func", None):
            self._freeze(inner, names, depth + 1)  # what `numba.vectorize` was given
        is_foreign = not is_own and home.partition(".")[0] not in _KNOWN
        if is_foreign or (callable(value) and _is_compiled(value)):
            self.is_known = False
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
        if isinstance(value, tuple):
            return value._make(frozen) if hasattr(value, "_make") else tuple(frozen)
        # Python's own order of a set of text changes from run to run.
        if isinstance(value, set | frozenset) and not any(isinstance(x, str) for x in value):
            places = {id(part): place for place, part in enumerate(parts)}
            order = [places[id(part)] for part in value]
            self._details.append(order)
            frozen = [frozen[place] for place in order]
        return _stand_in(value, frozen)

    def _function(self, function: FunctionType, jitted: Any) -> Any:
        if function in self._numbers:
            self._note(self._numbers[function])
            return self._compilers[self._numbers[function]]
        code, cells = function.__code__, function.__closure__ or ()
        names = tuple(dict.fromkeys(name for part in code_within(code) for name in part.co_names))
        copy = FunctionType(code, {}, None, None, tuple(CellType() for _ in cells))
        copy.__qualname__ = f"function{len(self._copies)}.{code.co_name}"
        copy.__defaults__, copy.__kwdefaults__ = function.__defaults__, function.__kwdefaults__
        self._numbers[function] = len(self._copies)
        self._copies.append(copy)
        self._compilers.append(compiler := self._compiler(copy, jitted))

        for part in code_within(code):
            # Error messages name lines.
            self._details += PurePath(part.co_filename).name, part.co_firstlineno, part.co_linetable
            self._details += part.co_kwonlyargcount, part.co_flags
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

    def _compiler(self, copy: FunctionType, jitted: Any) -> Any:
        if not jitted:
            return Faithful(copy, _HELPER)
        # Plain Python runs this one compiled too, so it keeps numba's meaning.
        chosen = {k: v for k, v in jitted.targetoptions.items() if k in ("fastmath", "error_model")}
        compiler = CPUDispatcher(copy, locals=jitted.locals, targetoptions=_HELPER | chosen)
        signatures = [] if jitted._can_compile else jitted.nopython_signatures
        self._signatures += [(compiler, signatures)] if signatures else []
        self._details.append((chosen, jitted.locals, signatures))
        return compiler


def _stand_in(original: Any, items: list[Any]) -> Any:
    """An array or a tuple, which numba can take as a constant, that knows what it stands for."""
    made: Any = TupleStandIn(items)
    if all(isinstance(item, Real | np.ndarray) for item in items):
        with suppress(ValueError):
            made = np.array(items).view(ArrayStandIn)
    held = flat(frozenset().union(*map(classes_of, items)))
    kind: type = next((each for each in (list, range) if isinstance(original, each)), set)
    made.original = original if kind is range else kind(original)
    made.classes = held | {StandIn(kind, getattr(made, "ndim", 0))}
    return made


def _is_compiled(value: object) -> bool:
    """A `vectorize`, `cfunc`, `jitclass`, ctypes function or the like."""
    maker = type(value).__module__.partition(".")[0]
    return maker in ("numba", "ctypes", "_ctypes") and not isinstance(value, types.Type)


def home_of(value: object) -> str:
    """The name of a module, or of the module that defines a function, class or object."""
    if isinstance(value, ModuleType):
        return value.__name__
    return str((value if isinstance(value, FunctionType | type) else type(value)).__module__)


def code_within(code: CodeType) -> Iterator[CodeType]:
    yield code
    for constant in code.co_consts:
        if isinstance(constant, CodeType):
            yield from code_within(constant)


def _spelt(constant: object) -> str:
    return repr(sorted(constant, key=repr) if isinstance(constant, frozenset) else constant)


def _draws_at_random(value: object, names: tuple[str, ...]) -> bool:
    if isinstance(value, ModuleType):
        return value.__name__ in ("random", "numpy.random") or (value is np and "random" in names)
    owner = getattr(value, "__self__", None) if callable(value) else None
    return type(owner).__name__ in ("Random", "RandomState")
