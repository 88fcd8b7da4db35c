"""From the sums of a baseline beside a variant to values and paired changes, with intervals."""

from fractions import Fraction
from typing import NamedTuple

import numpy as np
import pandas as pd

from tajsim.analyses.lab.measures import MEASURES, beside_first, estimates
from tajsim.analyses.stats.intervals import Estimate, rate_interval
from tajsim.analyses.stats.moments import Joint, bonferroni_level, bound_if_few, contrast, select
from tajsim.analyses.stats.spreads import spread, spread_change
from tajsim.simcore.engine.jit import Array
from tajsim.simcore.runs.arm import Arm
from tajsim.simcore.runs.sums import Sums


class Effect(NamedTuple):
    """What a variant does to one metric. The table `effects` has a row with these columns."""

    variant: str
    metric: str
    baseline: float
    value: float
    estimate: float  # the change
    low: float
    high: float
    adjusted_low: float  # widened, so that all the table's intervals hold together
    adjusted_high: float
    clear: bool
    baseline_low: float
    baseline_high: float
    value_low: float
    value_high: float
    is_rate: bool
    table: str = ""  # the players' table at which it was measured
    adaptation: str = ""

    def exactly(self) -> "Effect":
        """With a change that is known by construction, and so has no error."""
        change = self.estimate
        return self._replace(
            low=change, high=change, adjusted_low=change, adjusted_high=change, clear=change != 0
        )


def within(found: Estimate, least: float, most: float) -> Estimate:
    return Estimate(found.estimate, *np.clip((found.low, found.high), least, most))


def one_of(found: Estimate, index: int) -> Estimate:
    return Estimate(*(part[index] for part in found))


def paired(joint: Joint, weights: Array, is_rate: bool, level: float = 0.95) -> Estimate:
    """Intervals for differences of rates or of means."""
    if is_rate:
        return within(contrast(joint, weights, bound=1.0, level=level), -1, 1)
    return contrast(joint, weights, bound=bound_if_few(joint), level=level)


def levels(joint: Joint, is_rate: bool, level: float = 0.95) -> Estimate:
    """Intervals for the values themselves."""
    if not is_rate:
        return paired(joint, np.eye(len(joint.values)), is_rate, level)
    # Wilson's interval, from the sums of one seat a deal that would give this mean and error.
    count, rate = joint.observations, joint.values
    squares = count * rate**2 + count * (count - 1) * np.diag(joint.covariance)
    terms = np.broadcast_arrays(count, count * rate, count, squares, count * rate, count)
    return rate_interval(np.stack(terms, axis=-1), level=level)._replace(estimate=rate)


def seats_table(joint: Joint) -> pd.DataFrame:
    found = levels(joint, is_rate=True)
    seats = range(1, len(joint.values) + 1)
    return pd.DataFrame(
        {"seat": seats, "win_rate": found.estimate, "low": found.low, "high": found.high}
    )


def rate_spread(joint: Joint, level: float = 0.95) -> Estimate:
    return within(spread(joint, bound=1.0, level=level), 0, 1)


def lead(joint: Joint, index: int, level: float = 0.95) -> Estimate:
    """One rate less the greatest of the others."""
    unit = np.eye(len(joint.values))
    weights = unit[index] - np.delete(unit, index, axis=0)
    # Only the true runner-up bears on the lower limit; any rival could spoil the upper one.
    plain = paired(joint, weights, True, level)
    strict = paired(joint, weights, True, bonferroni_level(len(weights), level))
    return Estimate(plain.estimate.min(), plain.low.min(), strict.high.min())


