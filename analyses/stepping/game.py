"""The public `Game`: the engine's, which can also ask a strategy."""

import os
from typing import Self

from tajsim.analyses.stepping.deciding import Minds
from tajsim.simcore import game
from tajsim.simcore.box import Box
from tajsim.simcore.errors import InputError
from tajsim.simcore.moves import Move
from tajsim.strategies.plugins.plugin import Plugin


class Game(game.Game):
    __doc__ = game.Game.__doc__

    def _start(self, box: Box, seed: int | None, deal: int) -> None:
        super()._start(box, seed, deal)
        self._minds: Minds = getattr(self, "_minds", None) or Minds()
        self._minds.forget_game()

    def suggest(self, strategy: str | os.PathLike[str] | Plugin = "expert") -> Move:
        """The move that a strategy would make now, from what the deciding seat may know.

        Nothing is played. Taking every suggestion gives the game that `simulate` plays.
        """
        if self.over:
            raise InputError("the game is over")
        return self._minds.ask(strategy, self._position)

    def apply(self, move: Move | str) -> None:
        """Make a move, or its text, for the seat that decides. An illegal one changes nothing."""
        super().apply(move)
        self._minds.move_on()

    def copy(self) -> Self:
        """An independent game in the same state, hidden cards included."""
        twin = super().copy()
        twin._minds = self._minds.copy()
        return twin

    __copy__ = copy
