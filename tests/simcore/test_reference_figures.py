"""Figures from a separate implementation, over at least 600,000 games with fixed seats."""

import numpy as np
import pytest
from playing import arm_of, play

GAMES, THEIR_GAMES = 50_000, 600_000


def assert_matches(values, published, rounding):
    """Within their rounding and 3.5 standard errors of the difference."""
    error = values.std(axis=0) * np.sqrt(1 / len(values) + 1 / THEIR_GAMES)
    assert (abs(values.mean(axis=0) - published) < rounding / 2 + 3.5 * error).all()


@pytest.mark.parametrize(
    ("strategy", "win_rates", "mean_score", "borrowing"),
    [
        ("random@1", [0.248, 0.249, 0.251, 0.252], 31.9, None),
        ("greedy@1", [0.363, 0.316, 0.321], 62.8, 0.31),
        ("greedy@1", [0.276, 0.235, 0.225, 0.264], 48.1, 0.03),
    ],
)
def test_win_rates_scores_and_seats_that_borrow_palaces(strategy, win_rates, mean_score, borrowing):
    games = play(arm_of([strategy] * len(win_rates)), GAMES, seed=11)
    assert_matches(games["win"] / 60, win_rates, 0.001)
    assert_matches(games["score"].mean(axis=1), mean_score, 0.1)
    if borrowing:
        assert_matches((games["palaces"] > 20).mean(axis=1), borrowing, 0.01)
