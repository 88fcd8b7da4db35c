"""`rebalance`: planted head starts, undone and then checked by `simulate` on another seed."""

import tomllib

import numpy as np
import pytest

import tajsim
from tajsim.analyses.lab.handicaps import (
    Forecast,
    Handicap,
    Search,
    best_nearby,
    shifts,
    win_shares,
)


@pytest.fixture
def no_side_tables(monkeypatch):
    """The tables of experts cost the most, and the search does not need them."""
    monkeypatch.setattr("tajsim.analyses.lab.rebalance.skill_for", lambda lineup: ())


def spread_under(edition, strategy, players):
    run = tajsim.simulate(strategy, players=players, edition=edition, games=60_000, seed=77, jobs=1)
    return np.ptp(run.seats["win_rate"])


def test_a_planted_head_start_is_found_and_undone(tmp_path, no_side_tables):
    planted, out = "rules.starting_points=[0,12,0,0]", tmp_path / "fair.toml"
    run = tajsim.rebalance("random", set=planted, games=60_000, out=out, seed=1, jobs=1)
    assert run.before["low"] > 0.3
    assert len(run.starting_points) == 5
    assert max(run.starting_points) <= 1
    assert spread_under(out, "random", 4) < 0.03


@pytest.mark.slow
def test_five_greedy_are_brought_within_the_target_and_no_other_table_changes(
    tmp_path, no_side_tables
):
    out = tmp_path / "fair.toml"
    run = tajsim.rebalance("greedy", players=5, games=130_000, out=out, seed=1, jobs=1)
    assert spread_under(out, "greedy", 5) < 0.03
    written = tomllib.loads(out.read_text())
    assert written.pop("extends") == "standard@1"
    assert list(written) == ["players"]
    assert list(written["players"]) == ["5"]
    assert written["players"]["5"]["rules"]["starting_points"] == run.starting_points
    searched = {arm.first_deal for arm in run.arms if arm.name.startswith("round")}
    confirmed = {arm.first_deal for arm in run.arms if arm.name in ("baseline", "fix")}
    assert min(abs(one - other) for one in searched for other in confirmed) > run.facts["games"]


def test_noise_alone_earns_no_handicap(no_side_tables):
    run = tajsim.rebalance("random", games=4000, seed=1, jobs=1)
    assert not run.changed
    assert run.starting_points == [0] * 5


def test_a_fix_is_shown_at_three_tables_beside_the_start_player_remedies():
    run = tajsim.rebalance("random", set="rules.starting_points=[500]", games=1500, seed=1, jobs=1)
    spreads = run.remedies.pivot(index="remedy", columns="table", values="spread")
    assert set(spreads) == {"greedy", "expert", "mixed"}
    unfixed = ["baseline", "start_player=trailing", "start_player=leading"]
    assert (spreads.loc[unfixed] == 1).all(axis=None)
    assert (spreads.loc["fix"] < 0.6).all()


def leaders_of(scores):
    """What `reduce_shifts` counts, game by game."""
    leaders = np.zeros((len(shifts(3)), 8))
    for row, shift in zip(leaders, shifts(3), strict=True):
        for game in np.add(scores, shift):
            row[sum(1 << seat for seat in range(3) if game[seat] == max(game))] += 1
    return leaders


NONE = Handicap((0, 0, 0), (0, 0, 0), ())


def test_whole_points_come_before_a_tie_break():
    found = best_nearby(NONE, leaders_of([(11, 10, 10)]), NONE, aim=0.02)
    assert found == (NONE._replace(starting_points=(0, 1, 1)), 0)


def test_a_tie_break_is_used_where_whole_points_are_too_coarse():
    """Seat 3 needs both tied games, but a point would also give it half of the one lost by 1."""
    games = [(20, 0, 0), (0, 20, 0), (5, 0, 5)] * 2 + [(6, 0, 5), (0, 20, 0), (0, 0, 20)]
    found = best_nearby(NONE, leaders_of(games), NONE, aim=0.02)
    assert found == (NONE._replace(tie_break=(3,)), 0)


def test_a_tie_among_unlisted_seats_stands():
    shares = win_shares(3, [3])
    assert list(shares[0b011]) == [0.5, 0.5, 0]
    assert list(shares[0b111]) == [0, 0, 1]


