"""Choosing among editions: the goal, the candidates, and the one that is chosen."""

from collections.abc import Sequence
from contextlib import suppress
from math import isfinite
from typing import Any, Self

import numpy as np
import pandas as pd
from pydantic import BaseModel, ConfigDict

from tajsim.analyses.editions import changes, in_play
from tajsim.analyses.lab.effects import metrics_of
from tajsim.analyses.lab.questions import FAIR_SPREAD
from tajsim.analyses.lab.sweep import Panel, Sweep
from tajsim.analyses.lab.variants import BASELINE, Variant, Vary, axes_of, checked, grid, spelt
from tajsim.analyses.stats.verdicts import UNDECIDED
from tajsim.simcore.edition import Edition
from tajsim.simcore.edition.rules import CHOICES
from tajsim.simcore.errors import InputError, unknown
from tajsim.simcore.runs.runner import Runner
from tajsim.simcore.runs.trial import Outcomes

_NAMED = {"seats": "seat_spread", "plans": "plan_spread", "cards": "card_spread"}
_REACH = 2
_LIMITS = ("rules.hand_limit",)  # where 0 means none, so that 1 and 2 are not near it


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
        return "met" if inside else UNDECIDED if self.tolerance else "within reach"


def candidates_of(edition: Edition, players: int, vary: Vary) -> tuple[Variant, ...]:
    """Keys of `rules` change for this number of players alone. A bare key tries nearby values."""
    axes = axes_of(vary, lambda key: _nearby(edition, players, key))
    return checked(grid(edition, axes, only_for=players), players)


def _nearby(edition: Edition, players: int, key: str) -> list[Any]:
    known = {".".join(path): value for path, value in in_play(edition, players).items()}
    name = ".".join(spelt(key))
    now = known.get(name)
    if name == "rules.visits":
        now = edition.visits_for(players)
    if isinstance(now, bool):
        values: list[Any] = [now, not now]
    elif isinstance(now, int) and (now or name not in _LIMITS):
        values = list(range(now - _REACH, now + _REACH + 1))
    elif name.removeprefix("rules.") in CHOICES and now:
        values = list(CHOICES[name.removeprefix("rules.")])
    elif now is None:
        raise InputError(f"--vary: {unknown('key', key, known)}")
    else:
        raise InputError(f"--vary cannot choose values for {key}; list them, as {key}=V1,V2")
    valid = []
    for value in values:
        with suppress(InputError):
            checked(grid(edition, {key: [value]}, only_for=players), players)
            valid.append(value)
    if len(valid) < 2:
        raise InputError(f"--vary: no value of {key} near {now} gives a valid edition")
    return valid


def choose(runner: Runner, goal: Goal, sweep: Sweep) -> Variant:
    """Play the sweep's candidates, and give the one that `candidates_table` marks."""
    table = candidates_table(goal, sweep, sweep.play(runner))
    chosen = table.loc[table["chosen"], "variant"].item()
    return next(each for each in sweep.editions if each.name == chosen)


def candidates_table(goal: Goal, sweep: Sweep, outcomes: Outcomes) -> pd.DataFrame:
    """The baseline and each candidate, with the chosen one marked.

    Of those that meet the goal, the one that alters fewest keys, by least, is chosen; if none
    does, the nearest. Only one that clearly differs from the baseline can replace it.
    """
    effects = sweep.effects(outcomes)
    rows = effects[effects["metric"] == goal.metric]
    if rows.empty:
        raise InputError(f"--goal: none of the editions of --vary has the metric {goal.metric}")
    first, arm = rows.iloc[0], sweep.panels[0].arm
    # One that lacks the metric, as it does without that special card, is no candidate.
    names = [BASELINE, *rows["variant"]]
    editions = [each.edition for each in sweep.editions if each.name in names]
    table = pd.DataFrame(
        {
            "variant": names,
            "value": [first["baseline"], *rows["value"]],
            "low": [first["baseline_low"], *rows["value_low"]],
            "high": [first["baseline_high"], *rows["value_high"]],
            "keys": [len(changes(arm.edition, each, arm.players)) for each in editions],
            "steps": [_steps(arm.edition, each, arm.players) for each in editions],
        }
    )
    distance = (table["value"] - goal.target).abs()
    ranked = table.assign(miss=distance.clip(lower=goal.tolerance), distance=distance)
    differs = [True, *((rows["low"] > 0) | (rows["high"] < 0))]
    order = ["miss", "keys", "steps", "distance"]
    best = ranked[differs].sort_values(order, kind="stable").index[0]
    return table.assign(chosen=table.index == best)


def _steps(before: Edition, after: Edition, players: int) -> int:
    """How far numbers moved, in all. Any other change is one step."""
    old, new = (in_play(edition, players) for edition in (before, after))
    total = 0
    for was, now in ((old.get(key, 0), new.get(key, 0)) for key in old | new):
        try:
            total += int(np.abs(np.subtract(now, was)).sum())
        except (TypeError, ValueError):
            total += was != now
    return total
