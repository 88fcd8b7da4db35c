"""Prices, where the rules settle them. Points change none of `greedy`'s moves."""

import numpy as np
import pandas as pd
import pytest

import tajsim
from tajsim.analyses.lab.seating import built_in
from tajsim.analyses.lab.worth.prices import price_sums, prices_table
from tajsim.simcore.edition import load_edition
from tajsim.simcore.runs.arm import Arm
from tajsim.simcore.runs.sums import merge

# Nobody may play a white card, so each one is kept, and scores 40 at the end.
KEPT_WHITES = {
    "rules.end_white_points": 40,
    "rules.bans": [{"seat": seat, "ban": "white"} for seat in (1, 2, 3)],
}


def arm_of(settings=()):
    return Arm.seated(built_in("greedy") * 3, name="all", edition=load_edition(None, settings))


def prices(settings, games, seed=1):
    arm = arm_of(settings)
    return prices_table(arm.box, price_sums(arm, seed, range(games), None))


def holds(rows, value):
    """Within an interval twice as wide, which chance would hardly ever leave."""
    return len(rows) and ((rows["points"] - value).abs() < rows["high"] - rows["low"]).all()


def test_a_point_adds_a_point_and_a_road_that_scores_nothing_costs_nothing():
    found = prices({"rules.connection_points": 0}, 20_000)
    point = found.query("thing == 'one point'")
    assert list(zip(point["stage"], point["visit"], strict=True)) == [
        ("early", 3),
        ("midway", 7),
        ("late", 11),
    ]
    assert point["lead"].tolist() == pytest.approx([1, 1, 1], abs=0.15)
    assert holds(found.query("kind == 'palace'"), 0)


def test_a_palace_is_worth_more_for_each_road_ahead():
    found = prices({"rules.connection_points": 10}, 20_000).query("kind == 'palace'")
    none, one, two = found.groupby("thing", sort=False)["points"].mean()
    assert none < one < two


def test_a_card_that_must_be_kept_costs_what_it_scores_at_the_end():
    """Nothing is drafted, so the card would hardly have reached anyone else."""
    found = prices(KEPT_WHITES | {"rules.cards_drafted": 0, "rules.display_shortfall": 0}, 5_000)
    assert holds(found[found["thing"].str.startswith("white")], 40)


def test_the_intervals_hold_the_truth_as_often_as_they_say():
    found = pd.concat(prices({"rules.connection_points": 0}, 1_000, seed) for seed in range(25))
    palaces = found.query("kind == 'palace'")
    assert 0.88 <= ((palaces["low"] < 0) & (palaces["high"] > 0)).mean() < 1


def test_a_price_is_in_points_on_the_track_however_little_of_them_lasts():
    """Take back half of every gift of points, and each thing costs twice as many."""
    arm = arm_of()
    sums = price_sums(arm, 1, range(5_000), None)
    usual, point = prices_table(arm.box, sums), sums["given"].shape[1] - 1
    sums["moments"][:, point] *= 2
    sums["moments"][:, :, point] *= 2
    dearer = prices_table(arm.box, sums).query("kind != 'points'")
    assert dearer["points"].tolist() == pytest.approx(list(2 * usual["points"][dearer.index]))


def test_prices_do_not_depend_on_how_the_games_are_split():
    whole, *parts = (price_sums(arm_of(), 1, range(*n), None) for n in ((90,), (25,), (25, 90)))
    assert all(np.array_equal(whole[name], each) for name, each in merge(*parts).items())


def test_a_game_of_one_visit_has_one_stage_and_no_palace_to_give():
    found = prices({"rules.visits": 1}, 1_000)
    assert set(found["stage"]) == {"midway"}
    assert "palace" not in set(found["kind"])


def test_worth_has_the_same_prices():
    run = tajsim.worth("greedy", players=3, games=4_000, seed=1, jobs=1)
    assert run.prices["points"].tolist() == pytest.approx(prices((), 1_000)["points"].tolist())
