"""What a search over the user's own keys aims at, and which candidate meets it."""

from collections.abc import Sequence
from math import isfinite
from typing import Self

import pandas as pd
from pydantic import BaseModel, ConfigDict

from tajsim.analyses.lab.effects import metrics_of
from tajsim.analyses.lab.sweep import Panel, Sweep
from tajsim.analyses.lab.thresholds import FAIR_SPREAD
from tajsim.analyses.lab.variants import BASELINE, changes
from tajsim.simcore.errors import InputError, unknown
from tajsim.simcore.runs.trial import Outcomes

_NAMED = {"seats": "seat_spread", "plans": "plan_spread"}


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


def candidates_table(goal: Goal, sweep: Sweep, outcomes: Outcomes) -> pd.DataFrame:
    """The baseline and each candidate, with the chosen one marked.

    Of those that meet the goal, the one that alters fewest keys is chosen; if none does, the
    nearest. The baseline stays unless that one clearly differs from it.
    """
    effects = sweep.effects(outcomes)
    rows = effects[effects["metric"] == goal.metric]
    first, arm = rows.iloc[0], sweep.panels[0].arm
    table = pd.DataFrame(
        {
            "variant": [BASELINE, *rows["variant"]],
            "value": [first["baseline"], *rows["value"]],
            "low": [first["baseline_low"], *rows["value_low"]],
            "high": [first["baseline_high"], *rows["value_high"]],
            "keys": [
                len(changes(arm.edition, each.edition, arm.players)) for each in sweep.editions
            ],
        }
    )
    distance = (table["value"] - goal.target).abs()
    ranked = table.assign(miss=distance.clip(lower=goal.tolerance), distance=distance)
    differs = [True, *((rows["low"] > 0) | (rows["high"] < 0))]
    best = ranked[differs].sort_values(["miss", "keys", "distance"], kind="stable").index[0]
    return table.assign(chosen=table.index == best)
