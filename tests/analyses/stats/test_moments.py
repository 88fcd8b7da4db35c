import numpy as np
import pytest
from scipy import stats
from statsmodels.regression.linear_model import OLS

from tajsim.analyses.stats.intervals import mean_interval, ratio_sums
from tajsim.analyses.stats.moments import (
    bonferroni_level,
    contrast,
    difference,
    means,
    moment_sums,
    ratios,
)
from tajsim.analyses.stats.slopes import slope_sums, slopes

pytestmark = pytest.mark.filterwarnings("error")


def coverage(intervals, truth):
    _, low, high = np.moveaxis(np.array(intervals), 1, 0)
    covered = np.mean((low <= truth) & (truth <= high))
    print(f"coverage {covered:.3f}")
    return covered


def test_a_paired_difference_agrees_with_scipy():
    x = np.random.default_rng(1).integers(0, 50, (30, 2))
    joint = means(moment_sums(x[:11]) + moment_sums(x[11:]), scale=2)
    expected = stats.ttest_rel(x[:, 0] / 2, x[:, 1] / 2)
    assert difference(joint, 0, 1)[1:] == pytest.approx(expected.confidence_interval())


def test_one_ratio_agrees_with_the_six_sums():
    x = np.random.default_rng(2).integers(1, 9, (30, 2))
    found = contrast(ratios(moment_sums(x), 0, 1, scale=3), [1])
    assert found == pytest.approx(mean_interval(ratio_sums(*x.T), scale=3))


@pytest.mark.parametrize(
    ("deals", "seats", "near", "least", "most"),
    [(25_000, 4, 0.25, 0.94, 0.96), (50, 4, 0.25, 0.93, 0.97), (500, 4, 0.01, 0.93, 1.0),
     (200, 1, 0.25, 0.93, 0.97), (2_000, 1, 0.01, 0.93, 0.97)],
)  # fmt: skip
def test_paired_win_rates_are_covered(deals, seats, near, least, most):
    rng = np.random.default_rng(3)
    first, second = np.mgrid[: seats + 1, : seats + 1].reshape(2, -1)
    outcomes = np.array([moment_sums([[a, b, seats]]) for a, b in zip(first, second, strict=True)])
    rates = np.repeat(near * np.linspace(0.7, 1.3, 10), 250)
    found = []
    for rate in rates[::250]:
        # Half of the deals favour both arms, and the other half neither.
        chances = sum(
            stats.binom.pmf(first, seats, rate * luck)
            * stats.binom.pmf(second, seats, 0.7 * rate * luck)
            for luck in (0.5, 1.5)
        )
        for sums in np.tensordot(rng.multinomial(deals, chances / 2, 250), outcomes, 1):
            found.append(difference(ratios(sums, [0, 1], 2), 0, 1, bound=1))
    assert least <= coverage(found, 0.3 * rates) <= most


def test_a_difference_of_ratios_with_random_denominators_is_covered():
    rng = np.random.default_rng(4)
    found = []
    for _ in range(2_000):
        n = rng.integers(0, 5, (200, 2))
        y = rng.binomial(n, rng.random((200, 1)) * [0.8, 0.6])
        found.append(difference(ratios(moment_sums(np.hstack([y, n])), [0, 1], [2, 3]), 0, 1))
    assert 0.94 <= coverage(found, 0.1) <= 0.96


@pytest.mark.parametrize("count", [1, 100, 100_000])
def test_pairs_that_never_differ_follow_the_rule_of_three(count):
    y = np.random.default_rng(5).integers(0, 61, count)
    sums = moment_sums(np.column_stack([y, y, np.full(count, 3)]))
    unseen = 1 - 0.025 ** (1 / count)
    for joint in (means(sums[:3, :3], scale=60), ratios(sums, [0, 1], 2, scale=60)):
        assert difference(joint, 0, 1, bound=1) == pytest.approx((0, -unseen, unseen))


def test_no_data_gives_wide_intervals():
    empty = moment_sums(np.zeros((0, 2)))
    no_rows = slope_sums(np.zeros((0, 4, 2)), np.zeros((0, 4)))
    for joint in (means(empty), ratios(empty, 0, 1), slopes(no_rows)):
        found = contrast(joint)
        assert np.isfinite(found).all()
        assert (found.high - found.low >= 2).all()


def test_allowances_for_many_comparisons():
    assert bonferroni_level(10) == pytest.approx(0.995)


def test_slopes_agree_with_statsmodels():
    rng = np.random.default_rng(7)
    x = rng.integers(0, 6, (80, 4, 3))
    y = x @ [3, 0, -2] + rng.integers(0, 30, (80, 1)) + rng.integers(0, 9, (80, 4)) * x[..., 0]
    kept = rng.random((80, 4)) < 0.6
    sums = slope_sums(x[:30], y[:30], kept[:30]) + slope_sums(x[30:], y[30:], kept[30:])
    design = np.column_stack([x[kept], np.ones(kept.sum())])
    expected = OLS(y[kept] / 60, design).fit(
        cov_type="cluster", cov_kwds={"groups": np.nonzero(kept)[0]}, use_t=True
    )
    found = contrast(slopes(sums, scale=60))
    assert found.estimate == pytest.approx(expected.params)
    assert np.column_stack(found[1:]) == pytest.approx(expected.conf_int())


def test_a_constant_column_has_an_unknown_slope():
    rng = np.random.default_rng(8)
    x = np.stack([rng.integers(0, 6, (500, 4)), np.full((500, 4), 2)], axis=-1)
    found = contrast(slopes(slope_sums(x, 2 * x[..., 0] + rng.integers(0, 2, (500, 4)))))
    assert 1.95 < found.low[0] < found.high[0] < 2.05
    assert found.low[1] < -1 < 1 < found.high[1]
