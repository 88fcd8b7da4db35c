"""The named numbers that shape a strategy's play."""

from collections.abc import Sequence
from typing import NamedTuple

from tajsim.simcore.words import PLAYER_COUNTS, PUBLISHED_COUNTS


class Weight(NamedTuple):
    name: str
    meaning: str
    defaults: dict[int, float]  # by the number of players
    step: float  # a change that is felt, from which tuning starts; 0 if it is tuned only by name
    least: float = -1e6
    most: float = 1e6
    whole: bool = False

    def default(self, players: int) -> float:
        return self.defaults[players]


def always(value: float) -> dict[int, float]:
    """The same default for every number of players."""
    return dict.fromkeys(PLAYER_COUNTS, value)


def nearest_published(players: int) -> int:
    """What was tuned only for the published game plays two players as it does three."""
    return max(players, min(PUBLISHED_COUNTS))


def as_published(values: Sequence[float]) -> dict[int, float]:
    """Defaults from a value for each of PUBLISHED_COUNTS."""
    tuned = dict(zip(PUBLISHED_COUNTS, values, strict=True))
    return {players: tuned[nearest_published(players)] for players in PLAYER_COUNTS}
