"""What every part of a guide is played with: the game, the master, the seed and the cores."""

import threading
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from dataclasses import dataclass
from math import ceil
from typing import TypeVar

import numpy as np

from tajsim.simcore.edition import Edition
from tajsim.simcore.engine.jit import Array
from tajsim.simcore.progress import watcher
from tajsim.simcore.runs.arm import Arm
from tajsim.simcore.runs.games import Games, play_games
from tajsim.simcore.strategy import Strategy
from tajsim.strategies.loading import load

T = TypeVar("T")
R = TypeVar("R")
WINS, SCORE, LEAD = range(3)  # the columns of `Setting.results`


@dataclass(frozen=True)
class Setting:
    edition: Edition
    players: int
    master: Strategy  # once it has learnt the edition
    seed: int
    size: float  # the budget, as a share of the default one
    pool: ThreadPoolExecutor
    stop: threading.Event

    def scaled(self, usual: float, least: int = 1) -> int:
        """A number of games or deals, for this budget."""
        return max(ceil(usual * self.size), least)

    def map(self, function: Callable[[T], R], items: Iterable[T], work: float = 0) -> list[R]:
        """On all the cores. Together the items make this much progress."""
        given, found = list(items), []
        for result in self.pool.map(function, given):
            found.append(result)
            watcher().advance(work / len(given), 0)
        return found

    @property
    def masters(self) -> Arm:
        return Arm.seated([self.master] * self.players, name="masters", edition=self.edition)

    def arm(self, player: Strategy, rival: Strategy, first_deal: int = 1) -> Arm:
        fields = {"name": player.name, "edition": self.edition, "first_deal": first_deal}
        return Arm.against(player, [rival], self.players, **fields)

    def results(self, player: Strategy, rival: Strategy, deals: range) -> Array:
        """By deal, summed over its seats: the player's wins, score, and lead over each rival."""
        games = Games(self.arm(player, rival, deals.start), 0, len(deals))
        play_games(games, self.seed, load, self.stop)
        wins, score = games["win"][games.tested], games["score"][games.tested]
        lead = self.players * score - games["score"].sum(axis=1)
        return np.asarray(games.by_observation(np.column_stack([wins, score, lead])).sum(axis=1))


@contextmanager
def stage(title: str, work: float = 1) -> Iterator[None]:
    watcher().begin(title, work)
    try:
        yield
    finally:
        watcher().end()


def pieces(deals: range, size: int) -> list[range]:
    return [deals[start : start + size] for start in range(0, len(deals), size)]
