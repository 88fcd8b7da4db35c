"""What is read from each game: a total and the count that it is over, both whole numbers."""

import numpy as np

from tajsim.simcore.engine.jit import Array
from tajsim.simcore.engine.state import WHOLE_WIN
from tajsim.simcore.runs.games import Games

# Totals by game, and by metric if there are several; and the counts that they are over.
Reading = tuple[Array, Array | int]


def by_strategy(games: Games) -> Reading:
    taken = games.seating[..., None] == np.arange(len(games.arm.lineup))
    return np.einsum("gs,gst->gt", games["win"], taken), taken.sum(axis=1) * WHOLE_WIN


def tested(games: Games) -> Reading:
    return (games["win"] * games.tested).sum(axis=1), WHOLE_WIN


def for_each_seat(tally: str, games: Games) -> Reading:
    return np.einsum("gs->g", games[tally]), games.arm.players


def winning_margin(games: Games) -> Reading:
    ranked = np.sort(games["score"], axis=1)
    return ranked[:, -1] - ranked[:, -2], 1


def ties(games: Games) -> Reading:
    return games["win"].max(axis=1) < WHOLE_WIN, 1


def lead_changes(games: Games) -> Reading:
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


def leader_wins(thirds: int, games: Games) -> Reading:
    """Tied leaders count as a share of one each."""
    visit = max(round(games.scores.shape[2] * thirds / 3), 1)
    scores = np.ascontiguousarray(games.scores[:, :, visit - 1].T)
    ahead = scores == scores.max(axis=0)
    return (games["win"].T * ahead).sum(axis=0) * (WHOLE_WIN // ahead.sum(axis=0)), WHOLE_WIN**2


def fight_length(games: Games) -> Reading:
    most = np.maximum.reduce(list(games.played.swapaxes(0, 1)))
    return most.sum(axis=1), most.shape[1]
