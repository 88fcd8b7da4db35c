"""Strategies that are asked for one move at a time."""

import os
from typing import Any, Self

import numpy as np

from tajsim.analyses.adapting.teacher import adapted
from tajsim.simcore.engine import steps
from tajsim.simcore.engine.state import Mind
from tajsim.simcore.errors import StrategyError
from tajsim.simcore.handles import new_handle
from tajsim.simcore.moves import Move, decode, describe_illegal
from tajsim.simcore.position import Position
from tajsim.simcore.strategy import Brain, Strategy
from tajsim.strategies.definition import Definition
from tajsim.strategies.loading import load, resolve

# What a mind carries from one decision to the next. The rest is addresses and weights.
_CARRIED = ["stream", "memory", "notes_visit", "notes"]


class Minds:
    """What each strategy remembers in each seat of one game, with its random stream."""

    def __init__(self) -> None:
        self._strategies: dict[object, Strategy] = {}
        self._brains: dict[Strategy, Brain] = {}
        self._before: dict[tuple[Strategy, int], Any] = {}
        self._after: dict[tuple[Strategy, int], Any] = {}  # of those asked about this move

    def __getstate__(self) -> dict[str, Any]:
        """Addresses mean nothing in another process."""
        named = {key: each for key, each in self._strategies.items() if isinstance(key, str)}
        return vars(self) | {"_brains": {}, "_strategies": named}

    def copy(self) -> Self:
        twin = type(self)()
        vars(twin).update({name: dict(table) for name, table in vars(self).items()})
        return twin

    def forget_game(self) -> None:
        for strategy in self._strategies.values():
            self._brains.pop(strategy, None)
        self._strategies, self._before, self._after = {}, {}, {}

    def move_on(self) -> None:
        """Until this is called, asking again gives the same answer."""
        self._before |= self._after
        self._after = {}

    def ask(self, spec: object, position: Position) -> Move:
        strategy, table = self._strategy(spec), position.table
        if strategy not in self._brains:
            box, player = position.box, strategy
            if Definition.of(strategy).adapt:
                (player,) = adapted([strategy], box.edition, box.players)
            self._brains[strategy] = load(player, box)
        mind: Any = new_handle(Mind, self._brains[strategy].mind)
        key = strategy, table.seat
        if key in self._before:
            mind._whole[_CARRIED] = self._before[key]
        else:
            steps.take_seat(mind, table.seat, position.deal)

        def failure(what: str) -> StrategyError:
            place = f"visit {table.visit + 1}, seat {table.seat + 1}"
            deal = position.deal.indices[0]
            return StrategyError(
                f"strategy {strategy.name!r} failed in deal {deal} ({place}): it {what}"
            )

        try:
            code = steps.ask(*position.records, mind)
        except Exception as error:
            raise failure(f"raised {type(error).__name__}: {error}") from error
        if not steps.is_allowed(*position.records, code):
            raise failure(describe_illegal(position.box, table, code))
        self._after[key] = np.array(mind._whole[_CARRIED])
        return decode(position.box, table, code)

    def _strategy(self, spec: object) -> Strategy:
        """Files are read once a game."""
        if isinstance(spec, Strategy):
            return spec
        key = os.fsdecode(spec) if isinstance(spec, os.PathLike) else spec
        if key.__hash__ is None or key not in self._strategies:
            self._strategies[key] = resolve([spec])[0]
        return self._strategies[key]