def of_arm(sums: Array, number: int) -> Joint:
    """One arm's metrics, from the sums that `against_first` made for a measure."""
    joint = estimates(sums[number])
    return select(joint, np.arange(len(joint.values) // 2, len(joint.values)))


def was_played(sums: Array, number: int) -> bool:
    """Whether that edition had any arm, in the sums that `against_first` made for a measure."""
    return bool(np.split(sums[number][0, 2::2], 2)[1].any())


def metrics_of(arm: Arm, measure: str) -> list[str]:
    kind = MEASURES[measure]
    metrics = kind.metrics(arm)
    return [*metrics, kind.spread.key] if kind.spread and len(metrics) > 1 else metrics


def paired_metrics(measure: str, before: Arm, after: Arm, sums: Sums, number: int) -> list[str]:
    """Those that both editions have. `number` is the second's, in the sums of `against_first`."""
    if not MEASURES[measure].fit and not was_played(sums[measure], number):
        return []
    return [
        metric for metric in metrics_of(after, measure) if metric in metrics_of(before, measure)
    ]


def effects_of(
    variant: str, measure: str, before: Arm, after: Arm, sums: Sums, number: int, strict: float
) -> list[Effect]:
    """One for each of `paired_metrics`. `strict` is the level of the adjusted intervals."""
    kind, joint = MEASURES[measure], beside_first(measure, sums, number)
    half, unit = len(joint.values) // 2, np.eye(len(joint.values))
    olds = {metric: place for place, metric in enumerate(kind.metrics(before))}
    news = {metric: place for place, metric in enumerate(kind.metrics(after), half)}
    values = levels(joint, kind.is_rate)
    if kind.fit:
        values, exact = within(values, 0, 1), list(joint.values.clip(0, 1))
    else:
        totals = sums[measure][number][0, 1:].reshape(-1, 2)
        exact = [Fraction(int(total), int(count) or 1) for total, count in totals]

    rows = []
    for metric in paired_metrics(measure, before, after, sums, number):
        if metric in olds:
            old, new = olds[metric], news[metric]
            found = [one_of(values, each)._replace(estimate=exact[each]) for each in (old, new)]
            found += [paired(joint, unit[new] - unit[old], kind.is_rate, x) for x in (0.95, strict)]
        else:
            found = _spreads(joint, list(olds.values()), list(news.values()), strict)
        if kind.is_fixed:
            found = [Estimate(*[each.estimate] * 3) for each in found]
        rows.append(_effect(variant, metric, kind.metric.is_percent, *found))
    return rows


def _spreads(joint: Joint, before: list[int], after: list[int], strict: float) -> list[Estimate]:
    """The spread before, that after, and the change at both levels."""

    def change(level: float) -> Estimate:
        if len(before) == len(after):
            return within(spread_change(joint, after, before, bound=2, level=level), -1, 1)
        both = bonferroni_level(2, level)
        old, new = (rate_spread(select(joint, side), both) for side in (before, after))
        return Estimate(new.estimate - old.estimate, new.low - old.high, new.high - old.low)

    ends = [rate_spread(select(joint, side)) for side in (before, after)]
    return [*ends, change(0.95), change(strict)]


def _effect(
    variant: str,
    metric: str,
    is_rate: bool,
    before: Estimate,
    after: Estimate,
    change: Estimate,
    adjusted: Estimate,
) -> Effect:
    baseline, value = float(before.estimate), float(after.estimate)
    # Two roundings must not turn a change of exactly 1 into 0.9999999999999964.
    if (whole := float(after.estimate - before.estimate)).is_integer():
        larger_after = abs(value) > abs(baseline)
        baseline, value = (value - whole, value) if larger_after else (baseline, baseline + whole)
    estimate = value - baseline
    if change.low == change.high:
        change = adjusted = Estimate(*np.full(3, estimate))
    return Effect(
        variant=variant,
        metric=metric,
        baseline=baseline,
        value=value,
        estimate=estimate,
        low=float(change.low),
        high=float(change.high),
        adjusted_low=float(adjusted.low),
        adjusted_high=float(adjusted.high),
        clear=bool(adjusted.low > 0 or adjusted.high < 0),
        baseline_low=baseline if before.low == before.high else float(before.low),
        baseline_high=baseline if before.low == before.high else float(before.high),
        value_low=value if after.low == after.high else float(after.low),
        value_high=value if after.low == after.high else float(after.high),
        is_rate=is_rate,
    )
