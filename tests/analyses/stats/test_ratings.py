import numpy as np
import pytest
from scipy.optimize import minimize
from statsmodels.discrete.discrete_model import Logit

from tajsim.analyses.stats.moments import contrast, difference
from tajsim.analyses.stats.ratings import rating_sums, ratings

pytestmark = pytest.mark.filterwarnings("error")


def play(rng, truth, deals, players, rotations=1):
    """Ordering by rating plus Gumbel noise is Plackett-Luce. Rotations share half of the noise."""
    table = np.repeat(rng.integers(0, len(truth), (deals, players)), rotations, axis=0)
    shared = np.repeat(rng.gumbel(size=(deals, players)), rotations, axis=0)
    noise = np.where(rng.random(table.shape) < 0.5, shared, rng.gumbel(size=table.shape))
    return np.repeat(np.arange(deals), rotations), table, truth[table] + noise


def test_pairs_are_counted_with_ties_and_repeats():
    sums = rating_sums([5], [[0, 1, 1, 2]], [[30, 30, 10, 40]], 3)
    assert sums.sum(axis=0).tolist() == [[0, 3, 0], [1, 0, 0], [2, 4, 0]]


def test_chunks_merge_exactly():
    games = play(np.random.default_rng(1), np.zeros(4), 100, 4, 4)
    parts = [rating_sums(*(a[part] for a in games), 4) for part in (slice(120), slice(120, None))]
    assert (sum(parts) == rating_sums(*games, 4)).all()


@pytest.mark.parametrize(("size", "players"), [(2, 3), (30, 5)])
def test_planted_ratings_are_recovered_despite_ties(size, players):
    truth = np.linspace(-1, 1, size)
    deal, table, score = play(np.random.default_rng(2), truth, 60_000, players)
    found = ratings(rating_sums(deal, table, np.round(8 * score), size))
    assert found.values == pytest.approx(truth, abs=0.05)


@pytest.mark.parametrize(("deals", "least", "most"), [(50, 0.93, 0.98), (600, 0.94, 0.96)])
def test_ratings_are_covered_when_rotations_are_correlated(deals, least, most):
    rng, truth = np.random.default_rng(3), np.linspace(-0.8, 0.8, 6)
    found = np.array(
        [contrast(ratings(rating_sums(*play(rng, truth, deals, 4, 4), 6))) for _ in range(400)]
    )
    covered = np.mean((found[:, 1] <= truth) & (truth <= found[:, 2]))
    print(f"coverage {covered:.3f}")
    assert least <= covered <= most


def test_the_fit_agrees_with_statsmodels():
    deal, table, score = play(np.random.default_rng(4), np.array([0.5, 0, -0.5]), 3_000, 3)
    first, second = np.triu_indices(3, 1)
    design = (np.eye(3)[table[:, first]] - np.eye(3)[table[:, second]]).reshape(-1, 3)
    expected = Logit((score[:, first] > score[:, second]).ravel(), design[:, :2]).fit(disp=0)
    found = difference(ratings(rating_sums(deal, table, score, 3)), [0, 1], 2)
    assert found.estimate == pytest.approx(expected.params, abs=1e-3)


def test_pairs_lose_little_to_the_full_likelihood():
    rng, truth = np.random.default_rng(5), np.linspace(-1, 1, 30)
    errors = np.zeros(2)
    for _ in range(20):
        deal, table, score = play(rng, truth, 1_000, 5)
        order = np.take_along_axis(table, np.argsort(score, axis=1), axis=1)

        def loss(rating, order=order):
            strength = np.exp(rating)[order]
            left = strength.cumsum(axis=1)
            expected = strength * (1 / left)[:, ::-1].cumsum(axis=1)[:, ::-1]
            return np.log(left / strength).sum(), np.bincount(order.ravel(), expected.ravel() - 1)

        full = minimize(loss, truth, jac=True, method="L-BFGS-B").x
        pairs = ratings(rating_sums(deal, table, score, 30)).values
        errors += np.var(pairs - truth), np.var(full - truth)
    print(f"error against the full likelihood {np.sqrt(errors[0] / errors[1]):.3f}")
    assert np.sqrt(errors[0] / errors[1]) < 1.15


@pytest.mark.parametrize("games", [0, 1, 10_000])
def test_always_winning_never_winning_and_never_playing_stay_finite(games):
    table = np.tile([0, 1, 2], (games, 1))
    found = contrast(ratings(rating_sums(np.arange(games), table, -table, 4)))
    assert np.isfinite(found).all()
    assert (found.high - found.low > 1).all()
    assert found.estimate[0] >= found.estimate[1] >= found.estimate[2]
