import numpy as np
import pytest
from scipy import stats

from tajsim.analyses.stats.intervals import ratio_sums
from tajsim.analyses.stats.sequential import (
    anytime_level,
    critical_values,
    look_level,
    schedule,
    stopped_interval,
    verdict,
)

pytestmark = pytest.mark.filterwarnings("error")

LOOKS = schedule(4, 1_000_000)


def runs(differences, chances, repeats=20_000):
    """Intervals [run, look] for deals of four games, which differ by these numbers of wins."""
    rng = np.random.default_rng(1)
    counts = rng.multinomial(np.diff(LOOKS, prepend=0), chances, (repeats, len(LOOKS)))
    sums = counts.cumsum(axis=1) @ ratio_sums(60 * np.array([differences]), 4)
    return stopped_interval(sums, look_level(LOOKS, LOOKS), scale=60)


def at_the_stop(found, margin=0.005):
    equal = (found.low >= -margin) & (found.high <= margin)
    winner = ((found.low > 0) | (found.high < 0)) & ~equal
    stop = equal | winner
    stop[:, -1] = True
    look = stop.argmax(axis=1)
    return winner[np.arange(len(look)), look], 4 * np.array(LOOKS)[look]


@pytest.mark.parametrize(
    ("differences", "chances"),
    [
        (range(-4, 5), np.convolve(*[stats.binom.pmf(range(5), 4, p) for p in (0.25, 0.75)])),
        ([-1, 0, 1], [0.005, 0.99, 0.005]),
        ([-1, 0, 4], [0.04, 0.95, 0.01]),
        ([0, 4], [0.98, 0.02]),
        ([-1, 0, 1], [0.2, 0.5, 0.3]),
    ],
    ids=["equals", "seldom differ", "skewed equals", "rare gain", "clear gain"],
)
def test_every_look_covers_at_once(differences, chances):
    truth = np.dot(differences, chances) / 4
    found = runs(differences, chances)
    missed = ((found.low > truth) | (found.high < truth)).any(axis=1).mean()
    winner, games = at_the_stop(found)
    print(f"missed {missed:.3f}, winner {winner.mean():.3f}, median games {np.median(games):.0f}")
    assert missed <= 0.05
    if abs(truth) < 1e-12:
        assert winner.mean() <= 0.05
    else:
        assert winner.mean() > 0.99


@pytest.mark.parametrize("chances", [[0.25, 0.5, 0.25], [0.005, 0.99, 0.005]])
def test_a_pool_covers_however_often_one_looks(chances):
    looks = np.unique(np.geomspace(100, 1e7, 200).astype(int))
    counts = np.random.default_rng(1).multinomial(np.diff(looks, prepend=0), chances, (2000, 200))
    sums = counts.cumsum(axis=1) @ ratio_sums([[-1, 0, 1]], 4)
    found = stopped_interval(sums, anytime_level(looks, 1000))
    missed = ((found.low > 0) | (found.high < 0)).any(axis=1).mean()
    print(f"missed {missed:.3f}")
    assert 0.005 < missed <= 0.05


def test_identical_arms_are_soon_equal():
    winner, games = at_the_stop(runs([0], [1.0], repeats=1))
    print(f"games {games[0]}")
    assert not winner[0]
    assert games[0] < 7_000


def test_the_boundaries_spend_the_risk_as_scipy_integrates_it():
    looks = np.array([500, 750, 1_125, 2_000])
    values = np.array(critical_values(tuple(looks)))
    correlation = np.sqrt(np.minimum.outer(looks, looks) / np.maximum.outer(looks, looks))
    inside = stats.multivariate_normal(cov=correlation, seed=1).cdf(values, lower_limit=-values)
    assert 1 - inside == pytest.approx(0.0475, abs=2e-4)


@pytest.mark.parametrize("games", [1, 3, 4, 5])
def test_the_schedule_starts_within_2000_games_and_ends_at_the_cap(games):
    looks = np.array(schedule(games, 100_001))
    assert 2_000 - games < looks[0] * games <= 2_000
    assert 100_001 <= looks[-1] * games < 100_001 + games
    assert (np.diff(looks) > 0).all()
    assert schedule(games, 60) == (60 // games,)


@pytest.mark.parametrize("y", [[], [0], [4]])
def test_too_little_data_is_undecided(y):
    found = stopped_interval(ratio_sums(y, 4), look_level(LOOKS, len(y)))
    assert verdict(*found[1:], 0.005) == "undecided"


def test_verdicts():
    assert verdict(0.001, 0.005, 0.005) == "equal"
    assert verdict(0.001, 0.006, 0.005) == "first"
    assert verdict(-0.006, -0.001, 0.005) == "second"
    assert verdict(0.0, 0.006, 0.005) == "undecided"
