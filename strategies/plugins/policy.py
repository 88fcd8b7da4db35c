"""A policy that was trained on the environment, as a strategy."""

import math
from collections.abc import Callable, Mapping
from numbers import Real
from typing import Any, Self

import numpy as np

from tajsim.simcore.engine.jit import Array
from tajsim.simcore.errors import InputError
from tajsim.simcore.files import shown
from tajsim.strategies.plugins.plugin import Plugin


class Policy(Plugin):
    """A function of the environment's observations, which goes wherever a strategy does.

    >>> Policy(lambda observation: observation["observation"] @ weights, name="mine")

    Args:
        function: Takes a dict of `observation` and `action_mask`. It returns a legal action, or a
            score for every action, of which the best legal one is taken.
        temperature: Above 0, actions are drawn from the softmax of the scores divided by this.
        name: What the tables call it.
    """

    def __init__(
        self,
        function: Callable[[dict[str, Array]], Any],
        *,
        temperature: float = 0,
        name: str | None = None,
    ) -> None:
        if not callable(function):
            raise InputError(f"a policy is a function of an observation, not {shown(function)}")
        if not (isinstance(temperature, Real) and 0 <= temperature < math.inf):
            raise InputError(f"temperature must be a number from 0 up, not {shown(temperature)}")
        decide = _Decider(function, float(temperature))
        super().__init__(
            turn=decide, build=decide, draft=decide, choose=decide, extends="random@1", name=name
        )

    @property
    def own_code(self) -> dict[str, Any]:
        assert isinstance(self.turn, _Decider)
        return vars(self.turn)

    def with_own_code(self, code: Mapping[str, Any]) -> Self:
        return super().with_own_code(dict.fromkeys(self.decisions, _Decider(**code)))


class _Decider:
    def __init__(self, function: Callable[[dict[str, Array]], Any], temperature: float) -> None:
        self.function, self.temperature = function, temperature

    def __call__(self, view: Any) -> int:
        from tajsim.strategies.plugins.observing import Observed

        seen = Observed(view)
        legal = np.flatnonzero(seen.mask)
        given = self.function({"observation": seen.row, "action_mask": seen.mask})
        return seen.answer(self._action(given, legal, seen.moves, view))

    def _action(self, given: Any, legal: Array, moves: Any, view: Any) -> int:
        wanted = f"a policy returns an action from 0 to {len(moves) - 1}, or {len(moves)} scores"
        try:
            # A tensor has `tolist`, wherever it lives.
            is_tensor = hasattr(given, "tolist") and not isinstance(given, np.ndarray)
            values = np.squeeze(given.tolist() if is_tensor else given)
        except ValueError:
            raise ValueError(f"{wanted}, not {shown(given)}") from None
        if values.shape == () and values.dtype.kind in "iu" and 0 <= values < len(moves):
            if values not in legal:
                raise ValueError(f"action {values} ({moves[values]}) is not in the action_mask")
            return int(values)
        if values.shape != (len(moves),) or values.dtype.kind not in "biuf":
            raise ValueError(f"{wanted}, not {shown(given)}")
        scores = values[legal].astype(float)
        if np.isnan(scores).any():
            raise ValueError("the score of a legal action is NaN")
        if not self.temperature or np.isinf(scores.max()):
            return int(legal[scores.argmax()])
        odds = np.exp((scores - scores.max()) / self.temperature).cumsum()
        return int(legal[odds.searchsorted(view.chance() * odds[-1], side="right")])
