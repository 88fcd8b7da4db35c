"""Gymnasium's interface over `Game`: one agent, with strategies in the other seats."""

from typing import Any

import gymnasium

from tajsim.analyses.stepping.game import Game
from tajsim.simcore.engine.jit import Array
from tajsim.simcore.environment.base import RENDER_MODES, GameEnvironment, Observation
from tajsim.simcore.errors import InputError
from tajsim.simcore.numbers import whole_number
from tajsim.simcore.progress import watcher
from tajsim.simcore.strategy import Strategy


class OneSeatEnvironment(GameEnvironment[Game], gymnasium.Env[Observation, Any]):
    """Each step makes the agent's move, and the opponents' up to its next. `seat` is its seat."""

    metadata = {"render_modes": list(RENDER_MODES), "render_fps": 1}  # noqa: RUF012

    def __init__(
        self,
        game: Game,
        opponents: list[Strategy],
        seat: int | None,
        reward: str,
        render_mode: str | None,
    ) -> None:
        super().__init__(game, reward, render_mode)
        self.action_space, self.observation_space = self._spaces()
        self._opponents: list[Any] = opponents
        self._fixed_seat = None if seat is None else whole_number("seat", seat, 1, game.players)
        self.seat = self._fixed_seat or 1
        self._is_playing = self._has_warned = False

    def reset(
        self, *, seed: int | None = None, options: dict[str, Any] | None = None
    ) -> tuple[Observation, dict[str, Any]]:
        """Start the first deal of `seed`, or the next. `options` may give a `deal` and a `seat`."""
        options = options or {}
        game = self.game.new_deal(seed=seed, deal=options.get("deal"))
        usual = self._fixed_seat or (game.deal - 1) % game.players + 1
        self.seat = whole_number("seat", options.get("seat", usual), 1, game.players)
        super().reset(seed=None if seed is None else game.seed)
        self.game, self._paid = game, 0.0
        self._play_opponents()
        return self._observation(self.seat), {"seat": self.seat}

    def step(self, action: Any) -> tuple[Observation, float, bool, bool, dict[str, Any]]:
        """An action that the mask rules out ends the episode, with nothing more earned."""
        if not self._is_playing:
            raise InputError("no game is in progress: call reset() first")
        game, move, info = self.game, self._move(action), dict[str, Any](seat=self.seat)
        try:
            game.apply(move)
        except InputError as error:
            if not self._has_warned:
                watcher().warn(f"{error}, so it forfeits; choose among the actions of action_mask")
            self._is_playing, self._has_warned = False, True
            return self._observation(self.seat), 0.0, True, False, info | {"forfeited": True}
        self._play_opponents()
        before, self._paid = self._paid, self._earned()[self.seat - 1]
        if game.over:
            info |= {"score": game.scores[self.seat - 1], "win": game.wins[self.seat - 1]}
        return self._observation(self.seat), self._paid - before, game.over, False, info

    def action_masks(self) -> Array:
        """True for each legal action, under the name that sb3-contrib's MaskablePPO calls."""
        return self._mask(self.seat).astype(bool)

    def _play_opponents(self) -> None:
        game, self._is_playing = self.game, False  # and so it stays if one of them fails
        while (seat := game.seat) not in (None, self.seat):
            assert seat
            game.apply(game.suggest(self._opponents[(seat - self.seat) % game.players - 1]))
        self._is_playing = not game.over
        self._show()
