"""The named numbers that shape a strategy's play."""

from typing import NamedTuple

from tajsim.simcore.words import PLAYER_COUNTS


class Weight(NamedTuple):
    name: str
    meaning: str
    defaults: tuple[float, float, float]  # with 3, 4 and 5 players
    step: float  # a change that is felt, from which tuning starts; 0 if it is tuned only by name
    least: float = -1e6
    most: float = 1e6
    whole: bool = False

    def default(self, players: int) -> float:
        return self.defaults[PLAYER_COUNTS.index(players)]
