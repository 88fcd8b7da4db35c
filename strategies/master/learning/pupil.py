"""A master at practice: it plays a few games, takes a step towards what they show, and so on."""

from collections.abc import Iterator, Sequence

import numpy as np

from tajsim.simcore.box import Box
from tajsim.simcore.engine.jit import Array
from tajsim.simcore.engine.machine import Deal
from tajsim.simcore.engine.state import BUILD, DRAFT, TURN
from tajsim.strategies.master.desks import LAYOUT, Arrays, LaidDesk, courtiers_roles, recast
from tajsim.strategies.master.learning.practice import QUICK, TOWERS, Practice, play_practice_game
from tajsim.strategies.master.learning.products import COLUMNS, ROWS, product
from tajsim.strategies.master.learning.towers import Tower, rounded, unrounded

BATCH = 32  # games between steps
_WARM_STEPS = 10  # the first gradients of a lesson are too few to trust
# The logistic spread that best matches a normal error with a standard deviation of 1.
_SPREAD_PER_ERROR, _LEAST_SPREAD, _FORGETTING = 0.75, 1.0, 0.99
_SHARES = {TURN: 0.14, BUILD: 0.05, DRAFT: 0.03, QUICK: 0.08}


def blank_network() -> Arrays:
    return {
        name: np.full(kind.shape, name == "spreads", kind.base)
        for name, (kind, _) in LAYOUT.items()
    }


def compile_practice() -> None:
    """Now, so that no worker's thread is busy compiling when it is told to stop."""
    _ = play_practice_game.compiled
    product(np.zeros((ROWS, 1), np.float32), np.zeros((1, COLUMNS), np.float32))


class Pupil:
    """It practises on these boxes of one edition in turn, on the deals from `first_deal` on.

    Its networks read the courtiers as that edition has them. See `recast`.
    """

    def __init__(self, network: Arrays, boxes: Sequence[Box], seed: int, first_deal: int) -> None:
        self._boxes, self._next_deal = boxes, first_deal
        self._desks = {box: LaidDesk(box.rules) for box in boxes}
        self._deal, self._practice = Deal.new(), Practice.new()
        self._deal.seed, practice = seed, self._practice
        practice.whims, practice.curiosity, practice.memory = 0.6, 3.0, 0.55
        practice.shares[list(_SHARES)] = list(_SHARES.values())
        self._examples = [practice.examples[number] for number in range(len(TOWERS))]
        self.exact = unrounded(recast(network, courtiers_roles(boxes[0].rules)))
        self._play()
        self._towers = [
            Tower(self.exact, name, sample)
            for name, sample in zip(TOWERS, self._examples, strict=True)
        ]

    def start_afresh(self, seed: int) -> None:
        chance = np.random.default_rng(seed)
        for tower in self._towers:
            tower.start_afresh(chance)

    def practise(self, steps: int, first_rate: float, last_rate: float) -> Iterator[Array]:
        """Learn from this many batches, and yield each tower's mean squared error on each."""
        for step in range(steps):
            if step:
                self._play()
            rate = first_rate + (last_rate - first_rate) * (step + 0.5) / steps
            rate *= min((step + 1) / _WARM_STEPS, 1)
            errors = []
            for tower, examples in zip(self._towers, self._examples, strict=True):
                errors.append(tower.learn(examples, rate))
                self.exact |= tower.exact()
            self._fit_spreads()
            yield np.array(errors)

    def _play(self) -> None:
        network, indices, play = (
            rounded(self.exact),
            self._deal.indices,
            play_practice_game.compiled,
        )
        for laid in self._desks.values():
            laid.put(network)
        for examples in self._examples:
            examples.count = examples.rows = 0
        for game in range(BATCH):
            box = self._boxes[game % len(self._boxes)]
            indices[:] = self._next_deal + game
            play(box.rules, self._desks[box].desk, self._deal, self._practice)
        self._next_deal += BATCH

    def _fit_spreads(self) -> None:
        errors, forecasts = self._practice.errors, self._practice.forecasts
        spreads = _SPREAD_PER_ERROR * np.sqrt(errors / np.maximum(forecasts, 1))
        # The visits that this edition lacks get the spread of its earliest.
        spreads[forecasts == 0] = spreads.max()
        self.exact["spreads"] = np.maximum(spreads, _LEAST_SPREAD).astype(np.float32)
        errors *= _FORGETTING
        forecasts *= _FORGETTING


def graduated(exact: Arrays, box: Box) -> Arrays:
    """A pupil's networks as they are stored: in bytes, and for the published game's courtiers."""
    return recast(rounded(exact), np.argsort(courtiers_roles(box.rules)).tolist())
