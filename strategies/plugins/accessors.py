"""All that a view offers. To add an accessor, write its kernel in one of these modules."""

from typing import NamedTuple

from tajsim.simcore.engine.state import MEMORY_CELLS
from tajsim.simcore.errors import unknown
from tajsim.simcore.facts.getters import Getter, getters_in
from tajsim.simcore.facts.kinds import Kind
from tajsim.simcore.facts.listing import FACTS
from tajsim.strategies.definition import Definition
from tajsim.strategies.plugins import board, options, public

# The extended built-in has the first half of `Mind.memory`.
FIRST_CELL = CELLS = MEMORY_CELLS // 2

OWN_ACCESSORS = getters_in(options, public, board)
ACCESSORS = FACTS | OWN_ACCESSORS
OTHERS = {
    "any_of(sequence)": "One item at random, from my own stream; NOTHING if there is none.",
    "parameters": "The plug-in's own parameters by name, as in `view.parameters.strike`.",
    "memory": f"An array of {CELLS} numbers to write in. It is all 0 when a game starts.",
}


class Slot(NamedTuple):
    """Where a parameter lies in `Mind.parameters`."""

    name: str
    start: int
    shape: tuple[int, ...]
    whole: bool


def parameter_slots(definition: Definition) -> tuple[tuple[Slot, ...], list[str]]:
    """The plug-in's parameters, and the name of each number that they hold."""
    assert definition.code
    whole = {weight.name for weight in definition.tunables() if weight.whole}
    slots, names = [], list[str]()
    for name, shape in definition.code.shapes.items():
        slots.append(Slot(name, len(names), shape, name in whole))
        names += [each for each in definition.parameters if each.partition("[")[0] == name]
    return tuple(slots), names


def with_defaults(getter: Getter, given: int) -> list[int] | None:
    """The arguments to add to this many, or None if that is too few or too many."""
    missing = [kind.default for kind in getter.kinds[given:] if kind.default is not None]
    return missing if given + len(missing) == len(getter.kinds) else None


def bad_argument(getter: Getter, kind: Kind) -> str:
    return f"view.{getter.usage}: {kind.name} must be {kind.wanted}"


def bad_call(getter: Getter) -> str:
    return f"write view.{getter.usage}"


def no_such_accessor(name: str) -> str:
    return unknown("accessor", name, [*ACCESSORS, *(each.partition("(")[0] for each in OTHERS)])
