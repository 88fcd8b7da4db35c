"""A copy of a plug-in that holds only what it reads, for a stored run, a record or a cluster.

Users pass those on, and the dict or module that has a plug-in's numbers may have a password too.
"""

from collections import namedtuple
from collections.abc import Mapping
from contextlib import suppress
from functools import partial
from types import CellType, FunctionType, MethodType, ModuleType
from typing import Any

import numpy as np
from numba.core.registry import CPUDispatcher

from tajsim.strategies.plugins.plugin import Plugin
from tajsim.strategies.plugins.reads import (
    Reads,
    is_named_tuple,
    is_namespace,
    is_own_function,
    is_table,
)


def trimmed(plugin: Plugin) -> Plugin:
    copier = _Copier(Reads(plugin.own_code.values()))
    return plugin.with_own_code({name: copier.copy(each) for name, each in plugin.own_code.items()})


class _Copier:
    def __init__(self, reads: Reads) -> None:
        self._reads = reads
        self._copies: dict[int, Any] = {}  # entered before they are filled, since some are circular

    def copy(self, value: Any) -> Any:
        if id(value) not in self._copies:
            is_used = id(value) in self._reads.used
            self._copies[id(value)] = self._part_of(value) if is_used else _blank(value)
        return self._copies[id(value)]

    def _part_of(self, value: Any) -> Any:
        if is_own_function(value):
            return self._function(value)
        if isinstance(value, CPUDispatcher) and value._can_compile:
            function = self.copy(value.py_func)
            return CPUDispatcher(function, locals=value.locals, targetoptions=value.targetoptions)
        if isinstance(value, partial):
            named = {name: self.copy(each) for name, each in value.keywords.items()}
            return partial(self.copy(value.func), *map(self.copy, value.args), **named)
        if isinstance(value, MethodType) and is_own_function(value.__func__):
            return MethodType(self.copy(value.__func__), self.copy(value.__self__))
        is_whole = id(value) in self._reads.whole
        if type(value) in (dict, list, tuple) or (not is_whole and _is_container(value)):
            return self._container(value, is_whole)
        return self._namespace(value) if is_namespace(value) and not is_whole else value

    def _namespace(self, value: Any) -> Any:
        # Under its own name, a module would be pickled as a reference to the original.
        is_module = isinstance(value, ModuleType)
        kind = type(type(value).__name__, (), {"__module__": "__main__"})
        copy = ModuleType(f"part of {value.__name__}") if is_module else kind()
        self._copies[id(value)] = copy
        for name, each in self._reads.attributes.get(id(value), {}).items():
            if isinstance(each, property):
                setattr(kind, name, property(self.copy(each.fget)))
            else:
                setattr(kind if name == "__call__" else copy, name, self.copy(each))
        return copy

    def _container(self, value: Any, is_whole: bool) -> Any:
        read = self._reads.items.get(id(value), {})
        if isinstance(value, Mapping):
            copy = self._copies[id(value)] = {}
            if not is_whole:  # compiled code takes its type from all the numbered entries
                copy |= {key: _blank(value[key]) for key in value if isinstance(key, int)}
            copy |= {key: self.copy(each) for key, each in (value if is_whole else read).items()}
            return copy
        places = {place % len(value) for place in read}
        places |= {value._fields.index(name) for name in self._reads.attributes.get(id(value), ())}
        items: list[Any] = []
        if isinstance(value, list):
            self._copies[id(value)] = items
        for place, each in enumerate(value):
            items.append(self.copy(each) if is_whole or place in places else _blank(each))
        return _sequence_like(value, items)

    def _function(self, function: FunctionType) -> FunctionType:
        variables, originals = self._reads.variables, function.__closure__ or ()
        is_new_module = id(function.__globals__) not in self._copies
        names = self._copies.setdefault(id(function.__globals__), {"__name__": function.__module__})
        cells = tuple(self._copies.setdefault(id(cell), CellType()) for cell in originals)
        copy = self._copies[id(function)] = FunctionType(
            function.__code__, names, None, None, cells
        )
        copy.__defaults__ = tuple(map(self.copy, function.__defaults__ or ())) or None
        if function.__kwdefaults__:
            copy.__kwdefaults__ = {k: self.copy(v) for k, v in function.__kwdefaults__.items()}
        if id(function) in self._reads.whole:
            vars(copy).update({name: self.copy(each) for name, each in vars(function).items()})
        for cell, original in zip(cells, originals, strict=True):
            with suppress(ValueError):  # an empty cell
                cell.cell_contents = self.copy(original.cell_contents)
        if is_new_module:
            for name, value in list(function.__globals__.items()):
                if (id(function.__globals__), name) in variables:
                    names[name] = self.copy(value)
        return copy


def _is_container(value: object) -> bool:
    return is_table(value) or is_named_tuple(value)


def _blank(value: Any) -> Any:
    """Nothing of a value but its type and shape, which compiled code may need."""
    if type(value) in (list, tuple) or is_named_tuple(value):
        return _sequence_like(value, [_blank(each) for each in value])
    if isinstance(value, np.ndarray | np.generic):
        return np.zeros_like(value)[()]
    return type(value)() if type(value) in (bool, int, float, str) else None


def _sequence_like(original: Any, items: list[Any]) -> Any:
    if is_named_tuple(original):  # the user's own class would bring its defaults
        return namedtuple("Fields", original._fields, rename=True)(*items)
    return items if isinstance(original, list) else tuple(items)
