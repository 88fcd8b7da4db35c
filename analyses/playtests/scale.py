"""The scores that an edition can give, found by playing a few quick games of it."""

from collections.abc import Sequence
from statistics import fmean
from typing import NamedTuple

import numpy as np

from tajsim.simcore.edition import Edition
from tajsim.simcore.errors import InputError
from tajsim.simcore.runs.arm import Arm
from tajsim.simcore.runs.games import Games, play_games
from tajsim.simcore.words import PLAYER_COUNTS
from tajsim.strategies.loading import load, resolve

# Nobody scores much less than a table of the first, or much more than one of the second.
_PLAYERS, _GAMES = ("random", "greedy"), 200


class Range(NamedTuple):
    low: float
    high: float

    def __str__(self) -> str:
        return f"{self.low:.0f} to {self.high:.0f}"

    def holds(self, value: float) -> bool:
        return self.low <= value <= self.high

    def widened(self, above: float) -> "Range":
        """Down by half of its low end, and up by that share of its high end."""
        least = max((self.high - self.low) / 16, 2)  # for an end that is near 0
        return Range(
            self.low - max(abs(self.low) / 2, least), self.high + max(abs(self.high) * above, least)
        )


class Scale:
    """The seed is fixed, so that a sheet is read alike in every run."""

    def __init__(self, edition: Edition) -> None:
        self.edition = edition
        self.means: dict[int, Range] = {}  # of a table, by its number of players
        self.singles: dict[int, Range] = {}  # one player's score
        for players in PLAYER_COUNTS:
            try:
                edition.check_players(players)
            except InputError:
                continue
            arms = [
                Arm.seated([each] * players, name=each.name, edition=edition)
                for each in resolve(_PLAYERS)
            ]
            scores = np.concatenate(
                [play_games(Games(arm, 0, _GAMES), 0, load)["score"] for arm in arms]
            )
            self.means[players] = Range(scores.mean(axis=1).min(), scores.mean(axis=1).max())
            self.singles[players] = Range(float(scores.min()), float(scores.max())).widened(0.5)
        self.can_be_zero = any(each.holds(0) for each in self.singles.values())
        ends = [end for each in self.means.values() for end in each]
        self.usual = Range(min(ends), max(ends)).widened(0.25)  # a player's, over several games

    def size(self, players: int) -> int:
        """The nearest number of players that the edition can deal to."""
        return min(self.means, key=lambda each: abs(each - players))

    def excess(self, scores: Sequence[float]) -> float:
        """How far a table's mean is above any that was simulated, as a share of that."""
        high = self.means[self.size(len(scores))].high
        return (fmean(scores) - high) / max(abs(high), 1)

    def why_no_games(self, games: Sequence[Sequence[float]]) -> str:
        """What to say of a table whose numbers are not this edition's scores."""
        values = [value for game in games for value in game]
        if are_places(games):
            return "these are finishing places, not scores; give each player's points"
        return (
            f"its numbers, {Range(min(values), max(values))}, are no final scores of edition "
            f"{self.edition.name}, whose players average {self.usual}; if the group played "
            "other rules, name them with --edition or --set"
        )


def are_places(games: Sequence[Sequence[float]]) -> bool:
    ranked = [min(game) == 1 and max(game) <= len(game) for game in games if len(game) > 1]
    return 2 * sum(ranked) > len(ranked)
