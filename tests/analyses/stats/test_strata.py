import numpy as np
import pytest

from tajsim.analyses.stats.intervals import rate_interval, ratio_and_error, ratio_sums
from tajsim.analyses.stats.strata import stratified

RATES, SHARES = np.array([0.05, 0.3, 0.9]), np.array([2, 1, 1])


def test_the_error_is_the_textbook_one_for_proportional_strata():
    rng = np.random.default_rng(1)
    strata = [rng.normal(10 * n, 1 + n, 50 * share) for n, share in enumerate(SHARES)]
    variance = sum((len(each) / 200) ** 2 * each.var(ddof=1) / len(each) for each in strata)
    mean, error = ratio_and_error(stratified([ratio_sums(each) for each in strata], SHARES))
    assert mean == pytest.approx(np.concatenate(strata).mean())
    assert error == pytest.approx(np.sqrt(variance), rel=0.005)


@pytest.mark.parametrize("counts", [(1000, 500, 500), (100, 50, 50), (100, 50, 60)])
def test_coverage_is_right_even_if_a_round_is_unfinished(counts):
    wins = np.random.default_rng(2).binomial(counts, RATES, (3000, 3))
    n = np.array(counts)
    sums = [stratified(np.column_stack([n, y, n, y, y, n]), SHARES) for y in wins]
    _, low, high = rate_interval(sums)
    truth = RATES @ SHARES / 4
    coverage = np.mean((low <= truth) & (truth <= high))
    print(f"{counts}: {coverage:.1%}")
    assert 0.935 < coverage < 0.97


def test_a_stratum_with_one_observation_leaves_the_plain_sums():
    sums = np.array([ratio_sums([1, 0, 1]), ratio_sums([0])])
    assert (stratified(sums, [1, 1]) == ratio_sums([1, 0, 1, 0])).all()
