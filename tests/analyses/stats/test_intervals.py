import numpy as np
import pytest
from scipy import stats

from tajsim.analyses.stats.intervals import (
    mean_interval,
    rate_interval,
    ratio_sums,
)

pytestmark = pytest.mark.filterwarnings("error")


def coverage(interval, truth):
    covered = np.mean((interval.low <= truth) & (truth <= interval.high))
    print(f"coverage {covered:.3f}")
    return covered


def deal_outcomes(kind, rate):
    """The totals that a deal can give, in sixtieths, their chances, and the deal's seats."""
    wins = np.arange(5)
    if kind == "single":
        return np.array([0, 60]), [1 - rate, rate], 1
    if kind == "ties":
        return np.array([0, 20, 30, 60]), [1 - 1.35 * rate, 0.3 * rate, 0.3 * rate, 0.75 * rate], 1
    if kind == "positive":
        # Rotations share the deal's luck: a correlation of 1/4.
        return 60 * wins, stats.betabinom.pmf(wins, 4, 3 * rate, 3 * (1 - rate)), 4
    # Rotations compete: the deal gives two chances between its four seats.
    return 60 * wins, stats.binom.pmf(wins, 2, 2 * rate), 4


@pytest.mark.parametrize("kind", ["single", "ties", "positive", "negative"])
@pytest.mark.parametrize(
    ("games", "near", "least", "most"),
    [(100_000, 0.25, 0.94, 0.96), (200, 0.25, 0.93, 0.97), (2_000, 0.01, 0.93, 0.97),
     (200, 0.01, 0.93, 1.0)],
)  # fmt: skip
def test_rates_are_covered(kind, games, near, least, most):
    rng = np.random.default_rng(1)
    rates = near * np.linspace(0.7, 1.3, 20)
    sums = []
    for rate in rates:
        totals, chances, seats = deal_outcomes(kind, rate)
        counts = rng.multinomial(games // seats, chances, size=1_000)
        sums.append(counts @ ratio_sums(totals[None], seats))
    assert least <= coverage(rate_interval(sums, scale=60), rates[:, None]) <= most


@pytest.mark.parametrize(("deals", "least"), [(50, 0.93), (500, 0.94)])
def test_means_are_covered_with_unequal_correlated_seats(deals, least):
    rng = np.random.default_rng(2)
    seats = rng.integers(0, 5, (deals, 4_000))
    totals = rng.poisson(seats * rng.gamma(16, 2.5, seats.shape))
    assert least <= coverage(mean_interval(ratio_sums(totals, seats)), 40) <= 0.96


def test_independent_seats_give_students_and_wilsons_intervals():
    y = np.random.default_rng(3).integers(0, 90, 40)
    expected = stats.ttest_1samp(y / 3, 0).confidence_interval(0.9)
    assert mean_interval(ratio_sums(y), scale=3, level=0.9)[1:] == pytest.approx(expected)
    for wins in (0, 1, 13, 40):
        expected = stats.binomtest(wins, 40).proportion_ci(method="wilson")
        found = rate_interval(ratio_sums(60 * (np.arange(40) < wins)), scale=60)
        assert found[1:] == pytest.approx(expected)


def test_copies_of_a_seat_add_no_precision():
    y = np.arange(30) % 3 == 0
    for interval in (mean_interval, rate_interval):
        assert interval(ratio_sums(4 * y, 4)) == pytest.approx(interval(ratio_sums(y)))


def test_chunks_merge_exactly():
    y, n = np.random.default_rng(4).integers(0, 5, (2, 100, 3))
    assert (ratio_sums(y[:37], n[:37]) + ratio_sums(y[37:], n[37:]) == ratio_sums(y, n)).all()


@pytest.mark.parametrize("y", [[], [0], [60], [240], [0, 0, 0], [20] * 5])
def test_too_little_data_gives_a_wide_finite_interval(y):
    sums = ratio_sums(y, 4)
    for found in (
        rate_interval(sums, scale=60),
        mean_interval(sums, scale=60),
        mean_interval(sums, scale=60, bounds=(0, 1)),
        mean_interval(sums, scale=60, bounds=(5, 6)),
    ):
        assert np.isfinite(found).all()
        assert found.low <= found.estimate <= found.high
        assert found.high - found.low > 0.5


def test_no_spread_follows_the_rule_of_three():
    unseen = 1 - 0.025 ** (1 / 1_000)
    found = mean_interval(ratio_sums(np.full(1_000, 10), 3), bounds=(0, 100))
    assert found == pytest.approx((10 / 3, 10 / 3 * (1 - unseen), 10 / 3 + unseen * 290 / 3))
