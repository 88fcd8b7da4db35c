"""Playing a range of an arm's deals, and the arrays that come of it."""

import threading
import time
import traceback
from collections.abc import Callable
from functools import cached_property
from pathlib import Path

import numpy as np

from tajsim.simcore.engine.batch import Batch, play_visits
from tajsim.simcore.engine.jit import Array
from tajsim.simcore.engine.state import GAME_OVER, Mind, Table
from tajsim.simcore.engine.tally import GAME_TALLIES, VISIT_TALLIES
from tajsim.simcore.errors import StrategyError
from tajsim.simcore.moves import describe_illegal
from tajsim.simcore.runs.arm import Arm
from tajsim.simcore.strategy import Brain, Loader, Strategy, is_installed
from tajsim.simcore.words import ALL_SOURCES

# Compiled code sees no Ctrl-C, so each call is kept to about this long.
_CALL_SECONDS = 0.05


class Stopped(Exception):
    """The runner no longer wants these games."""


class Games:
    """Whole deals of one arm. Arrays are indexed by game and then seat, both from 0.

    `games["score"]` gives any of GAME_TALLIES. A deal's games are next to each other.
    """

    def __init__(self, arm: Arm, start: int, stop: int, *, visits: bool = False) -> None:
        self.arm, self.start, self.stop = arm, start, stop
        self.seating = arm.seating(start, stop)
        rules = arm.box.rules
        count, players = self.seating.shape
        self.orders = np.empty((count, rules.visits), np.int8)  # indices into box.provinces
        self.tiles = np.empty((count, rules.fortress_count), np.int16)  # see box.tile_name
        self.tallies = np.zeros((count, players, len(GAME_TALLIES)), np.int32)
        # By game, seat and visit: cards played, and the score once the visit is over.
        self.played = np.empty((count, players, rules.visits), np.int16)
        self.scores = np.empty((count, players, rules.visits), np.int32)
        shape = (count if visits else 0, players, rules.visits, len(VISIT_TALLIES))
        self.details = np.zeros(shape, np.int32)
        self.applied = np.zeros((count, len(arm.edition.house_rules)), np.int16)  # by game and rule
        self.fired = np.zeros((len(arm.lineup), 0), np.int64)  # by strategy and rule

    def __len__(self) -> int:
        return len(self.seating)

    def __getitem__(self, tally: str) -> Array:
        return self.tallies[:, :, GAME_TALLIES.index(tally)]

    def by_visit(self, tally: str) -> Array:
        """Any of VISIT_TALLIES by game, seat and visit, if the trial asked for visits."""
        return self.details[..., VISIT_TALLIES.index(tally)]

    def by_observation(self, values: Array) -> Array:
        """Split the axis of games into observations, and the games of each."""
        games = self.arm.games_per_deal * self.arm.deals_per_observation
        return values.reshape(len(values) // games, games, *values.shape[1:])

    @property
    def numbers(self) -> Array:
        """Each game's number in its arm."""
        return np.arange(len(self)) + self.start * self.arm.games_per_deal + 1

    @property
    def deals(self) -> Array:
        """Each game's deal."""
        deals = np.arange(self.start, self.stop) + self.arm.first_deal
        return deals.repeat(self.arm.games_per_deal)

    @property
    def tested(self) -> Array:
        """True at the seat of the strategy under test."""
        return np.asarray((self.seating == 0) & self.arm.tested)

    @cached_property
    def neighbours(self) -> Array:
        """For each game, how many provinces have a road to the one visited just before."""
        near = self.arm.box.rules.neighbours.astype(np.int32)
        joined = (near.take(self.orders[:, :-1]) >> self.orders[:, 1:]) & 1
        return np.asarray(np.einsum("gv->g", joined))


def seat_minds(arm: Arm, brains: list[Brain]) -> Array:
    """A mind of its own for each seat and strategy."""
    minds = np.zeros((arm.players, len(brains)), Mind.dtype)
    for number, brain in enumerate(brains):
        minds[:, number] = brain.mind
    minds["salt"][:, 0] = arm.own_stream
    return minds


def blame(
    strategy: Strategy, game: int, move: int, table: Table, cause: str | BaseException
) -> BaseException:
    """The error that stops a run, for an illegal move or for a strategy's exception."""
    if isinstance(cause, KeyboardInterrupt):
        return cause
    what = cause if isinstance(cause, str) else f"raised {type(cause).__name__}: {cause}"
    if isinstance(cause, BaseException):
        what += _users_line(cause)
    error = StrategyError(
        f"strategy {strategy.name!r} failed in game {game}, move {move} "
        f"(visit {table.visit + 1}, seat {table.seat + 1}): it {what}"
    )
    error.__cause__ = None if isinstance(cause, str) else cause
    return error


def _users_line(error: BaseException) -> str:
    """The innermost line of a traceback that is neither this package's nor a library's."""
    ours = tuple(str(Path(__file__).parents[2] / layer) for layer in ("simcore", "strategies"))
    for frame in reversed(traceback.extract_tb(error.__traceback__)):
        if not frame.filename.startswith(ours) and not is_installed(frame.filename):
            return f" ({frame.filename}, line {frame.lineno})"
    return ""


def play_games(games: Games, seed: int, load: Loader, stop: threading.Event | None = None) -> Games:
    """Fill in `games` by playing them."""
    arm, box = games.arm, games.arm.box
    brains = [load(strategy, box) for strategy in arm.lineup]
    minds = seat_minds(arm, brains)
    indices = arm.stream_indices(games.start, games.stop).repeat(arm.games_per_deal, axis=0)
    batch = Batch.new()
    batch.deal.seed, batch.table.phase = seed, GAME_OVER
    # A strategy's cost is only a guess, so the first call is short and the clock sizes the rest.
    visit_seconds = arm.cost / arm.games_per_deal / box.rules.visits / 1e6
    visits = max(1, min(int(_CALL_SECONDS / visit_seconds / 10), 1000))
    play: Callable[..., bool] = play_visits.compiled
    arrays = (
        *(games.orders, games.tiles, games.tallies, games.played),
        *(games.scores, games.details, games.applied),
    )

    def failure(error: Exception | None) -> BaseException:
        taker = games.seating[batch.game, batch.table.seat]
        cause = error or brains[taker].failure() or describe_illegal(box, batch.table, batch.move)
        move = batch.decisions.sum()
        return blame(arm.lineup[taker], games.numbers[batch.game], move, batch.table, cause)

    while batch.game < len(games):
        if stop is not None and stop.is_set():
            raise Stopped
        began = time.perf_counter()
        try:
            legal = play(box.rules, batch, visits, minds, games.seating, indices, *arrays)
        except Exception as error:
            raise failure(error) from error
        if not legal:
            raise failure(None)
        seconds = max(time.perf_counter() - began, _CALL_SECONDS / 100)
        visits = max(1, int(visits * _CALL_SECONDS / seconds))

    most_rules = max(len(strategy.rules) for strategy in arm.lineup)
    games.fired = minds["fired"].sum(axis=0)[:, :most_rules]
    points = games.details[..., : len(ALL_SOURCES)]
    points[:, :, 1:] = np.diff(points, axis=2)
    return games