@pytest.mark.slow
def test_an_extra_card_is_given_where_the_forecast_says_that_points_cannot_help(
    monkeypatch, no_side_tables
):
    def only_a_card_helps(search, handicap):
        return Forecast(handicap, 0.0 if handicap.extra_cards == (0, 0, 1, 0) else 0.1)

    monkeypatch.setattr(Search, "_forecast", only_a_card_helps)
    monkeypatch.setattr(Search, "_needs_a_fix", lambda search: True)
    run = tajsim.rebalance("random", games=8000, seed=1, jobs=1)
    assert run.settings == ["players.4.rules.extra_cards=[0,0,1,0,0]"]


def test_an_extra_card_evens_the_seats_where_a_few_points_count_for_little(
    tmp_path, no_side_tables
):
    planted, out = ["rules.extra_cards=[1,1,0]", "rules.palace_points=100"], tmp_path / "fair.toml"
    run = tajsim.rebalance("greedy", players=3, set=planted, games=100_000, out=out, seed=1, jobs=1)
    assert run.before["low"] > 0.03
    assert sum(tomllib.loads(out.read_text())["players"]["3"]["rules"]["extra_cards"]) == 2 + 1
    assert spread_under(out, "greedy", 3) < 0.03


def test_a_bare_key_is_searched_for_the_goal_that_the_user_names():
    """`random` ignores scores, so its mean rises by the same amount with each palace point."""
    mean = tajsim.simulate("random", games=3000, seed=5).win_rates["mean_score"][0]
    lower = tajsim.simulate("random", games=3000, seed=5, set="rules.palace_points=0")
    each = mean - lower.win_rates["mean_score"][0]
    goal = f"mean_score={mean + 2 * each}"
    run = tajsim.rebalance("random", vary="rules.palace_points", goal=goal, games=2000, seed=1)
    assert run.settings == ["players.4.rules.palace_points=3"]
    tried = [f"rules.palace_points={points}" for points in (0, 1, 2, 3)]
    assert list(run.candidates["variant"]) == ["baseline", *tried]


def test_of_the_changes_that_meet_the_goal_the_smallest_is_chosen(no_side_tables):
    """Equal points for all change no game, so these two are exactly as fair as each other."""
    vary = "rules.starting_points=[0,0,0,0],[40,40,40,40],[90,0,0,0]"
    planted = "rules.starting_points=[60,40,40,40]"
    run = tajsim.rebalance("random", set=planted, vary=vary, games=3000, seed=1, jobs=1)
    assert run.starting_points == [40, 40, 40, 40, 0]


def test_the_plans_can_be_the_goal():
    """Whoever sits in seat 1 then wins, and every plan sits there equally often."""
    vary = "rules.starting_points=[1000]"
    uneven = ["rules.pass_cards=0", "rules.connection_points=5"]  # the hoarder has no chance
    run = tajsim.rebalance(
        "expert", vary=vary, goal="plans", set=uneven, players=5, games=4000, seed=1
    )
    assert run.lineup == ["merchant", "builder", "courtier", "hoarder", "brawler"]
    assert run.after["estimate"] == 0 < run.before["low"]


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["--goal", "plans"], "--vary"),
        (["--goal", "plan", "--vary", "rules.pass_cards"], "plans"),
        (["--goal", "tie=0", "--vary", "rules.pass_cards"], "ties"),
        (["--goal", "ties=few", "--vary", "rules.pass_cards"], "must be a number"),
        (["--vary", "rules.pas_cards"], "rules.pass_cards"),
        (["--vary", "rules.gifts"], "list them"),
        (["--vary", "rules.starting_hand=5,40"], "the deck has 96"),
        (["--out", "fair.pdf"], ".toml"),
        (["--edition", "mine.toml", "--out", "./mine.toml"], "would be lost"),
    ],
)
def test_a_search_that_cannot_work_is_refused_before_any_game(command, tmp_path, arguments, cause):
    (tmp_path / "mine.toml").write_text('extends = "standard"\n')
    assert cause in command("rebalance", *arguments, "--games", "1e9", "--run", "run").refusal()
    assert [path.name for path in tmp_path.iterdir()] == ["mine.toml"]
