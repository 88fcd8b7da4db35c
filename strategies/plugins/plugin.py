"""A strategy written in Python."""

import copy
import inspect
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from typing import Any, Self

import numpy as np

from tajsim.simcore.errors import InputError
from tajsim.simcore.files import normalise_keys, plain, shown
from tajsim.simcore.moves import DECISIONS
from tajsim.strategies.definition import Code, Definition, Parameter, flattened
from tajsim.strategies.scripts.reading import check_name, declare, with_parameters

Decision = Callable[[Any], int]


@dataclass(frozen=True, kw_only=True, eq=False)
class Plugin:
    """Your own decisions, on top of a built-in strategy that makes the rest.

    >>> Plugin(extends="greedy", turn=lambda view: WITHDRAW if view.visit < 3 else view.usual())

    Args:
        turn: Takes a view of the game, and returns a play or WITHDRAW.
        build: Takes a view, and returns the city for a palace.
        draft: Takes a view, and returns the card to take from the display.
        choose: Takes a view, and returns the number of an option that a house rule offers.
        extends: The strategy that makes the other decisions, and gives `view.usual()`: a
            built-in, or a script without rules or parameters, such as `train` writes.
        weights: Values for the weights of that strategy, by name.
        parameters: Your own numbers, by name. Each is a number, an array of them, or a dict such
            as `{"value": 7, "least": 1, "most": 12}`.
        name: What the tables call it.
    """

    turn: Decision | None = None
    build: Decision | None = None
    draft: Decision | None = None
    choose: Decision | None = None
    extends: str = "expert"
    weights: Mapping[str, float] = field(default_factory=dict)
    parameters: Mapping[str, Any] = field(default_factory=dict)
    name: str | None = None

    def __post_init__(self) -> None:
        if self.name is not None:
            object.__setattr__(self, "name", check_name(self.name))
        if not isinstance(self.extends, str):
            raise InputError(f"extends must be a strategy's name, not {shown(self.extends)}")
        for key in ("weights", "parameters"):
            if not isinstance(getattr(self, key), Mapping):
                raise InputError(f"{key} must be a dict, not {shown(getattr(self, key))}")
        for decision, function in self.decisions.items():
            try:
                inspect.signature(function).bind("view")
            except (TypeError, ValueError):
                raise InputError(
                    f"{decision} must be a function of one argument, the view"
                ) from None
        self.declared()

    @property
    def decisions(self) -> dict[str, Decision]:
        return {name: getattr(self, name) for name in DECISIONS if getattr(self, name) is not None}

    @property
    def own_code(self) -> dict[str, Any]:
        """What of it the user wrote, by name."""
        return self.decisions

    def with_own_code(self, code: Mapping[str, Any]) -> Self:
        """A copy with other values for the names of `own_code`."""
        other = copy.copy(self)
        vars(other).update(code)
        return other

    def declared(self) -> tuple[dict[str, Parameter], dict[str, tuple[int, ...]]]:
        """Each single number's parameter, and each name's shape."""
        parameters, shapes = {}, dict[str, tuple[int, ...]]()
        given = plain(self.parameters)
        normalise_keys(given, "parameters")
        for name, declaration in given.items():
            if not name.isidentifier() or name.startswith("_"):
                raise InputError(f"a parameter's name must be like keep_cards, not {shown(name)}")
            table = declaration if isinstance(declaration, dict) else {"value": declaration}
            value = table.get("value")
            if not isinstance(value, list):
                parameters[name], shapes[name] = declare(name, table), ()
                continue
            try:
                shapes[name] = np.shape(value)
            except ValueError:
                raise InputError(f"the rows of parameter {name} differ in length") from None
            for index, element in enumerate(flattened(value)):
                number = float(element) if isinstance(element, int) else element
                parameters[f"{name}[{index}]"] = declare(name, table | {"value": number})
        return parameters, shapes

    def definition(self, extended: Definition, code: Code) -> Definition:
        definition = with_parameters(extended.with_values(plain(self.weights)), self.declared()[0])
        return definition.model_copy(update={"code": code})
