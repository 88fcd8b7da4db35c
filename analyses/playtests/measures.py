"""What is measured of a game, real or simulated, and the sums that simulated games leave."""

from collections.abc import Sequence
from typing import NamedTuple, Self

import numpy as np

from tajsim.analyses.playtests.games import RealGame
from tajsim.analyses.stats.intervals import Floats
from tajsim.simcore.runs.games import Games
from tajsim.simcore.runs.sums import Sums
from tajsim.simcore.words import MAX_SEATS, SOURCES

OF_SCORES = ("mean_score", "spread", "winning_margin")
OF_SEATS = tuple(f"seat_{seat}" for seat in range(1, MAX_SEATS + 1))
OF_SOURCES = tuple(f"points_{source}" for source in SOURCES)
# All are in points. Stored sums have this order.
MEASURES = (*OF_SCORES, *OF_SEATS, *OF_SOURCES)
_SEATS = slice(len(OF_SCORES), len(OF_SCORES) + MAX_SEATS)


def _times_players(scores: Floats, sources: Floats) -> Floats:
    """Each game's measures times its number of players, which makes them whole numbers."""
    players, ranked, total = scores.shape[1], np.sort(scores), scores.sum(axis=1)
    gaps = ranked[:, -1:] - ranked[:, [0, -2]]
    seats = np.zeros((len(scores), MAX_SEATS))
    seats[:, :players] = players * scores - total[:, None]
    return np.column_stack([total, players * gaps, seats, sources])


def real_measures(games: Sequence[RealGame]) -> Floats:
    """A row for each of these games of one size. What its sheet does not tell is NaN."""
    scores = np.array([game.scores for game in games], float)
    sources = np.array([[game.sources.get(each, np.nan) for each in SOURCES] for game in games])
    players = scores.shape[1]
    values = _times_players(scores, sources) / players
    values[:, _SEATS][:, players:] = np.nan
    for row, game in zip(values, games, strict=True):
        if not game.seated:
            first = np.nan if game.starter is None else row[_SEATS][game.starter]
            row[_SEATS] = [first, *[np.nan] * (MAX_SEATS - 1)]
    return values


def measure_sums(played: Sequence[Games]) -> Sums:
    (games,) = played
    sources = np.column_stack([games[name].sum(axis=1) for name in OF_SOURCES])
    values = _times_players(games["score"].astype(float), sources)
    return {
        "count": np.array(len(values)),
        "sums": values.sum(axis=0),
        "products": values.T @ values,
        "cubes": (values**3).sum(axis=0),
    }


class Simulated(NamedTuple):
    """The measures of one strategy's games of one size."""

    games: int
    mean: Floats
    covariance: Floats
    third: Floats  # central moments

    @classmethod
    def of(cls, sums: Sums, players: int) -> Self:
        games = int(sums["count"])
        mean = sums["sums"] / games / players
        covariance = sums["products"] / games / players**2 - np.outer(mean, mean)
        third = sums["cubes"] / games / players**3 - 3 * mean * covariance.diagonal() - mean**3
        return cls(games, mean, covariance, third)
