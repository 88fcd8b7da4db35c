"""How far real games are from each strategy's. A game is one observation; see docs/playtests.md.

Real games and simulated ones are both keyed by their number of players.
"""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

import numpy as np
from scipy.special import ndtri

from tajsim.analyses.playtests.measures import MEASURES, Simulated
from tajsim.analyses.stats.intervals import Floats, t_quantile

Real = Mapping[int, Floats]
Player = Mapping[int, Simulated]

LEVEL, POWER = 0.95, 0.8
# A difference under half a point rules nobody out. Enough games would find one in any program.
TOLERANCE = 0.5
MOST_MORE_GAMES = 10_000


class Difference(NamedTuple):
    """Real less simulated, in one measure."""

    games: int
    real: float
    simulated: float
    error: float  # standard, of the real mean
    simulated_error: float
    skewness: float

    @property
    def estimate(self) -> float:
        return self.real - self.simulated

    def bounds(self, level: float = LEVEL) -> tuple[float, float]:
        """Student's interval, lengthened on the side of the long tail (Cornish and Fisher)."""
        half = t_quantile(self.games, level) * np.hypot(self.error, self.simulated_error)
        normal = ndtri((1 + level) / 2)
        lean = self.error * self.skewness * (2 * normal**2 + 1) / (6 * self.games**0.5)
        return self.estimate - half + min(lean, 0), self.estimate + half + max(lean, 0)


def differences(real: Real, player: Player) -> dict[str, Difference]:
    """Each real game is set against simulated games of its size, in the measures that it has."""
    values = np.concatenate(list(real.values()))
    residuals = np.concatenate([games - player[size].mean for size, games in real.items()])
    simulated = [player[size] for size in real]
    counts = np.array([np.isfinite(games).sum(axis=0) for games in real.values()])
    found = {}
    for column in np.flatnonzero(counts.any(axis=0)):
        given, games = np.isfinite(values[:, column]), int(counts[:, column].sum())
        shares = counts[:, column] / games
        variances = np.array([max(each.covariance[column, column], 0) for each in simulated])
        # A few games can be alike by chance, so they are taken to vary at least as programs do.
        least = max(shares @ variances, (TOLERANCE / 2) ** 2)
        variance = max(residuals[given, column].var(ddof=games > 1), least)
        found[MEASURES[column]] = Difference(
            games=games,
            real=float(values[given, column].mean()),
            simulated=float(shares @ [each.mean[column] for each in simulated]),
            error=(variance / games) ** 0.5,
            simulated_error=(shares**2 @ (variances / [each.games for each in simulated])) ** 0.5,
            skewness=shares @ [each.third[column] for each in simulated] / least**1.5,
        )
    return found


def misfits(found: Mapping[str, Difference]) -> list[str]:
    """The measures that differ beyond doubt, allowing for how many were looked at."""
    level = 1 - (1 - LEVEL) / len(found)
    bounds = {measure: each.bounds(level) for measure, each in found.items()}
    return [key for key, (low, high) in bounds.items() if low > TOLERANCE or high < -TOLERANCE]


class Lead(NamedTuple):
    """By how much the real games are nearer to one player than to a rival, for each game."""

    games: int
    estimate: float
    deviation: float  # of one game's
    simulated_error: float
    expected: float  # in games that the first player itself plays

    @property
    def half(self) -> float:
        error = np.hypot(self.deviation / self.games**0.5, self.simulated_error)
        return float(t_quantile(self.games, LEVEL) * error)

    def more_games(self) -> int | None:
        """How many more, played as the first player does, would show the lead with POWER."""
        more = np.arange(1, MOST_MORE_GAMES + 1)
        total = self.games + more
        unlucky = more * self.expected - ndtri(POWER) * self.deviation * more**0.5
        lead = (self.games * self.estimate + unlucky) / total
        error = np.hypot(self.deviation / total**0.5, self.simulated_error)
        enough = more[lead > t_quantile(total, LEVEL) * error]
        return int(enough[0]) if len(enough) else None


class Distances:
    """Squared Mahalanobis distances from each real game to each player's mean game.

    All players share one covariance, so that none is near merely by being erratic.
    """

    def __init__(self, real: Real, players: Sequence[Player]) -> None:
        self._players, self._groups = players, []
        for size, games in real.items():
            shared = np.mean([player[size].covariance for player in players], axis=0)
            # Nor may a measure that programs hardly vary in outweigh the others.
            shared += TOLERANCE**2 * np.eye(len(MEASURES))
            patterns, which = np.unique(np.isfinite(games), axis=0, return_inverse=True)
            for number, given in enumerate(patterns):
                weights = np.zeros_like(shared)
                weights[np.ix_(given, given)] = np.linalg.inv(shared[np.ix_(given, given)])
                self._groups.append((size, np.nan_to_num(games[which.ravel() == number]), weights))
        self._each = np.array([self._to(player) for player in players])
        self.means: Floats = self._each.mean(axis=1)

    def _to(self, player: Player) -> Floats:
        gaps = [(games - player[size].mean, weights) for size, games, weights in self._groups]
        return np.concatenate([((gap @ weights) * gap).sum(axis=1) for gap, weights in gaps])

    def lead(self, first: int, rival: int) -> Lead:
        leads, pair = self._each[rival] - self._each[first], (first, rival)
        expected = least = 0.0
        slopes: dict[tuple[int, int], Floats] = {}  # of the mean lead, in each simulated mean
        for size, games, weights in self._groups:
            mine, theirs = (self._players[each][size] for each in pair)
            share, apart = len(games) / len(leads), mine.mean - theirs.mean
            expected += share * apart @ weights @ apart
            least += share * 4 * apart @ weights @ mine.covariance @ weights @ apart
            for each in pair:
                gap = games.mean(axis=0) - self._players[each][size].mean
                slopes[each, size] = slopes.get((each, size), 0) + 2 * share * weights @ gap
        noise = sum(
            slope @ self._players[each][size].covariance @ slope / self._players[each][size].games
            for (each, size), slope in slopes.items()
        )
        deviation = max(float(leads.var(ddof=len(leads) > 1)), least) ** 0.5
        error = max(float(noise), 0) ** 0.5
        return Lead(len(leads), float(leads.mean()), deviation, error, expected)
