"""From what a user types to a `Strategy`, and from that to a `Brain`."""

from collections.abc import Iterable

from tajsim.simcore.box import Box
from tajsim.simcore.errors import InputError, unknown
from tajsim.simcore.strategy import Brain, Strategy
from tajsim.strategies.catalogue import BUILT_INS

_NAMES = {name: each for each in BUILT_INS for name in (each.name, each.pinned)}


def resolve(specs: Iterable[object], *, plain_python: bool = False) -> list[Strategy]:
    """One strategy for each of `specs`. Different strategies get different names."""
    strategies = []
    for spec in specs:
        if spec not in _NAMES:
            raise InputError(unknown("strategy", str(spec), [each.name for each in BUILT_INS]))
        built_in = _NAMES[str(spec)]
        definition = {"base": built_in.pinned, "weights": {}}
        strategies.append(Strategy(name=built_in.name, definition=definition, cost=built_in.cost))
    return strategies


def load(strategy: Strategy, box: Box) -> Brain:
    built_in = _NAMES[strategy.definition["base"]]
    return Brain(built_in.mind(strategy.definition["weights"], box.players))


def check_stored(strategy: Strategy, *, trust_code: bool = False) -> None:
    """Refuse a stored run's strategy if it cannot be played again exactly, or safely."""
    if strategy.definition["base"] not in _NAMES:
        base = strategy.definition["base"]
        raise InputError(f"strategy {strategy.name!r} needs {base}, which this release lacks")
