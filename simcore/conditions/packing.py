"""From parsed steps to those that are run, for one edition and one value of each parameter."""

from collections.abc import Mapping

import numpy as np

from tajsim.simcore.conditions import steps as op
from tajsim.simcore.conditions.parsing import Steps
from tajsim.simcore.engine.jit import Array
from tajsim.simcore.engine.state import COURTIER_COUNT
from tajsim.simcore.facts.kinds import SPECIAL
from tajsim.simcore.facts.listing import FACTS
from tajsim.simcore.words import COURTIERS

_FACT_NUMBERS = {name: number for number, name in enumerate(FACTS)}


class Packer:
    """`won_with` gives the courtier of each of the edition's special cards."""

    def __init__(self, values: Mapping[str, float], won_with: Mapping[str, str]) -> None:
        self._values, self._won_with = values, won_with
        self._rows: list[tuple[int, int, int, float]] = []

    def add(self, steps: Steps) -> int:
        """Append the steps, and return where they start."""
        start = len(self._rows)
        for step in steps:
            if step.operation != op.FACT:
                number = self._values.get(step.name, step.number)
                self._rows.append((step.operation, step.skip, 0, number))
                continue
            argument = 0
            for kind in FACTS[step.name].kinds:
                is_special = kind == SPECIAL
                argument = self.courtier(step.word) if is_special else kind.words.index(step.word)
            self._rows.append((op.FACT, argument, _FACT_NUMBERS[step.name], 0))
        self._rows.append((op.END, 0, 0, 0))
        return start

    def packed(self) -> Array:
        return np.array(self._rows, op.PackedStep.dtype)

    def courtier(self, special: str) -> int:
        """Who wins this special card; past the courtiers if the edition has no such card."""
        courtier = self._won_with.get(special, special)
        return COURTIERS.index(courtier) if courtier in COURTIERS else COURTIER_COUNT
