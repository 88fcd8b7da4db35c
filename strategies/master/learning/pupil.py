"""A master at practice: it plays a few games, takes a step towards what they show, and so on."""

from collections.abc import Iterator, Sequence
from math import ceil

import numpy as np

from tajsim.simcore.box import Box
from tajsim.simcore.engine.jit import Array
from tajsim.simcore.engine.machine import Deal
from tajsim.simcore.engine.state import BUILD, DRAFT, TURN
from tajsim.strategies.master.desks import Arrays, LaidDesk, Setting, recast
from tajsim.strategies.master.edition import courtiers_roles
from tajsim.strategies.master.layers import TRAIT_STEPS, TRAITS
from tajsim.strategies.master.learning.practice import QUICK, TOWERS, Practice, play_practice_game
from tajsim.strategies.master.learning.products import COLUMNS, ROWS, product
from tajsim.strategies.master.learning.towers import Tower, rounded, unrounded

BATCH = 32  # games between steps
_WARM_STEPS = 10  # the first gradients of a lesson are too few to trust
# The logistic spread that best matches a normal error with a standard deviation of 1.
_SPREAD_PER_ERROR, _LEAST_SPREAD, _FORGETTING = 0.75, 1.0, 0.99
_SHARES = {TURN: 0.14, BUILD: 0.05, DRAFT: 0.03, QUICK: 0.08}


def compile_practice() -> None:
    """Now, so that no worker's thread is busy compiling when it is told to stop."""
    _ = play_practice_game.compiled
    product(np.zeros((ROWS, 1), np.float32), np.zeros((1, COLUMNS), np.float32))


class Pupil:
    """It practises in these settings in turn, on the deals from `first_deal` on.

    Its networks read the courtiers as the first has them, and so must the others. See `recast`.
    `thoroughness` multiplies the share of decisions that are played out.
    """

    def __init__(
        self,
        network: Arrays,
        settings: Sequence[Setting],
        seed: int,
        first_deal: int,
        thoroughness: float = 1,
    ) -> None:
        self._settings, self._next_deal = settings, first_deal
        self._laid, self._traits = LaidDesk(), np.zeros((BATCH, TRAITS), np.float32)
        self._deal, self._practice = Deal.new(), Practice.new()
        self._deal.seed, practice = seed, self._practice
        practice.whims, practice.curiosity, practice.memory = 0.6, 3.0, 0.55
        practice.shares[list(_SHARES)] = [thoroughness * share for share in _SHARES.values()]
        self._examples = [practice.examples[number] for number in range(len(TOWERS))]
        self.exact = unrounded(recast(network, courtiers_roles(settings[0].rules)))
        samples = [self._sample() for _ in range(ceil(len(settings) / BATCH))]
        self._towers = [
            Tower(self.exact, name, *map(np.concatenate, zip(*sample, strict=True)))
            for name, *sample in zip(TOWERS, *samples, strict=True)
        ]

    def practise(self, steps: int, first_rate: float, last_rate: float) -> Iterator[Array]:
        """Learn from this many batches, and yield each tower's mean squared error on each."""
        for step in range(steps):
            if step:
                self._play()
            rate = first_rate + (last_rate - first_rate) * (step + 0.5) / steps
            rate *= min((step + 1) / _WARM_STEPS, 1)
            errors = []
            for tower, examples in zip(self._towers, self._examples, strict=True):
                errors.append(tower.learn(examples, self._traits, rate))
                self.exact |= tower.exact()
            self._fit_spreads()
            yield np.array(errors)

    def _sample(self) -> list[tuple[Array, Array]]:
        """Each tower's inputs and fights in one batch."""
        self._play()
        return [(e.inputs[: e.rows].copy(), e.fights[: e.count].copy()) for e in self._examples]

    def _play(self) -> None:
        self._laid.put(rounded(self.exact))
        for examples in self._examples:
            examples.count = examples.rows = 0
        indices, numbers = self._deal.indices, self._practice.examples["game"]
        for game in range(BATCH):
            setting = self._settings[self._next_deal % len(self._settings)]
            if game == 0 or len(self._settings) > 1:
                self._laid.turn_to(setting)
            self._traits[game] = setting.traits / TRAIT_STEPS
            numbers[:], indices[:] = game, self._next_deal
            play_practice_game(setting.rules, self._laid.desk, self._deal, self._practice)
            self._next_deal += 1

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
