"""What the environment for every seat and that for one seat share."""

from typing import Any, Generic, TypeVar

import numpy as np
from gymnasium import spaces

from tajsim.simcore.engine.jit import Array
from tajsim.simcore.environment.encoding import Encoding
from tajsim.simcore.errors import InputError, unknown
from tajsim.simcore.game import Game
from tajsim.simcore.moves import Move
from tajsim.simcore.numbers import whole_number

G = TypeVar("G", bound=Game)
Observation = dict[str, Array]

REWARDS = ("win", "points")
RENDER_MODES = ("ansi", "human")


class GameEnvironment(Generic[G]):
    """Action n is `moves[n]`, and `fields` names the parts of an observation.

    `game` is the game in progress. It holds the hidden cards, so a policy should not be given it.
    """

    def __init__(self, game: G, reward: str, render_mode: str | None) -> None:
        super().__init__()
        if reward not in REWARDS:
            raise InputError(unknown("reward", str(reward), REWARDS))
        if render_mode not in (None, *RENDER_MODES):
            raise InputError(unknown("render mode", str(render_mode), RENDER_MODES))
        self.game, self._reward, self.render_mode = game, reward, render_mode
        self._encoding = encoding = Encoding(game.edition, game.view(1))
        self.moves, self.fields = encoding.moves, encoding.fields
        self.cards, self.cities = tuple(encoding.cards), tuple(encoding.cities)

    def render(self) -> Any:
        """The public table as text: returned with `render_mode="ansi"`, printed with "human"."""
        self._show()
        return self._text() if self.render_mode == "ansi" else None

    def close(self) -> None:
        """There is nothing to release."""

    def _spaces(self) -> tuple[spaces.Space[Any], spaces.Space[Any]]:
        """Of actions, and of observations."""
        return spaces.Discrete(len(self.moves)), spaces.Dict(
            observation=spaces.Box(self._encoding.low, self._encoding.high, dtype=np.float32),
            action_mask=spaces.Box(0, 1, (len(self.moves),), np.int8),
        )

    def _observation(self, seat: int) -> Observation:
        row = self._encoding.row(self.game.view(seat))
        return {"observation": row, "action_mask": self._mask(seat)}

    def _mask(self, seat: int) -> Array:
        # The legal moves of another seat would show its hand.
        return self._encoding.mask(self.game.legal_moves() if seat == self.game.seat else [])

    def _move(self, action: Any) -> Move:
        if np.ndim(action) == 0 and hasattr(action, "item"):
            action = action.item()
        return self.moves[whole_number("action", action, 0, len(self.moves) - 1)]

    def _earned(self) -> list[float]:
        """Each seat's rewards in this game so far."""
        return self.game.wins if self._reward == "win" else list(map(float, self.game.scores))

    def _show(self) -> None:
        if self.render_mode == "human":
            print(self._text(), end="\n\n")

    def _text(self) -> str:
        view = self.game.view(1)
        now = f"seat {view['to_move']}'s {view['decision']}" if view["to_move"] else "game over"
        lines = [
            f"Visit {view['visit']}, province {view['province']}: {now}",
            f"Open prizes: {', '.join(view['open_prizes']) or 'none'}",
            f"Display: {', '.join(view['display']) or 'empty'}",
        ]
        for seat, facts in enumerate(view["seats"], 1):
            played = f"played {', '.join(facts['played']) or 'nothing'}"
            lines.append(
                f"Seat {seat}: score {facts['score']}, hand of {facts['hand_size']}, "
                f"{played if facts['staying'] else 'withdrawn'}"
            )
        return "\n".join(lines)
