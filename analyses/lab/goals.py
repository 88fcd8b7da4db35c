"""A designer's goals: how they are typed, and whether an edition meets them."""

import re
from collections.abc import Iterable, Sequence
from math import inf, isfinite, nan
from typing import Literal, NamedTuple, Self

import numpy as np
from pydantic import BaseModel, ConfigDict

from tajsim.analyses.lab.effects import levels, metrics_of, one_of, paired, rate_spread, was_played
from tajsim.analyses.lab.measures import MEASURES, RATE, SHARE, beside_first, metric_of
from tajsim.analyses.lab.questions import CARD_GAP, FAIR_SPREAD, RUNAWAY, SKILL_PAYS
from tajsim.analyses.lab.sweep import Panel
from tajsim.analyses.stats.intervals import Estimate
from tajsim.analyses.stats.moments import Joint, bonferroni_level, select
from tajsim.analyses.stats.spreads import spread_change
from tajsim.analyses.stats.verdicts import UNDECIDED
from tajsim.simcore.edition import Edition
from tajsim.simcore.errors import InputError, unknown
from tajsim.simcore.files import normalise, shown
from tajsim.simcore.runs.arm import Arm
from tajsim.simcore.runs.sums import Sums

MET, MISSED = "met", "missed"
Sense = Literal["<=", ">=", "="]
_SENSES: dict[str, Sense] = {"<": "<=", "≤": "<=", ">": ">=", "≥": ">=", "=": "="}
_MIRRORED: dict[Sense, Sense] = {"<=": ">=", ">=": "<=", "=": "="}
_GOAL = re.compile(r"(.+?)\s*([<>=]=?|[≤≥])\s*([^<>=≤≥]*)", re.DOTALL)
_NOTICEABLE_SHARE, _NOTICEABLE_PART = 0.01, 0.05


class Word(NamedTuple):
    """A plain word for a metric, and the goal that it stands for without a bound."""

    metric: str
    sense: Sense
    target: float
    is_relative: bool = False
    is_opposite: bool = False  # there is more of it when the metric is lower


WORDS = {
    "seats": Word("seat_spread", "<=", FAIR_SPREAD),
    "plans": Word("plan_spread", "<=", FAIR_SPREAD),
    "cards": Word("card_spread", "<=", CARD_GAP),
    "length": Word("decisions", "<=", -0.1, is_relative=True),
    "skill": Word("skill", ">=", SKILL_PAYS),  # above the even share
    "luck": Word("skill", ">=", SKILL_PAYS, is_opposite=True),
    "catch-up": Word("leader_after_4_wins", "<=", RUNAWAY, is_opposite=True),
}


class UnknownGoal(InputError):
    """`rebalance` adds the plain words, with their present values."""


class Result(NamedTuple):
    """A row of the table `goals`."""

    goal: str
    metric: str
    baseline: float
    value: float
    low: float
    high: float
    met: bool
    verdict: str
    baseline_low: float
    baseline_high: float
    least: float  # with `most`, the values that would meet it
    most: float
    change: float  # as a share of the baseline, for a relative goal
    change_low: float
    change_high: float
    miss: float  # by the estimate, in units of `Goal.noticeable`
    differs: bool  # clearly, from the baseline


