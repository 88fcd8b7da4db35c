"""A plug-in as plain Python. The engine calls it, and its view calls the compiled accessors."""

import ctypes
import sys
import threading
from collections.abc import Callable, Sequence
from contextlib import redirect_stdout
from functools import lru_cache, partial
from math import prod
from numbers import Integral
from typing import Any

import numpy as np
from numba import types
from numba.core import cgutils
from numba.extending import intrinsic

from tajsim.simcore.box import Box
from tajsim.simcore.engine.jit import Record, entry
from tajsim.simcore.engine.legal import EXTRA_SHIFT
from tajsim.simcore.engine.state import NO_EXTRA, Cards, Mind, Rules, Table
from tajsim.simcore.errors import unknown
from tajsim.simcore.facts import kinds
from tajsim.simcore.facts.getters import RECORDS, Getter
from tajsim.simcore.facts.kinds import NOTHING, POSITION_SHIFT, Kind
from tajsim.simcore.handles import handle_on
from tajsim.simcore.moves import DECISIONS
from tajsim.strategies.definition import Definition
from tajsim.strategies.plugins import accessors
from tajsim.strategies.plugins.accessors import ACCESSORS, FIRST_CELL, parameter_slots
from tajsim.strategies.plugins.answers import as_move
from tajsim.strategies.plugins.sequences import Walk
from tajsim.strategies.plugins.sources import revive

_one_thread = threading.RLock()  # two that redirect at once would never restore the output


def _emit_call(typing: Any, address: Any, rules: Any, table: Any, hand: Any, mind: Any) -> Any:
    """Call the Python object at an address with the records' addresses.

    Unlike a ctypes callback, this passes on every exception, Ctrl-C included.
    """

    def emit(context: Any, code: Any, signature: Any, args: Any) -> Any:
        python = context.get_python_api(code)
        lock = python.gil_ensure()
        numbers = [python.long_from_longlong(code.ptrtoint(x, args[0].type)) for x in args[1:]]
        result = python.call_function_objargs(code.inttoptr(args[0], python.pyobj), numbers)
        for number in numbers:
            python.decref(number)
        with cgutils.if_unlikely(code, cgutils.is_null(code, result)):
            python.gil_release(lock)
            context.call_conv.return_exc(code)
        answer = python.long_as_longlong(result)
        python.decref(result)
        python.gil_release(lock)
        return answer

    return types.int64(types.int64, rules, table, hand, mind), emit


_call_python: Callable[..., int] = intrinsic(_emit_call)


@entry
def decide(rules: Rules, table: Table, hand: Cards, mind: Mind) -> int:
    """Python has the parameters, so their first cell is free to say which object to call."""
    return as_move(table, _call_python(int(mind.parameters[0]), rules, table, hand, mind))


def install_plain(definition: Definition, box: Box, mind: Mind) -> object:
    """The caller keeps the result alive."""
    assert definition.code
    decisions, parameters = revive(definition.code).plugin.decisions, _Parameters(definition, box)

    def answer(*addresses: int) -> int:
        records = dict(zip(RECORDS, map(_record_at, RECORDS.values(), addresses), strict=True))
        view = PlainView(records, box, parameters)
        try:
            # Standard output is for the results, which may be JSON.
            with (
                _one_thread,
                redirect_stdout(sys.stderr if sys.stdout is sys.__stdout__ else sys.stdout),
            ):
                move = decisions[DECISIONS[records["table"].phase]](view)
        except SystemExit as error:
            raise RuntimeError("the plug-in called exit") from error
        finally:
            # A view that is kept must not read memory that the engine has let go.
            records.clear()
        return int(move) if _is_whole(move) and abs(move) < 2**63 else NOTHING

    mind.parameters[0] = id(answer)
    for name in decisions:
        mind.decisions[DECISIONS.index(name)] = decide.address
    return answer


@lru_cache(maxsize=256)
def _record_at(kind: type[Record], address: int) -> Any:
    memory = memoryview((ctypes.c_char * kind.dtype.itemsize).from_address(address))
    return handle_on(np.frombuffer(memory, kind.dtype))


def _is_whole(value: object) -> bool:
    return isinstance(value, int | Integral) and not isinstance(value, bool)


