"""What each legal move is worth to the seat that decides, from that seat's knowledge alone."""

import threading
from collections.abc import Callable, Iterable, Sequence
from typing import Any, NamedTuple, cast

import numpy as np

from tajsim.analyses.adapting.results import unfit_among
from tajsim.analyses.adapting.teacher import adapted
from tajsim.analyses.review.calibration import (
    Calibration,
    Estimate,
    Evidence,
    fitted,
    kind_and_stage,
)
from tajsim.analyses.review.lines import Lines, lines_of
from tajsim.analyses.review.sample_games import point_scale
from tajsim.simcore.box import Box
from tajsim.simcore.edition import Edition
from tajsim.simcore.engine.jit import Array
from tajsim.simcore.engine.state import CHOOSE
from tajsim.simcore.errors import InputError
from tajsim.simcore.files import shown
from tajsim.simcore.moves import Move
from tajsim.simcore.position import Position
from tajsim.simcore.strategy import Brain
from tajsim.strategies.definition import Definition
from tajsim.strategies.loading import load, resolve
from tajsim.strategies.master.advice import playouts

USUAL_JUDGE = "master"
LEAST_EFFORT, MOST_EFFORT = 0.1, 100
# Guesses at the hidden cards. Even the fewest leave less noise than the judge's own error.
GUESSES, FEWEST_GUESSES = 160, 32

Mapper = Callable[..., Iterable[Any]]  # `map`, or that of a pool of threads


class RatedMove(NamedTuple):
    move: Move
    chance: Estimate  # of winning, after it
    loss: Estimate  # the best move's chance less this one's
    points: Estimate  # the same in points of the final lead
    line: frozenset[Move]  # with the cards or cities that are best taken next


def stream(*key: int) -> int:
    """A seed that shares nothing with those of other keys."""
    return int(np.random.SeedSequence(key).generate_state(1, np.uint64)[0] >> np.uint64(1))


class Judge:
    """A master, which looks at many guesses at the hidden cards. `effort` multiplies them."""

    def __init__(self, strategy: object = None, effort: object = 1) -> None:
        (self.strategy,) = resolve([USUAL_JUDGE if strategy is None else strategy])
        self._given, self.calibration = self.strategy, fitted()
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
        (self.strategy,) = adapted([self._given], edition, players, jobs)
        self.name, self._loaded = self._given.name, threading.local()
        if unfit_among([self.strategy], players):  # Its name heads every review and advice.
            self.name = f"{self.strategy.name}, which is not fit for this edition"

    def brain(self, box: Box) -> Brain:
        """One for each thread, since a master thinks in memory of its own."""
        if getattr(self._loaded, "box", None) is not box:
            self._loaded.box, self._loaded.brain = box, load(self.strategy, box)
        return cast(Brain, self._loaded.brain)

    def guesses(self, care: float = 1) -> int:
        return max(round(GUESSES * self.effort * care), FEWEST_GUESSES)

    def rate_moves(
        self, positions: Sequence[Position], seed: int, care: float = 1, mapper: Mapper = map
    ) -> list[RatedMove]:
        """The legal moves, the best first.

        Several positions are guesses at one table that is half remembered. `care` multiplies the
        effort.
        """
        return rated_moves(self.evidence(positions, seed, care, mapper), self.calibration)

    def evidence(
        self, positions: Sequence[Position], seed: int, care: float = 1, mapper: Mapper = map
    ) -> Evidence:
        first, samples = positions[0], max(2, round(self.guesses(care) / len(positions)))
        box, seat = first.box, first.table.seat
        lines = lines_of(first, self.brain(box))

        def look(position: Position, number: int) -> tuple[Lines, Array]:
            master = self.brain(box)
            found = playouts(position, lines.lines, samples, stream(seed, number), master)
            return lines_of(position, master) if number else lines, np.stack(found)[..., seat]

        listed, found = zip(*mapper(look, positions, range(len(positions))), strict=True)
        chances, leads = np.concatenate(found, axis=2)
        # The regression's slope is the mean slope of chance by lead, if leads are about normal.
        covariance = np.cov(chances.ravel(), leads.ravel())
        per_point = max(covariance[0, 1] / covariance[1, 1], 0) if covariance[1, 1] > 1e-12 else 0
        if len(found) > 1:  # The guesses must be independent, so those of one table make one.
            chances, leads = np.stack(found, axis=2).mean(axis=3)
        if first.table.phase == CHOOSE:  # No network rates a house rule's options.
            ratings = leads.mean(axis=1)
        else:
            ratings = np.mean([each.ratings for each in listed if each.lines == lines.lines], 0)
        lines, scale = lines._replace(ratings=ratings), point_scale(box.edition, box.players)
        return Evidence(
            lines, leads, chances, per_point, *kind_and_stage(first), box.players, scale
        )


def rated_moves(evidence: Evidence, calibration: Calibration) -> list[RatedMove]:
    worth = evidence.worth()
    best, is_exact = int(worth.argmax()), evidence.kind == "ending"
    losses = calibration.losses(evidence, best)
    top = calibration.chance(evidence.chances[best], evidence.players, is_exact=is_exact)
    line_of = {
        move: max(left, key=worth.__getitem__) for move, left in evidence.lines.after.items()
    }

    def rated(move: Move) -> RatedMove:
        points, loss = losses[line_of[move]]
        down, up = np.hypot([top.value - top.low, top.high - top.value], loss.high - loss.value)
        # No move can lose more than the best one leaves.
        loss = Estimate(*map(min, loss, top))
        value = top.value - loss.value
        chance = Estimate(value, max(value - float(down), 0.0), min(value + float(up), 1.0))
        return RatedMove(move, chance, loss, points, evidence.lines.moves[line_of[move]])

    return [rated(move) for move in sorted(line_of, key=lambda move: -worth[line_of[move]])]
