"""Compiling a plug-in's decisions. The machine code is cached under a hash of all that it uses."""

import hashlib
import linecache
import sys
import threading
from functools import cached_property
from types import FunctionType, ModuleType
from typing import Any

from numba import types
from numba.core.registry import CPUDispatcher
from numba.extending import overload

from tajsim.simcore.box import Box
from tajsim.simcore.engine.jit import Entry, signature_of
from tajsim.simcore.engine.state import Cards, Mind, Rules, Table
from tajsim.simcore.errors import InputError
from tajsim.simcore.moves import DECISIONS
from tajsim.strategies.definition import Definition
from tajsim.strategies.plugins.accessors import Slot, parameter_slots
from tajsim.strategies.plugins.answers import as_move
from tajsim.strategies.plugins.constants import NOTHING
from tajsim.strategies.plugins.exact import Doubt
from tajsim.strategies.plugins.freezing import OPTIONS, Frozen
from tajsim.strategies.plugins.sources import revive
from tajsim.strategies.plugins.typing_errors import short_message
from tajsim.strategies.plugins.view import view_maker

Entries = dict[str, Entry[..., int]]

_compiled: dict[str, Entries] = {}  # by module
_doubted: dict[str, str] = {}  # and why
_compiling = threading.RLock()
_users_decision: Any = None  # each copy of `_decide` has its own
_make_view: Any = None


class NotFaithful(InputError):
    """numba could compile it, but its games might then differ from plain Python's."""


class _Uncached(Entry[..., int]):
    @cached_property
    def compiled(self) -> Any:
        dispatcher = CPUDispatcher(self._function, targetoptions=self._options)
        dispatcher.compile(signature_of(self._function))
        return dispatcher


def _whole(answer: Any) -> int:
    raise TypeError("this can only be called from compiled code")


@overload(_whole, jit_options={"forceinline": True}, strict=False)
def _whole_or_nothing(answer: Any) -> Any:
    """None, a float or a truth value must not be rounded into a move."""
    if isinstance(answer, types.Integer):
        return lambda answer: answer
    if isinstance(answer, types.Optional) and isinstance(answer.type, types.Integer):
        return lambda answer: NOTHING if answer is None else answer + 0
    return lambda answer: NOTHING


def _decide(rules: Rules, table: Table, hand: Cards, mind: Mind) -> int:
    return as_move(table, _whole(_users_decision(_make_view(rules, table, hand, mind))))


def compile_plugin(definition: Definition) -> Entries:
    assert definition.code
    frozen, slots = revive(definition.code).frozen, parameter_slots(definition)[0]
    digest = hashlib.sha256(f"{frozen.key} {slots}".encode()).hexdigest()[:24]
    module = f"tajsim_plugin_{digest}"
    with _compiling:
        if module in _doubted:
            raise NotFaithful(_doubted[module])
        if module not in _compiled:
            _compiled[module] = _compile(frozen, slots, module)
        return _compiled[module]


def _compile(frozen: Frozen, slots: tuple[Slot, ...], module: str) -> Entries:
    if code := frozen.unrepeatable:
        raise InputError(
            f"{code.co_filename}, line {code.co_firstlineno}: with `random` or `numpy.random` a "
            "seed would not repeat its games; use view.chance(), view.random_below or view.any_of"
        )
    # numba imports a cached function's module by name.
    sys.modules.setdefault(module, ModuleType(module))
    frozen.move_to(module)
    entries = {}
    for name, decision in frozen.decisions.items():
        if not hasattr(decision, "py_func"):
            raise InputError(
                f"a plug-in's {name} can be compiled only if it is a plain function of your own; "
                "--plain-python takes anything that can be called"
            )
        own = {"__name__": module, "_users_decision": decision, "_make_view": view_maker(slots)}
        function = FunctionType(_decide.__code__, globals() | own, f"{module}_{name}")
        function.__qualname__, function.__annotations__ = function.__name__, _decide.__annotations__
        entries[name] = (Entry if frozen.is_known else _Uncached)(function, **OPTIONS)
        try:
            frozen.fix_signatures()
            entries[name].address  # noqa: B018
        except Doubt as doubt:
            file, line = doubt.place.filename, doubt.place.line
            text = linecache.getline(file, line).strip()
            _doubted[module] = f"{file}, line {line}: {doubt.reason}\n    {text}"
            raise NotFaithful(_doubted[module]) from None
        except Exception as error:  # numba has errors of every kind for code that it cannot take
            raise InputError(short_message(error, frozen.codes, decision.py_func)) from None
    return entries


def install_compiled(definition: Definition, box: Box, mind: Mind) -> Entries:
    values, names = definition.values(box.players), parameter_slots(definition)[1]
    mind.parameters[: len(names)] = [values[name] for name in names]
    entries = compile_plugin(definition)
    for name, entry in entries.items():
        mind.decisions[DECISIONS.index(name)] = entry.address
    return entries