class Goal(BaseModel):
    """A bound on a metric of `whatif`. A relative target is a share of the baseline to add."""

    model_config = ConfigDict(frozen=True)

    text: str
    metric: str
    sense: Sense
    target: float
    is_relative: bool = False

    @classmethod
    def read(cls, given: object, panels: Sequence[Panel]) -> Self:
        """`panels` are the tables at which it could be measured."""
        text, known = " ".join(str(given).split()), _measured_at(panels)
        name, sign, figure = found.groups() if (found := _GOAL.fullmatch(text)) else (text, "", "")
        word = WORDS.get(re.sub("[ _]", "-", normalise(name)))
        metric = word.metric if word else name if name in known else normalise(name)
        if word and metric not in known:
            raise InputError(f"--goal: {name} cannot be measured in this edition")
        if metric not in known:
            raise UnknownGoal(f"--goal: {unknown('goal', name[:80], [*WORDS, *known])}")
        if not sign:
            if not word:
                raise InputError(f'--goal: {name} needs a bound, as in "{name}<=-10%"')
            target = word.target + (1 / panels[0].arm.players if metric == "skill" else 0)
            sense, is_relative = word.sense, word.is_relative
        else:
            sense, (target, is_relative) = _SENSES[sign[0]], _target(figure, metric)
            if word and word.is_opposite:
                sense, target = _MIRRORED[sense], -target if is_relative else 1 - target
        return cls(text=text, metric=metric, sense=sense, target=target, is_relative=is_relative)

    @property
    def is_gap(self) -> bool:
        return self.metric.endswith("_spread")

    @property
    def topic(self) -> str | None:
        """The metric of the plain word that it comes under, if any."""
        family = self.metric.partition("_")[0]
        metrics = (word.metric for word in WORDS.values())
        kin = (each for each in metrics if "_" in each and each.startswith(f"{family}_"))
        return self.metric if self.metric in ("decisions", "skill") else next(kin, None)

    @property
    def is_for_even_seats(self) -> bool:
        return self.metric == "seat_spread" and self.sense != ">="

    def measured_at(self, panels: Sequence[Panel]) -> tuple[Panel, str]:
        """The one of `panels` that has the metric, and its measure."""
        return _measured_at(panels)[self.metric]

    def noticeable(self, baseline: float) -> float:
        """A difference that a table might just notice. Misses of different goals add in these."""
        unit = metric_of(self.metric).unit
        if unit == RATE:
            return FAIR_SPREAD
        size = max(abs(baseline), 0 if self.is_relative else abs(self.target))
        return max(_NOTICEABLE_PART * size, _NOTICEABLE_SHARE if unit == SHARE else 1e-3)

    def band(self, baseline: float) -> tuple[float, float]:
        """The least and greatest values that meet it."""
        aim = baseline + self.target * abs(baseline) if self.is_relative else self.target
        slack = self.noticeable(baseline) / 2
        return {"<=": (-inf, aim), ">=": (aim, inf), "=": (aim - slack, aim + slack)}[self.sense]

    def rates(self, panel: Panel, edition: Edition, sums: Sums, number: int = 0) -> Joint | None:
        """The metric, or those that it is the gap of, under one of the panel's editions.

        None if that edition lacks it, as it does that of a special card which it takes out.
        """
        joint, _, places = self._joint(panel, edition, sums, number)
        return select(joint, places) if places else None

    def result(
        self, panel: Panel, edition: Edition, sums: Sums, number: int, level: float = 0.95
    ) -> Result:
        """`sums` are the panel's, in which `edition` has that number and the baseline has 0."""
        joint, olds, news = self._joint(panel, edition, sums, number)
        before = self._figure(select(joint, olds), level)
        after = self._figure(select(joint, news), level) if news else Estimate(*[np.array(nan)] * 3)
        baseline, (least, most) = float(before.estimate), self.band(float(before.estimate))
        judged, change = after, [nan] * 3
        if self.is_relative and news:
            factor = 1 + self.target * np.sign(baseline)
            judged = Estimate(*[before.estimate] * 3)
            if number:
                # The bound is as uncertain as the baseline, so the verdict is on their difference.
                excess = self._excess(joint, olds, news, factor, level)
                judged = Estimate(*(end + factor * baseline for end in excess))
            change = [float(end - baseline) / abs(baseline) if baseline else nan for end in judged]
        is_met = bool(least <= judged.low and judged.high <= most)
        is_open = bool(judged.low <= most and least <= judged.high)
        moved = self._excess(joint, olds, news, 1, level) if number and news else None
        value, low, high = map(float, after)
        beyond = max(least - value, value - most, 0) if news else inf
        return Result(
            *(self.text, self.metric, baseline, value, low, high),
            *(is_met, MET if is_met else UNDECIDED if is_open else MISSED),
            *(float(before.low), float(before.high), least, most),
            *(change[0], change[1], change[2]),
            miss=float(beyond / self.noticeable(baseline)),
            differs=bool(moved and (moved.low > 0 or moved.high < 0)),
        )

    def _joint(
        self, panel: Panel, edition: Edition, sums: Sums, number: int
    ) -> tuple[Joint, list[int], list[int]]:
        """Its measure under the baseline and that edition, and the metric's places in each."""
        measure = self.measured_at([panel])[1]
        joint, kind = beside_first(measure, sums, number), MEASURES[measure]

        def places(arm: Arm, start: int) -> list[int]:
            named = enumerate(kind.metrics(arm), start)
            found = [place for place, metric in named if self.is_gap or metric == self.metric]
            return found if self.metric in metrics_of(arm, measure) else []

        news = places(panel.arm.model_copy(update={"edition": edition}), len(joint.values) // 2)
        is_there = kind.fit or was_played(sums[measure], number)
        return joint, places(panel.arm, 0), news if is_there else []

    def _figure(self, rates: Joint, level: float) -> Estimate:
        if self.is_gap:
            return rate_spread(rates, level)
        return one_of(levels(rates, metric_of(self.metric).unit == RATE, level), 0)

    def _excess(
        self, joint: Joint, olds: list[int], news: list[int], factor: float, level: float
    ) -> Estimate:
        """The figure after, less `factor` times that before."""
        if not self.is_gap:
            unit = np.eye(len(joint.values))
            weights = unit[news[0]] - factor * unit[olds[0]]
            return paired(joint, weights, metric_of(self.metric).unit == RATE, level)
        if len(olds) == len(news):
            scale = np.where(np.isin(np.arange(len(joint.values)), olds), factor, 1)
            scaled = Joint(
                joint.values * scale, joint.covariance * np.outer(scale, scale), joint[2]
            )
            return spread_change(scaled, news, olds, bound=2, level=level)
        both = bonferroni_level(2, level)
        old, new = (rate_spread(select(joint, side), both) for side in (olds, news))
        ends = zip(new, (old.estimate, old.high, old.low), strict=True)
        return Estimate(*(after - factor * before for after, before in ends))


def verdict_of(results: Iterable[Result]) -> str:
    """All the goals must be met, so no interval has to allow for the others."""
    verdicts = {each.verdict for each in results}
    return next((each for each in (MISSED, UNDECIDED) if each in verdicts), MET)


def for_goals(goals: Sequence[Goal], panels: Sequence[Panel]) -> list[Panel]:
    """Those of the panels that the goals need, with only the measures that they need."""
    found = [goal.measured_at(panels) for goal in goals]
    needed = [
        panel._replace(measures=tuple(dict.fromkeys(m for at, m in found if at is panel)))
        for panel in panels
    ]
    return [panel for panel in needed if panel.measures]


def _measured_at(panels: Sequence[Panel]) -> dict[str, tuple[Panel, str]]:
    return {
        metric: (panel, measure)
        for panel in panels
        for measure in panel.measures
        for metric in metrics_of(panel.arm, measure)
    }


def _target(figure: str, metric: str) -> tuple[float, bool]:
    """The number, and whether it is relative."""
    typed = figure.replace("−", "-").replace(" ", "")
    is_percent, is_share = typed.endswith("%"), metric_of(metric).is_percent
    try:
        value = float(typed.removesuffix("%")) / (100 if is_percent else 1)
    except ValueError:
        value = nan
    if not isfinite(value):
        raise InputError(f"the target of a goal must be a number, not {shown(figure)}")
    if is_percent and typed[0] in "+-":
        if value < -1:
            raise InputError(f"--goal: {metric} cannot fall by more than 100%")
        return value, True
    if is_percent and not (is_share and value):
        raise InputError(
            f"--goal: give {typed} a sign, as in +{typed} or -{typed}, for a change from the "
            "edition in force; or give the value itself, without %"
        )
    if is_share and not 0 <= value <= 1:
        raise InputError(
            f"--goal: {metric} is a share from 0 to 1, so it cannot be {typed}. Write 3% or 0.03, "
            "or for a change from the edition in force, -3%"
        )
    return value, False
