import numpy as np
import pytest

from tajsim.analyses.stats.shares import block_sums, variance_shares

pytestmark = pytest.mark.filterwarnings("error")

PATTERN = np.array([1, -1, 1, -1])
EFFECTS = np.array([0.1, 0.05, 0.0])


def arm(rng, rates, held, blocks, replays):
    """Each stream is a coin that moves every seat's chance by ± its effect."""
    coins = 2 * rng.integers(0, 2, (blocks, replays, 3)) - 1
    coins[:, :, held] = coins[:, :1, held]
    luck = (coins @ EFFECTS)[..., None] * PATTERN.cumsum()[:3]
    winner = (rng.random((blocks, replays, 1)) > np.cumsum(rates)[:3] + luck).sum(axis=2)
    return block_sums(60 * np.eye(4)[winner])


def true_shares(rates):
    parts = np.append(np.var(rates), EFFECTS**2) / (0.25 * 0.75)
    return np.append(parts, 1 - parts.sum())


@pytest.mark.parametrize("replays", [2, 8])
def test_known_shares_are_recovered_whatever_the_replays(replays):
    rng, rates = np.random.default_rng(1), [0.35, 0.25, 0.22, 0.18]
    found = variance_shares([arm(rng, rates, k, 200_000 // replays, replays) for k in range(3)])
    assert found.estimate == pytest.approx(true_shares(rates), abs=0.007)
    assert found.estimate.sum() == pytest.approx(1)


@pytest.mark.slow
@pytest.mark.parametrize("rates", [[0.25] * 4, [0.35, 0.25, 0.22, 0.18]])
def test_shares_are_covered(rates):
    rng, truth = np.random.default_rng(2), true_shares(rates)
    found = np.array(
        [variance_shares([arm(rng, rates, k, 200, 4) for k in range(3)]) for _ in range(600)]
    )
    covered = ((found[:, 1] <= truth) & (truth <= found[:, 2])).mean(axis=0)
    print("coverage", covered.round(3))
    assert (covered >= 0.93).all()
    # Within a standard error (about 0.015) of 0, the floor on the upper limit adds coverage.
    assert (covered[truth > 0.015] <= 0.97).all()
    assert found[:, 0].mean(axis=0) == pytest.approx(truth, abs=0.004)


def test_a_stream_that_decides_everything_has_the_whole_share():
    winner = np.random.default_rng(3).integers(0, 4, (2_000, 1)).repeat(3, axis=1)
    found = variance_shares([block_sums(np.eye(4)[winner])])
    assert found.estimate == pytest.approx([0, 1, 0], abs=0.003)
    assert (found.high > found.low).all()


@pytest.mark.parametrize("y", [np.zeros((0, 2, 3)), np.eye(3)[None], np.ones((9, 2, 3))])
def test_too_little_data_tells_nothing(y):
    found = variance_shares([block_sums(y)])
    assert (found.low.tolist(), found.high.tolist()) == ([0] * 3, [1] * 3)
