import numpy as np
import pytest
from scipy import stats

from tajsim.analyses.stats.moments import Joint, means, moment_sums
from tajsim.analyses.stats.spreads import (
    simultaneous_level,
    spread,
    spread_change,
)

pytestmark = pytest.mark.filterwarnings("error")

FAIR, NEARLY, UNFAIR = [0.25] * 4, [0.26, 0.25, 0.25, 0.24], [0.33, 0.25, 0.24, 0.18]
WINNER = np.array([moment_sums([row]) for row in np.eye(4)])


def seat_rates(rng, rates, games=2_000):
    return means(np.tensordot(rng.multinomial(games, rates), WINNER, 1))


def test_the_simultaneous_level_is_sidaks_and_tukeys():
    joint, unit = Joint(np.zeros(5), np.eye(5), 1e6), np.eye(5)
    assert simultaneous_level(joint, unit) == pytest.approx(0.95 ** (1 / 5), abs=1e-3)
    first, second = np.triu_indices(5, 1)
    z = stats.norm.isf((1 - simultaneous_level(joint, unit[first] - unit[second])) / 2)
    assert z == pytest.approx(stats.studentized_range.ppf(0.95, 5, np.inf) / 2**0.5, abs=0.03)


def test_a_fair_game_is_seldom_called_unfair():
    rng = np.random.default_rng(1)
    alarms = np.mean([spread(seat_rates(rng, FAIR), bound=1).low > 0 for _ in range(400)])
    print(f"alarms {alarms:.3f}")
    assert 0.025 <= alarms <= 0.075


@pytest.mark.slow
@pytest.mark.parametrize("rates", [FAIR, NEARLY, UNFAIR])
def test_the_spread_is_covered(rates):
    rng = np.random.default_rng(2)
    _, low, high = np.transpose([spread(seat_rates(rng, rates), bound=1) for _ in range(250)])
    covered = np.mean((low <= np.ptp(rates)) & (np.ptp(rates) <= high))
    print(f"coverage {covered:.3f}")
    assert covered >= 0.93
    # No pair has a standard error above 0.017, and no critical value is above 2.64.
    assert (high - low).mean() < 0.017 * (1.96 + 2.64)


@pytest.mark.parametrize(
    ("before", "after"), [(FAIR, FAIR), (UNFAIR, FAIR), (NEARLY, UNFAIR), (UNFAIR, UNFAIR[::-1])]
)
def test_a_change_of_spread_is_covered(before, after):
    rng = np.random.default_rng(3)
    kept = 0.8 * np.minimum(before, after)
    chances = np.diag(kept) + np.outer(before - kept, after - kept) / (1 - kept.sum())
    outcomes = np.array([moment_sums([[*a, *b]]) for a in np.eye(4) for b in np.eye(4)])
    sums = np.tensordot(rng.multinomial(2_000, chances.ravel(), 250), outcomes, 1)
    _, low, high = np.transpose(
        [spread_change(means(s), range(4, 8), range(4), bound=2) for s in sums]
    )
    truth = np.ptp(after) - np.ptp(before)
    covered = np.mean((low <= truth) & (truth <= high))
    print(f"coverage {covered:.3f}")
    assert covered >= 0.95
    assert np.mean((low > 0) | (high < 0)) == pytest.approx(float(truth != 0), abs=0.05)


def test_identical_arms_show_no_change_of_spread():
    wins = np.eye(4)[np.random.default_rng(4).integers(0, 4, 10_000)]
    joint = means(moment_sums(np.hstack([wins, wins])))
    found = spread_change(joint, range(4, 8), range(4), bound=2)
    unseen = 2 * (1 - 0.0125 ** (1 / 10_000))
    assert found == pytest.approx((0, -unseen, unseen))