class _Parameters:
    def __init__(self, definition: Definition, box: Box) -> None:
        slots, names = parameter_slots(definition)
        values = definition.values(box.players)
        numbers = np.array([values[name] for name in names], float)
        numbers.flags.writeable = False
        for name, start, shape, whole in slots:
            value = numbers[start : start + prod(shape)].reshape(shape)
            vars(self)[name] = value if shape else int(value) if whole else float(value)

    def __getattr__(self, name: str) -> Any:
        raise AttributeError(unknown("parameter", name, vars(self)))

    def __setattr__(self, name: str, value: object) -> None:
        raise AttributeError("parameters cannot be changed; use view.memory")


class _Thing(int):
    """A card, city, move or the like, which prints as its name."""

    box: Box

    def __repr__(self) -> str:
        return _name(self.box, int(self))

    __str__ = __repr__


def _name(box: Box, thing: int) -> str:
    def card(number: int) -> str:
        return box.cards.get(number, "NO_EXTRA")

    if thing >= kinds.MOVE.first:
        position, play = divmod(thing - kinds.MOVE.first, 1 << POSITION_SHIFT)
        cards = [card(each) for each in divmod(play, 1 << EXTRA_SHIFT)[::-1] if each != NO_EXTRA]
        return " ".join(["draft" if position else "play", *cards]) if cards else "WITHDRAW"
    for kind, names in ((kinds.PROVINCE, box.provinces), (kinds.CITY, box.cities)):
        if thing >= kind.first:
            return names[thing - kind.first]
    if thing >= kinds.CARD.first:
        return card(thing - kinds.CARD.first)
    kind = next(each for each in (kinds.GOOD, kinds.GROUP, kinds.SYMBOL) if thing >= each.first)
    return kind.words[thing - kind.first].upper()


class PlainView:
    """What a seat may know while it makes one decision."""

    __slots__ = ("_box", "_parameters", "_records")

    def __init__(self, records: dict[str, Any], box: Box, parameters: _Parameters) -> None:
        self._records, self._box, self._parameters = records, box, parameters

    @property
    def parameters(self) -> _Parameters:
        return self._parameters

    @property
    def memory(self) -> Any:
        return self._record("mind").memory["cells"][FIRST_CELL:]

    def any_of(self, sequence: Sequence[int]) -> int:
        return sequence[self.random_below(len(sequence))] if len(sequence) else NOTHING

    def __dir__(self) -> list[str]:
        return [*ACCESSORS, "any_of", "memory", "parameters"]

    def __getattr__(self, name: str) -> Any:
        if name not in ACCESSORS:
            raise AttributeError(accessors.no_such_accessor(name))
        getter = ACCESSORS[name]
        return partial(self._access, getter) if getter.is_call else self._access(getter)

    def _record(self, name: str) -> Any:
        if not self._records:
            raise RuntimeError("a view can be used only during its own decision")
        return self._records[name]

    def _call(self, getter: Getter, *arguments: Any) -> Any:
        return getter.from_python(*map(self._record, getter.records), *arguments)

    def _access(self, getter: Getter, *given: Any) -> Any:
        defaults = accessors.with_defaults(getter, len(given))
        if defaults is None:
            raise TypeError(accessors.bad_call(getter))
        arguments = []
        for kind, value in zip(getter.kinds, (*given, *defaults), strict=True):
            size = kind.size if isinstance(kind.size, int) else getattr(self._box.rules, kind.size)
            if not (_is_whole(value) and 0 <= int(value) - kind.first < size):
                raise ValueError(accessors.bad_argument(getter, kind))
            arguments.append(int(value) - kind.first)
        result, walk = self._call(getter, *arguments), getter.result
        if isinstance(walk, Walk):
            numbers = range(self._call(walk.length, result))
            return tuple(self._thing(walk.item, self._call(walk.nth, result, n)) for n in numbers)
        return self._thing(walk, result) if isinstance(walk, Kind) else result

    def _thing(self, kind: Kind, number: int) -> int:
        if number < 0:
            return NOTHING
        if kind in (kinds.SEAT, kinds.VISIT, kinds.OPTION, kinds.SAMPLE):
            return kind.first + number
        thing = _Thing(kind.first + number)
        thing.box = self._box
        return thing
