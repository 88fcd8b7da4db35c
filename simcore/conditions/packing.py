"""From parsed steps to those that are run, for one edition and one value of each parameter."""

from collections.abc import Mapping

import numpy as np

from tajsim.simcore.conditions import steps as op
from tajsim.simcore.conditions.parsing import PRIZE, ROUNDS, Step, Steps
from tajsim.simcore.edition import Edition
from tajsim.simcore.engine.jit import Array
from tajsim.simcore.engine.state import COURTIER_COUNT
from tajsim.simcore.facts.kinds import SPECIAL
from tajsim.simcore.facts.listing import ALL_FACTS
from tajsim.simcore.words import COURTIERS

_FACT_NUMBERS = {name: number for number, name in enumerate(ALL_FACTS)}
_Row = tuple[int, int, int, float]
_ZERO = op.NUMBER, 0, 0, 0


class Packer:
    def __init__(self, values: Mapping[str, float], edition: Edition) -> None:
        self._values, self._won_with, self._counters = values, edition.won_with, edition.counters
        self._rows: list[_Row] = []

    def add(self, steps: Steps) -> int:
        """Append the steps, and return where they start."""
        start = len(self._rows)
        self._rows += [*map(self._row, steps), (op.END, 0, 0, 0)]
        return start

    def packed(self) -> Array:
        return np.array(self._rows, op.PackedStep.dtype)

    def courtier(self, special: str) -> int:
        """Who wins this special card; past the courtiers if the edition has no such card."""
        courtier = self._won_with.get(special, special)
        return COURTIERS.index(courtier) if courtier in COURTIERS else COURTIER_COUNT

    def _row(self, step: Step) -> _Row:
        """A script may name a counter that this edition lacks, which then counts as 0."""
        names = list(self._counters)
        match step.operation:
            case op.FACT:
                return op.FACT, self._argument(step.name, step.word), _FACT_NUMBERS[step.name], 0
            case op.COUNTER:
                return (op.COUNTER, names.index(step.name), 0, 0) if step.name in names else _ZERO
            case op.DEALT:
                for number, counter in enumerate(self._counters.values()):
                    if step.word in counter.names:
                        return op.DEALT, number, 0, counter.names.index(step.word) + 1
                return _ZERO
            case op.ARGUMENT if step.word == PRIZE:
                return op.ARGUMENT, op.VARIABLE, 0, 0
            case op.ARGUMENT:
                words = enumerate(self._counters[step.word].names, 1)
                meanings = (
                    self._argument(step.name, word) << op.WORD_BITS * n for n, word in words
                )
                return op.ARGUMENT, names.index(step.word), sum(meanings), 0
            case op.NEXT_SEAT:
                return op.NEXT_SEAT, step.skip, ROUNDS[step.word], step.number
        return step.operation, step.skip, 0, self._values.get(step.name, step.number)

    def _argument(self, fact: str, word: str) -> int:
        if not word:
            return op.VARIABLE
        (kind,) = ALL_FACTS[fact].kinds
        return self.courtier(word) if kind == SPECIAL else kind.words.index(word)
