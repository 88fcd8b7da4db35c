"""PettingZoo's turn-taking interface over `Game`."""

from typing import Any

import numpy as np
from gymnasium import spaces
from pettingzoo import AECEnv

from tajsim.simcore.engine.jit import Array
from tajsim.simcore.environment.encoding import Encoding
from tajsim.simcore.errors import InputError, unknown
from tajsim.simcore.game import Game
from tajsim.simcore.numbers import whole_number

REWARDS = ("win", "points")
RENDER_MODES = ("ansi",)


class Environment(AECEnv):
    """Action n is `moves[n]`, and `fields` names the parts of an observation.

    `game` is the game in progress. It holds the hidden cards, so a policy should not be given it.
    """

    metadata = {  # noqa: RUF012
        "name": "tajsim_v1",
        "render_modes": list(RENDER_MODES),
        "is_parallelizable": False,
    }

    def __init__(self, game: Game, reward: str, render_mode: str | None) -> None:
        super().__init__()
        if reward not in REWARDS:
            raise InputError(unknown("reward", str(reward), REWARDS))
        if render_mode not in (None, *RENDER_MODES):
            raise InputError(unknown("render mode", str(render_mode), RENDER_MODES))
        self.game, self._reward, self.render_mode = game, reward, render_mode
        self._encoding = encoding = Encoding(game.edition, game.view(1))
        self.moves, self.fields = encoding.moves, encoding.fields
        self.cards, self.cities = tuple(encoding.cards), tuple(encoding.cities)

        self._seats = {f"seat_{seat}": seat for seat in range(1, game.players + 1)}
        self.possible_agents = list(self._seats)
        self.agents: list[str] = []
        self.action_spaces = {agent: spaces.Discrete(len(self.moves)) for agent in self._seats}
        self.observation_spaces = {
            agent: spaces.Dict(
                observation=spaces.Box(encoding.low, encoding.high, dtype=np.float32),
                action_mask=spaces.Box(0, 1, (len(self.moves),), np.int8),
            )
            for agent in self._seats
        }

    def action_space(self, agent: str) -> spaces.Space[Any]:
        return self.action_spaces[agent]

    def observation_space(self, agent: str) -> spaces.Space[Any]:
        return self.observation_spaces[agent]

    def reset(self, seed: int | None = None, options: dict[str, Any] | None = None) -> None:
        """Start the first deal of `seed`, or else the next deal. `options` may give a `deal`."""
        self.game = self.game.new_deal(seed=seed, deal=(options or {}).get("deal"))
        self.agents = list(self._seats)
        self.rewards = dict.fromkeys(self.agents, 0.0)
        self._cumulative_rewards = dict.fromkeys(self.agents, 0.0)
        self.terminations = dict.fromkeys(self.agents, False)
        self.truncations = dict.fromkeys(self.agents, False)
        self.infos: dict[str, dict[str, int]] = {agent: {} for agent in self.agents}
        self.agent_selection = f"seat_{self.game.seat}"
        self._paid = [0.0] * self.game.players

    def observe(self, agent: str) -> dict[str, Array]:
        if agent not in self._seats:
            raise InputError(unknown("agent", str(agent), self._seats))
        game, seat = self.game, self._seats[agent]
        # The legal moves of another seat would show its hand.
        legal = game.legal_moves() if seat == game.seat else []
        return {
            "observation": self._encoding.row(game.view(seat)),
            "action_mask": self._encoding.mask(legal),
        }

    def step(self, action: Any) -> None:
        """An action that the mask rules out raises InputError, and changes nothing."""
        if not self.agents:
            raise InputError("no game is in progress: call reset() first")
        if self.game.over:
            self._was_dead_step(action)
            return
        if np.ndim(action) == 0 and hasattr(action, "item"):
            action = action.item()
        game = self.game
        game.apply(self.moves[whole_number("action", action, 0, len(self.moves) - 1)])

        earned = game.wins if self._reward == "win" else list(map(float, game.scores))
        for agent, now, before in zip(self.agents, earned, self._paid, strict=True):
            self.rewards[agent] = now - before
        self._paid = earned
        self._cumulative_rewards[self.agent_selection] = 0.0
        self._accumulate_rewards()
        if game.over:
            self.terminations = dict.fromkeys(self.agents, True)
            self.infos = {agent: {"score": game.scores[n]} for n, agent in enumerate(self.agents)}
        self.agent_selection = f"seat_{game.seat or 1}"

    def render(self) -> str | None:
        """The public table as text, with `render_mode="ansi"`."""
        if self.render_mode is None:
            return None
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

    def close(self) -> None:
        """There is nothing to release."""
