"""The plans' curves and their verdicts, on win rates that are written down, not played."""

from collections import Counter

import numpy as np
import pytest

from tajsim.analyses.lab.curves import CURVES, curve_arm, curve_lineup, verdict_rows
from tajsim.analyses.lab.effects import levels
from tajsim.analyses.lab.judging import Finding
from tajsim.analyses.lab.seating import PLANS, built_in
from tajsim.analyses.stats.intervals import ratio_sums
from tajsim.simcore.edition import load_edition
from tajsim.simcore.runs.trial import Outcome

LINEUP = curve_lineup(*built_in("expert"), PLANS)
ARM = curve_arm(LINEUP, 4, name="curves", edition=load_edition())
GAMES = np.bincount(np.min(ARM.tables, axis=1)).reshape(5, 5) / len(ARM.tables)
FOLLOWED = (0.08, 1 / 6, 0.28, 0.4, 0.5)
FLAT, STEEP = (0.25, 0.23, 0.16, 0.08, 0.01), (0.21, 0.13, 0.03, 0.005, 0.005)
OFF_THE_LIMIT = (0.23, 0.2, 0.1, 0.02, 0.01)
LATE_PEAK = (0.26, 0.28, 0.32, 0.38, 0.2)


def played(curves, games, draws=None):
    """With exactly those rates, unless there are `draws`."""
    counts = np.rint(games * GAMES).astype(int)
    wins = draws.binomial(counts, curves) if draws else counts * np.array(curves)
    totals = 60 * np.append(np.stack([wins, counts], axis=-1), [0, 0])
    return Outcome((ARM,), (), games, {"plans": np.array([[[games, *totals, *totals]]])})


def verdicts(curves, games, followed=FOLLOWED):
    departed = np.tile(followed, (20, 5)) * 6000 + [[1], [-1]] * 10
    following = Outcome((ARM,), (), 20, {"followed": ratio_sums(departed, 6000)})
    return [row["verdict"] for row in verdict_rows(PLANS, played(curves, games), following)]


def finding(curves, games, draws=None):
    rates = CURVES.rates([played(curves, games, draws)])
    return Finding(CURVES, 4, np.repeat(PLANS, 5).tolist(), rates, games)


def test_one_tilted_player_takes_every_seat_equally_often():
    assert {table.count(len(LINEUP) - 1) for table in ARM.tables} == {3}
    seats = [Counter(table[seat] for table in ARM.tables) for seat in range(4)]
    assert all(each == seats[0] and len(each) == len(LINEUP) for each in seats)


def test_each_plan_is_called_from_its_own_curve():
    curves = [FLAT, LATE_PEAK, STEEP, OFF_THE_LIMIT, FLAT]
    assert verdicts(curves, 100_000) == ["viable", "dominant", "trap", "undecided", "viable"]
    assert set(verdicts(curves, 200)) == {"undecided"}
    found = finding(curves, 100_000)
    assert (found.verdict, found.subject[0], len(found.subject)) == ("present", "builder", 5)


def test_a_verdict_goes_by_how_far_a_plan_is_followed_and_not_by_its_tilt():
    assert set(verdicts([FLAT] * 5, 100_000, (0.04, 0.08, 1 / 6, 0.3, 0.4))) == {"trap"}
    assert set(verdicts([[0.25] * 5] * 5, 100_000, [0.01] * 5)) == {"undecided"}


def test_picking_the_best_point_seldom_crowns_a_plan_that_is_only_at_the_limit():
    draws = np.random.default_rng(1)
    said = Counter(finding([[0.3] * 5] * 5, 5000, draws).verdict for _ in range(200))
    # One in forty would be 5, with a standard deviation of 2.2. Plain intervals would give 60.
    assert said["present"] <= 11


@pytest.mark.parametrize("peak", [(0.28, 0.3, 0.25, 0.12, 0.03), (0.27, 0.29, 0.3, 0.08, 0.0)])
def test_smoothing_seldom_hides_a_peak_at_the_limit(peak):
    draws = np.random.default_rng(1)
    said = Counter(finding([peak, *[STEEP] * 4], 5000, draws).verdict for _ in range(200))
    assert said["within"] <= 11


@pytest.mark.parametrize("games", [2000, 50_000])
def test_the_intervals_hold_the_true_curve(games):
    draws, curves = (
        np.random.default_rng(1),
        np.array([FLAT, STEEP, OFF_THE_LIMIT, LATE_PEAK, FLAT]),
    )
    found = (levels(finding(curves, games, draws).rates, True) for _ in range(100))
    held = np.mean([(each.low <= curves.ravel()) & (curves.ravel() <= each.high) for each in found])
    assert 0.93 < held < 0.99


def test_the_interval_at_one_turn_in_six_holds_the_true_rate():
    draws, held = np.random.default_rng(1), []
    for _ in range(100):
        departed = draws.binomial(130, np.tile(FOLLOWED, (20, 5)))
        following = Outcome((ARM,), (), 20, {"followed": ratio_sums(departed, 130)})
        rows = verdict_rows(PLANS, played([OFF_THE_LIMIT] * 5, 100_000, draws), following)
        held += [row["low"] <= OFF_THE_LIMIT[1] <= row["high"] for row in rows]
    assert np.mean(held) > 0.93
