"""What a search over the user's own keys aims at."""

from collections.abc import Sequence
from math import isfinite
from typing import Self

from pydantic import BaseModel, ConfigDict

from tajsim.analyses.lab.effects import metrics_of
from tajsim.analyses.lab.sweep import Panel
from tajsim.analyses.lab.thresholds import FAIR_SPREAD
from tajsim.simcore.errors import InputError, unknown

_NAMED = {"seats": "seat_spread", "plans": "plan_spread", "cards": "card_spread"}


class Goal(BaseModel):
    """A metric of `whatif`, to be brought within `tolerance` of `target`."""

    model_config = ConfigDict(frozen=True)

    metric: str = "seat_spread"
    target: float = 0.0
    tolerance: float = FAIR_SPREAD

    @classmethod
    def read(cls, text: object) -> Self:
        words = str(text).strip()
        if words.lower() in _NAMED:
            return cls(metric=_NAMED[words.lower()])
        metric, _, figure = words.rpartition("=")
        if not metric:
            raise InputError(f"{unknown('goal', words, _NAMED)} (or give METRIC=TARGET)")
        try:
            target = float(figure)
        except ValueError:
            target = float("nan")
        if not isfinite(target):
            raise InputError(f"the target of a goal must be a number, not {figure!r}")
        return cls(metric=metric.strip(), target=target, tolerance=0.0)

    def panel(self, panels: Sequence[Panel]) -> Panel:
        """The one of `panels` at which the metric is measured."""
        known = {
            metric: panel
            for panel in panels
            for measure in panel.measures
            for metric in metrics_of(panel.arm, measure)
        }
        if self.metric not in known:
            raise InputError(f"--goal: {unknown('metric', self.metric, known)}")
        return known[self.metric]

    def verdict(self, found: dict[str, float]) -> str:
        """An exact target counts as met when the interval covers it."""
        least, most = self.target - self.tolerance, self.target + self.tolerance
        if found["low"] > most or found["high"] < least:
            return "missed"
        inside = least <= found["low"] and found["high"] <= most
        return "met" if inside else "undecided" if self.tolerance else "within reach"
