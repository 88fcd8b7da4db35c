"""PettingZoo's turn-taking interface over `Game`."""

from typing import Any

from gymnasium import spaces
from pettingzoo import AECEnv

from tajsim.simcore.environment.base import RENDER_MODES, G, GameEnvironment, Observation
from tajsim.simcore.errors import InputError, unknown


class Environment(GameEnvironment[G], AECEnv):
    """An agent in every seat."""

    metadata = {  # noqa: RUF012
        "name": "tajsim_v1",
        "render_modes": list(RENDER_MODES),
        "is_parallelizable": False,
    }

    def __init__(self, game: G, reward: str, render_mode: str | None) -> None:
        super().__init__(game, reward, render_mode)
        self._seats = {f"seat_{seat}": seat for seat in range(1, game.players + 1)}
        self.possible_agents = list(self._seats)
        self.agents: list[str] = []
        self.action_spaces, self.observation_spaces = {}, {}
        for agent in self._seats:
            self.action_spaces[agent], self.observation_spaces[agent] = self._spaces()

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
        self._show()

    def observe(self, agent: str) -> Observation:
        if agent not in self._seats:
            raise InputError(unknown("agent", str(agent), self._seats))
        return self._observation(self._seats[agent])

    def step(self, action: Any) -> None:
        """An action that the mask rules out raises InputError, and changes nothing."""
        if not self.agents:
            raise InputError("no game is in progress: call reset() first")
        if self.terminations[self.agent_selection] or self.truncations[self.agent_selection]:
            self._was_dead_step(action)
            # The game cannot go on without a seat, so a wrapper that stops one has stopped all.
            if not self.game.over:
                self.truncations.update(dict.fromkeys(self.agents, True))
            if self.agents and self.agent_selection not in self.agents:
                self.agent_selection = self.agents[0]
            return
        game = self.game
        game.apply(self._move(action))

        earned = self._earned()
        for agent, now, before in zip(self.agents, earned, self._paid, strict=True):
            self.rewards[agent] = now - before
        self._paid = earned
        self._cumulative_rewards[self.agent_selection] = 0.0
        self._accumulate_rewards()
        if game.over:
            self.terminations = dict.fromkeys(self.agents, True)
            self.infos = {agent: {"score": game.scores[n]} for n, agent in enumerate(self.agents)}
        self.agent_selection = f"seat_{game.seat or 1}"
        self._show()
