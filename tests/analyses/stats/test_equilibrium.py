from itertools import combinations_with_replacement

import numpy as np
import pytest

from tajsim.analyses.stats.equilibrium import equilibria, equilibrium, reply_gains
from tajsim.analyses.stats.moments import moment_sums
from tajsim.analyses.stats.payoffs import fit_payoffs, table_sums
from tajsim.analyses.stats.solver import solve

pytestmark = pytest.mark.filterwarnings("error")

# CYCLE @ MIX = 0, so every strategy wins an even share against MIX.
CYCLE = np.array([[0, 2, -3], [-2, 0, 5], [3, -5, 0]]) / 6
MIX = np.array([0.5, 0.3, 0.2])


def every_table(size, players):
    return np.array(list(combinations_with_replacement(range(size), players)))


def pairwise(edges, tables):
    """Win rates in which each rival adds the antisymmetric `edges[own, rival]`."""
    players = tables.shape[1]
    return (1 + edges[tables[:, :, None], tables[:, None, :]].sum(axis=2) / (players - 1)) / players


def play(rng, tables, rates, games):
    """A deal is one game, which is played twice: the copy must add no precision."""
    outcomes = np.array([moment_sums([120 * row]) for row in np.eye(tables.shape[1])])
    sums = np.tensordot(rng.multinomial(games, rates), outcomes, 1)
    return fit_payoffs(tables, sums, tables.max() + 1, scale=60)


def test_table_sums_are_each_tables_moments():
    wins = np.random.default_rng(1).integers(0, 60, (9, 3))
    sums = table_sums([2, 0, 2] * 3, wins, 3)
    assert (sums[0] == moment_sums(wins[1::3])).all()
    assert sums[:, 0, 0].tolist() == [3, 0, 6]


def test_repeated_rows_merge_whatever_the_order_of_seats():
    sums = 1e7 * table_sums([0, 1], [[6, 1, 1], [2, 2, 4]], 2)
    payoffs = fit_payoffs([[0, 1, 1], [1, 1, 0]], sums, 2)
    assert payoffs.rates([0, 1], [[1, 1]])[:, 0] == pytest.approx([10 / 16, 1 / 3])
    assert payoffs.rates([1], [[1, 0]])[0] == pytest.approx([3 / 16])


@pytest.mark.parametrize("players", [3, 4, 5])
def test_a_planted_cycle_is_recovered(players):
    tables = every_table(3, players)
    payoffs = play(np.random.default_rng(2), tables, pairwise(CYCLE, tables), 100_000)
    found = equilibrium(payoffs, resamples=30)
    assert found.share.estimate == pytest.approx(MIX, abs=0.01)
    assert (found.others, found.stability, found.measured) == ([], 1, 1)
    assert 0 < found.gain.high < 0.005
    assert reply_gains(payoffs, [1, 0, 0]) == pytest.approx(CYCLE[:, 0] / players, abs=0.005)


def test_resampling_matches_the_real_error():
    rng, tables = np.random.default_rng(3), every_table(3, 4)
    fits = [play(rng, tables, pairwise(CYCLE, tables), 500) for _ in range(300)]
    real = np.std([reply_gains(fit, MIX) for fit in fits], axis=0)
    resampled = np.std([reply_gains(fits[0].resampled(rng), MIX) for _ in fits], axis=0)
    assert resampled == pytest.approx(real, rel=0.15)


def test_a_cycle_is_found_in_a_large_field_with_most_tables_missing():
    rng, edges = np.random.default_rng(4), np.zeros((12, 12))
    edges[:3, :3], edges[:3, 3:], edges[3:, :3] = CYCLE, 0.3, -0.3
    tables = rng.integers(0, 12, (600, 4))
    found = equilibrium(play(rng, tables, pairwise(edges, tables), 2_000), resamples=20)
    print(f"error {np.abs(found.share.estimate[:3] - MIX).max():.3f}")
    assert found.share.estimate == pytest.approx(np.pad(MIX, (0, 9)), abs=0.06)
    assert found.support.tolist() == [1] * 3 + [0] * 9
    assert found.measured < 1


def test_several_equilibria_are_all_found():
    # A lone strategy does badly, so each pure table is an equilibrium, and so is the even mix.
    tables = every_table(2, 3)
    rates = [[1 / 3] * 3, [0.45, 0.45, 0.1], [0.1, 0.45, 0.45], [1 / 3] * 3]
    found = equilibria(play(np.random.default_rng(5), tables, rates, 100_000))
    assert sorted(mix[0] for mix in found) == pytest.approx([0, 0.5, 1], abs=0.01)


def test_a_dominant_strategy_takes_the_whole_field():
    tables = every_table(2, 4)[1:-1]
    rates = (tables == 0) / (tables == 0).sum(axis=1, keepdims=True)
    found = equilibrium(play(np.random.default_rng(6), tables, rates, 1_000), resamples=20)
    assert found.share.estimate.tolist() == [1, 0]
    assert (found.others, found.stability, found.best_reply) == ([], 1, 0)


def test_noise_alone_gives_an_unstable_mix():
    rng, tables = np.random.default_rng(7), every_table(4, 3)
    fits = [play(rng, tables, np.full(tables.shape, 1 / 3), 1) for _ in range(5)]
    found = [equilibrium(fit, resamples=20) for fit in fits]
    assert np.mean([each.stability for each in found]) < 0.6
    assert min(each.gain.high for each in found) > 0.05


def test_any_game_has_an_equilibrium_that_the_solver_finds():
    rng = np.random.default_rng(8)
    for _ in range(20):
        rates = rng.random((8, 36))
        mix = solve(rates, 2, np.full(8, 1 / 8), rng)
        # Rows of two rivals run (0, 0), (0, 1), ..., and an unlike pair comes in two orders.
        payoffs = rates @ (np.outer(mix, mix) * (2 - np.eye(8)))[np.triu_indices(8)]
        assert payoffs.max() == pytest.approx(mix @ payoffs, abs=1e-6)
        assert mix.min() >= 0
        assert mix.sum() == pytest.approx(1)
