"""What is measured in a game. Every metric is a total over a count, both whole numbers."""

from collections.abc import Callable, Sequence
from functools import partial
from typing import NamedTuple

import numpy as np

from tajsim.analyses.stats.moments import Joint, moment_sums, ratios
from tajsim.simcore.engine.jit import Array
from tajsim.simcore.engine.state import WHOLE_WIN
from tajsim.simcore.runs.arm import Arm
from tajsim.simcore.runs.games import Games
from tajsim.simcore.words import SOURCES

# Totals by game, and by metric if there are several; and the counts that they are over.
Reading = tuple[Array, Array | int]
_POINTS = tuple(f"points_{source}" for source in SOURCES)


class Measure(NamedTuple):
    """One metric, or one for each seat or strategy, whose label then replaces `{}`."""

    metric: str
    read: Callable[[Games], Reading]
    is_rate: bool = False
    spread: str | None = None  # the metric for the largest less the smallest
    is_fixed: bool = False  # the edition alone decides it, so it has no error

    def metrics(self, arm: Arm) -> list[str]:
        if "{}" not in self.metric:
            return [self.metric]
        names = [strategy.name for strategy in arm.lineup]
        labels = range(1, arm.players + 1) if self.metric.startswith("seat") else names
        return [self.metric.format(label) for label in labels]


def _by_strategy(games: Games) -> Reading:
    taken = games.seating[..., None] == np.arange(len(games.arm.lineup))
    return np.einsum("gs,gst->gt", games["win"], taken), taken.sum(axis=1) * WHOLE_WIN


def _tested(games: Games) -> Reading:
    return (games["win"] * games.tested).sum(axis=1), WHOLE_WIN


def _for_each_seat(tally: str, games: Games) -> Reading:
    return np.einsum("gs->g", games[tally]), games.arm.players


def _winning_margin(games: Games) -> Reading:
    ranked = np.sort(games["score"], axis=1)
    return ranked[:, -1] - ranked[:, -2], 1


def _ties(games: Games) -> Reading:
    return games["win"].max(axis=1) < WHOLE_WIN, 1


def _lead_changes(games: Games) -> Reading:
    """A shared lead changes nothing, until one player leads alone again."""
    scores = np.ascontiguousarray(games.scores.transpose(2, 1, 0))
    seats = np.arange(1, games.arm.players + 1, dtype=np.int8)[:, None]
    last, changes = np.zeros(len(games), np.int8), np.zeros(len(games), np.int32)
    for after in (*scores[:-1], np.ascontiguousarray(games["score"].T)):
        ahead = after == after.max(axis=0)
        leader = np.where(ahead.sum(axis=0, dtype=np.int8) == 1, (ahead * seats).max(axis=0), last)
        changes += (leader != last) & (last > 0)
        last = leader
    return changes, 1


def _leader_wins(thirds: int, games: Games) -> Reading:
    """Tied leaders count as a share of one each."""
    visit = max(round(games.scores.shape[2] * thirds / 3), 1)
    scores = np.ascontiguousarray(games.scores[:, :, visit - 1].T)
    ahead = scores == scores.max(axis=0)
    return (games["win"].T * ahead).sum(axis=0) * (WHOLE_WIN // ahead.sum(axis=0)), WHOLE_WIN**2


def _fight_length(games: Games) -> Reading:
    most = np.maximum.reduce(list(games.played.swapaxes(0, 1)))
    return most.sum(axis=1), most.shape[1]


# The keys name the stored sums, so they must not change.
MEASURES = {
    "seats": Measure("seat_{}_win_rate", lambda g: (g["win"], WHOLE_WIN), True, "seat_spread"),
    "seat_scores": Measure("seat_{}_score", lambda games: (games["score"], 1)),
    "strategies": Measure("strategy_{}_win_rate", _by_strategy, True),
    "plans": Measure("plan_{}_win_rate", _by_strategy, True, "plan_spread"),
    **{
        measure.metric: measure
        for measure in (
            Measure("skill", _tested, True),
            Measure("mean_score", partial(_for_each_seat, "score")),
            *(
                Measure(name, partial(_for_each_seat, name), is_fixed=name == "points_start")
                for name in _POINTS
            ),
            Measure("winning_margin", _winning_margin),
            Measure("ties", _ties, True),
            Measure("lead_changes", _lead_changes),
            Measure("leader_after_4_wins", partial(_leader_wins, 1), True),
            Measure("leader_after_8_wins", partial(_leader_wins, 2), True),
            Measure("fight_length", _fight_length),
            Measure("decisions", lambda games: (games["decisions"].sum(axis=1), 1)),
        )
    },
}
OF_A_TABLE = (
    *("seats", "mean_score", *_POINTS),
    *("winning_margin", "ties", "lead_changes", "leader_after_4_wins", "leader_after_8_wins"),
    *("fight_length", "decisions"),
)


def columns(games: Games, reading: Reading) -> Array:
    """By deal: each metric's total and then its count."""
    totals, counts = reading
    both = np.stack(np.broadcast_arrays(totals, counts), axis=-1, dtype=float)
    by_game = games.by_observation(both.reshape(len(games), -1))
    return np.asarray(by_game[:, 0] if by_game.shape[1] == 1 else by_game.sum(axis=1))


def against_first(measures: Sequence[str], played: Sequence[Games]) -> dict[str, Array]:
    """For each measure and arm, the moments of the first arm's columns beside that arm's."""
    sums = {}
    for name in measures:
        read = [columns(games, MEASURES[name].read(games)) for games in played]
        sums[name] = np.array([moment_sums(np.hstack([read[0], each])) for each in read])
    return sums


def together(measure: str, played: Sequence[Games]) -> dict[str, Array]:
    """The moments of one measure in all the arms at once."""
    read = MEASURES[measure].read
    return {measure: moment_sums(np.hstack([columns(games, read(games)) for games in played]))}


def estimates(moments: Array) -> Joint:
    """The metrics whose columns made these moments, in order."""
    totals = np.arange(0, len(moments) - 1, 2)
    return ratios(moments, totals, totals + 1)
