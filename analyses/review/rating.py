"""What each legal move is worth to the seat that decides, from that seat's knowledge alone."""

import copy
import threading
from collections.abc import Callable, Iterable, Sequence
from functools import partial
from typing import Any, NamedTuple, cast

import numpy as np
from scipy.special import stdtrit

from tajsim.analyses.adapting.results import unfit_among
from tajsim.analyses.adapting.teacher import adapted
from tajsim.simcore.box import Box
from tajsim.simcore.edition import Edition
from tajsim.simcore.engine.jit import Array
from tajsim.simcore.errors import InputError
from tajsim.simcore.files import shown
from tajsim.simcore.moves import Move, encode
from tajsim.simcore.position import Position
from tajsim.simcore.strategy import Brain
from tajsim.strategies.definition import Definition
from tajsim.strategies.loading import load, resolve
from tajsim.strategies.master.advice import move_chances, seat_chances

USUAL_JUDGE = "master"
LEAST_EFFORT, MOST_EFFORT = 0.1, 100
# Guesses at the hidden cards: to screen every move, to choose among the finalists, to measure.
SCREENING, CHOOSING, MEASURING = 96, 400, 500
FINALISTS = 4
_BATCHES, _BATCH = 8, 24  # for the seats' chances, whose interval comes from the batches' spread


Mapper = Callable[..., Iterable[Any]]  # `map`, or that of a pool of threads


class Estimate(NamedTuple):
    value: float
    low: float
    high: float


class RatedMove(NamedTuple):
    move: Move
    chance: Estimate
    behind: float  # the best move's chance less this one's; noise can make it negative
    error: float  # the half-width of that difference's interval

    @property
    def loss(self) -> Estimate:
        return above_zero(self.behind, self.error)


def above_zero(value: float, error: float) -> Estimate:
    return Estimate(*(max(each, 0.0) for each in (value, value - error, value + error)))


def stream(*key: int) -> int:
    """A seed that shares nothing with those of other keys."""
    return int(np.random.SeedSequence(key).generate_state(1, np.uint64)[0] >> np.uint64(1))


class Judge:
    """A master, which looks at many guesses at the hidden cards. `effort` multiplies them."""

    def __init__(self, strategy: object = None, effort: object = 1) -> None:
        (self.strategy,) = resolve([USUAL_JUDGE if strategy is None else strategy])
        if not Definition.of(self.strategy).built_in.learns:
            raise InputError(
                f"{self.strategy.name} cannot judge: give master, or a file that train wrote"
            )
        if not isinstance(effort, int | float) or not LEAST_EFFORT <= effort <= MOST_EFFORT:
            limits = f"{LEAST_EFFORT} to {MOST_EFFORT}"
            raise InputError(f"effort must be a number from {limits}, not {shown(effort)}")
        self.name, self.effort = self.strategy.name, float(effort)
        self._loaded = threading.local()

    def learn(self, edition: Edition, players: int, jobs: int | None = None) -> None:
        """Get ready to judge this edition."""
        (self.strategy,) = adapted([self.strategy], edition, players, jobs)
        if unfit_among([self.strategy], players):  # Its name heads every review and advice.
            self.name = f"{self.strategy.name}, which is not fit for this edition"

    def _brain(self, box: Box) -> Brain:
        """One for each thread, since a master thinks in memory of its own."""
        if getattr(self._loaded, "box", None) is not box:
            self._loaded.box, self._loaded.brain = box, load(self.strategy, box)
        return cast(Brain, self._loaded.brain)

    def rate_moves(
        self, positions: Sequence[Position], seed: int, care: float = 1, mapper: Mapper = map
    ) -> list[RatedMove]:
        """The legal moves: the best one, and then the others by their chances.

        The best is chosen on some playouts and every loss measured on others, so that the luck of
        the choice is not blamed on the player. Several positions are guesses at one table that is
        half remembered. `care` multiplies the effort.
        """

        def play(moves: list[Move], samples: int, stage: int) -> Array:
            each = max(2, round(samples * self.effort * care / len(positions)))
            seeds = [stream(seed, stage, number) for number in range(len(positions))]
            found = list(mapper(partial(self._playouts, moves, each), positions, seeds))
            # The columns must be independent, so the playouts of one guessed table make one.
            return found[0] if len(found) == 1 else np.stack(found).mean(axis=2).T

        moves = positions[0].legal_moves()
        if len(moves) > 1:
            ranks = np.argsort(-play(moves, SCREENING, 0).mean(axis=1), kind="stable")
            finalists = [moves[index] for index in ranks[:FINALISTS]]
            chosen = finalists[play(finalists, CHOOSING, 1).mean(axis=1).argmax()]
            moves.insert(0, moves.pop(moves.index(chosen)))
        measured = play(moves, MEASURING, 2)
        best, *others = (
            RatedMove(move, _chance(row), *_mean_and_error(measured[0] - row))
            for move, row in zip(moves, measured, strict=True)
        )
        return [best, *sorted(others, key=lambda rated: rated.behind)]

    def _playouts(self, moves: list[Move], samples: int, position: Position, seed: int) -> Array:
        box, table = position.box, position.table
        codes, hand = (
            [encode(box, table, move) for move in moves],
            position.secrets.hands[table.seat],
        )
        return move_chances(box, table, hand, codes, samples, seed, self._brain(box))

    def chances_of_seats(
        self, position: Position, before_visit: Position, seed: int
    ) -> list[Estimate]:
        """Each seat's chance of winning, to an onlooker who sees every hand but not the deck.

        Playouts with every hand known are too sure of themselves. So the network's own value from
        before the visit has half the say as the visit opens, and less as the seats withdraw.
        """
        box, table, secrets = position.box, position.table, copy.copy(position.secrets)
        random, batches = np.random.default_rng(seed), []
        for number in range(_BATCHES):
            random.shuffle(secrets.deck[: table.deck_count])
            batch_seed = stream(seed, number)
            batches.append(seat_chances(box, table, secrets, _BATCH, batch_seed, self._brain(box)))
        earlier = seat_chances(box, *before_visit.records[1:], 1, seed, self._brain(box))
        weight = int(table.staying).bit_count() / box.players / 2
        return [_chance(seat) for seat in (weight * earlier + (1 - weight) * np.array(batches)).T]


def _mean_and_error(values: Array) -> tuple[float, float]:
    count = len(values)
    return float(values.mean()), float(stdtrit(count - 1, 0.975) * values.std(ddof=1) / count**0.5)


def _chance(values: Array) -> Estimate:
    mean, error = _mean_and_error(values)
    return Estimate(mean, max(mean - error, 0.0), min(mean + error, 1.0))
