"""`rebalance`: planted faults, cured and then checked by `simulate` or `whatif` on another seed."""

import json
import shutil
import tomllib
from pathlib import Path
from types import SimpleNamespace

import numpy as np
import pytest
from pypdf import PdfReader
from running import chunks_of, editing_manifest

import tajsim
from tajsim.analyses.lab.handicaps import (
    Fitting,
    Handicap,
    best_nearby,
    share_kept,
    shifts,
    win_shares,
)
from tajsim.reports.blocks import charts, describe
from tajsim.simcore.edition import load_edition
from tajsim.simcore.runs.arm import purpose_of
from tajsim.strategies.definition import Definition

SEEDED = {"seed": 1, "jobs": 1}


@pytest.fixture(autouse=True)
def no_side_tables(monkeypatch, request):
    """The tables of experts cost the most, and few goals need them."""
    if "plans" not in request.node.name:
        monkeypatch.setattr("tajsim.analyses.lab.rebalance.plans_for", lambda lineup: ())
    if "tables" not in request.node.name:
        monkeypatch.setattr("tajsim.analyses.lab.rebalance.built_in", lambda *names: ())


def spread_under(edition, strategy, players):
    run = tajsim.simulate(strategy, players=players, edition=edition, games=60_000, seed=77, jobs=1)
    return np.ptp(run.seats["win_rate"])


def effect_of(edition, metric, planted):
    run = tajsim.whatif("greedy", edition=planted, variant=edition, games=3000, seed=77, jobs=1)
    return run.effects.set_index("metric").loc[metric]


def test_a_planted_head_start_is_undone_by_a_handicap(tmp_path):
    planted, out = "rules.starting_points=[0,12,0,0]", tmp_path / "fair.toml"
    run = tajsim.rebalance("random", set=planted, games=50_000, out=out, **SEEDED)
    assert run.before["low"] > 0.3
    assert len(run.starting_points) == 5
    assert max(run.starting_points) <= 1
    assert spread_under(out, "random", 4) < 0.03


@pytest.mark.slow
def test_five_greedy_get_a_handicap_and_are_offered_a_rule_on_deals_of_their_own(tmp_path):
    out = tmp_path / "fair.toml"
    run = tajsim.rebalance("greedy", players=5, games=200_000, out=out, **SEEDED)
    assert spread_under(out, "greedy", 5) < 0.03
    written = tomllib.loads(out.read_text())
    assert written.pop("extends") == "standard@1"
    assert list(written) == ["players"]
    assert list(written["players"]) == ["5"]
    assert written["players"]["5"]["rules"]["starting_points"] == run.starting_points
    assert "=trailing" in str(run.runners_up[0]["settings"])
    for label, outcome in run._outcomes.items():
        purposes = {purpose_of(arm.first_deal) for arm in outcome.arms}
        assert purposes == {"confirm" if label.startswith("confirmation") else "select"}


@pytest.mark.slow
def test_an_overpowered_card_is_cut_down(tmp_path):
    planted, out = load_edition(None, "specials.points.points=12"), tmp_path / "cards.toml"
    run = tajsim.rebalance("greedy", goal="cards", edition=planted, games=30_000, out=out, **SEEDED)
    assert any(setting.startswith("specials.points.") for setting in run.settings)
    found = effect_of(out, "card_points_win_rate", planted)
    assert found["baseline"] > 0.45
    assert found["value"] < 0.3


@pytest.mark.slow
def test_a_runaway_leader_is_caught_without_undoing_what_is_forbidden(tmp_path):
    snowball = {"on": "visit_ends", "when": "rank = 1", "do": "score 3"}
    planted, out = load_edition().altered({"house_rules": [snowball]}), tmp_path / "close.toml"
    options = {"goal": "catch-up", "forbid": "house_rules.1", "games": 40_000, "out": out}
    run = tajsim.rebalance("greedy", edition=planted, **options, **SEEDED)
    assert (run.verdict, len(run.rules)) == ("met", 1)
    assert load_edition(out).house_rules[0] == planted.house_rules[0]
    found = effect_of(out, "leader_after_4_wins", planted)
    assert found["value"] < 0.6 < found["baseline"]


def test_a_sound_edition_is_left_alone_and_nothing_is_screened():
    """`random` ignores the scores and the seats, and 12 visits are no more than 12."""
    goals = ["seats", "catch-up", "length<=+0%"]
    run = tajsim.rebalance("random", goal=goals, games=40_000, **SEEDED)
    assert (run.changed, run.verdict, run.runners_up) == (False, "met", [])
    assert run.candidates.empty
    assert describe(run)[0].text.startswith("No change is needed")


@pytest.mark.parametrize("seed", [1, 2, 3])
def test_noise_alone_earns_no_change(seed):
    run = tajsim.rebalance("random", games=1500, seed=seed, jobs=1)
    assert not run.changed
    assert run.starting_points == [0] * 5


@pytest.fixture(scope="module")
def combined(tmp_path_factory):
    """Six visits about halve the game. Only dearer palaces can then bring the scores back up."""
    folder = tmp_path_factory.mktemp("combined")
    vary = ["rules.visits=6,11", "rules.palace_points=6", "rules.crown_first"]
    goals = ["length<=-30%", "mean_score>=+0%"]
    files = {"run": folder / "run", "out": folder / "out.toml"}
    return tajsim.rebalance("random", goal=goals, vary=vary, games=2500, **files, **SEEDED)


def test_changes_are_combined_for_several_goals_and_no_more_than_it_takes(combined):
    assert combined.settings == ["players.4.rules.palace_points=6", "players.4.rules.visits=6"]
    assert combined.rules[1].startswith("Play 6 visits instead of 12")
    assert list(combined.goals["met"]) == [True, True]
    length = combined.goals.iloc[0]
    assert length["most"] == pytest.approx(0.7 * length["baseline"])
    assert length["change_low"] < length["value"] / length["baseline"] - 1 < length["change_high"]
    assert not any("crown" in str(each) for each in combined.runners_up)


@pytest.mark.slow
def test_a_run_killed_at_any_stage_resumes_to_the_same_answer(combined, command, tmp_path):
    expected = json.loads(combined.to_json())
    for kept in (0.1, 0.5, 0.95):
        copy = shutil.copytree(combined.folders[0], tmp_path / str(kept))
        chunks = chunks_of(copy)
        for chunk in chunks[int(kept * len(chunks)) :]:
            chunk.unlink()
        with editing_manifest(copy) as manifest:
            manifest["finished"] = False
        assert command("resume", copy, "--json").json == expected


@pytest.mark.slow
def test_goals_that_conflict_are_named_and_plotted_on_page_one(command):
    """With fewer visits there is less to score."""
    goals = ("--goal", "length<=-25%", "--goal", "mean_score>=-20%", "--goal", "ties<=0.9")
    options = ("--vary", "rules.visits=6,8,11", "--games", 4000, "--seed", 1, "--jobs", 1)
    found = command("rebalance", "random", *goals, *options, "--pdf", "a.pdf", "--json").json
    assert (found["verdict"], found["conflict"]) == ("missed", ["length<=-25%", "mean_score>=-20%"])
    page = " ".join(PdfReader("a.pdf").pages[0].extract_text().split())
    assert "The goals conflict" in page
    assert found["rules"][0] in page
    assert "trade-off" in page
    assert "Contents" not in page
    assert Path("a-data/rebalanced.toml").exists()


@pytest.mark.slow
@pytest.mark.parametrize("seed", [1, 2, 3])
def test_a_change_that_only_seems_to_help_by_chance_is_not_added_to_the_cure(seed):
    """With equal hands, `random` makes the seats even whatever the last hand scores."""
    idle = [f"rules.{key}_points=0,2,3" for key in ("end_white", "end_special", "end_colour")]
    options = {"set": "rules.extra_cards=[9]", "vary": ["rules.extra_cards=[0]", *idle]}
    run = tajsim.rebalance("random", **options, games=6000, seed=seed, jobs=1)
    assert run.settings == ["players.4.rules.extra_cards=[0,0,0,0,0]"]


def test_a_goal_out_of_reach_is_named_alone():
    goals = ["length<=-90%", "ties<=0.9"]
    run = tajsim.rebalance("random", goal=goals, vary="rules.visits=6,9", games=1000, **SEEDED)
    assert (run.conflict, run.settings) == (["length<=-90%"], ["players.4.rules.visits=6"])
    assert [chart.name for chart in charts(run)] == ["trade-off"]


def test_a_fix_is_shown_at_three_tables_beside_the_start_player_remedies():
    run = tajsim.rebalance("random", set="rules.starting_points=[500]", games=9000, **SEEDED)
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


def test_a_tie_break_is_used_where_whole_points_are_too_coarse_unless_it_is_forbidden():
    """Seat 3 needs both tied games, but a point would also give it half of the one lost by 1."""
    games = [(20, 0, 0), (0, 20, 0), (5, 0, 5)] * 2 + [(6, 0, 5), (0, 20, 0), (0, 0, 20)]
    found = best_nearby(NONE, leaders_of(games), NONE, aim=0.02)
    assert found == (NONE._replace(tie_break=(3,)), 0)
    found = best_nearby(NONE, leaders_of(games), NONE, aim=0.02, keys=["starting_points"])
    assert found.handicap.tie_break == ()


def head_start_that_works_in(quarters):
    """Seat 1 wins by a point. Given that point, the others tie in only some games."""
    games = [(11, 11, 11)] * quarters + [(12, 11, 11)] * (4 - quarters)
    helped = NONE._replace(starting_points=(0, 1, 1))
    return {NONE: 40_000 * leaders_of([(11, 10, 10)]), helped: 1000 * leaders_of(games)}


@pytest.mark.parametrize("quarters", [1, 2, 4])
def test_the_share_of_a_head_start_that_is_kept_is_measured(quarters):
    kept = share_kept(head_start_that_works_in(quarters))
    assert kept.share == pytest.approx(quarters / 4, abs=0.001)


def test_a_head_start_that_play_wears_down_is_not_forecast_to_even_the_seats():
    """A step moves a quarter of the wins at most, so seat 1 keeps over half of them."""
    fitting = Fitting(SimpleNamespace(edition=load_edition(), players=3), Handicap._fields)
    played = head_start_that_works_in(1).items()
    unused = {"moments": np.zeros(1), "scores": np.zeros(3)}
    fitting.learn({handicap: {"leaders": leaders, **unused} for handicap, leaders in played})
    assert fitting.best.spread > 0.25


def test_a_tie_among_unlisted_seats_stands():
    shares = win_shares(3, [3])
    assert list(shares[0b011]) == [0.5, 0.5, 0]
    assert list(shares[0b111]) == [0, 0, 1]


@pytest.mark.parametrize(
    ("rules", "words"),
    [
        ({"starting_points": (0, 1, 0)}, "Give seat 2 a head start of 1 point."),
        ({"starting_points": (2, 0, 2)}, "Give seats 1 and 3 a head start of 2 points each."),
        (
            {"starting_points": (0, 1, 3)},
            "Give seats 2 and 3 a head start of 1 and 3 points respectively.",
        ),
        (
            {"extra_cards": (0, 0, 1), "tie_break": (3, 1)},
            "Deal seat 3 one extra card, and break ties in favour of seat 3, then seat 1.",
        ),
    ],
)
def test_a_handicap_is_told_as_a_rule(rules, words):
    assert NONE._replace(**rules).sentences(NONE) == [words]


@pytest.mark.slow
def test_a_seat_that_is_a_card_short_gets_it_back_if_only_cards_may_change():
    options = {"set": "rules.extra_cards=[1,1,0]", "vary": "extra_cards", "games": 60_000}
    run = tajsim.rebalance("greedy", players=3, **options, **SEEDED)
    assert run.settings == ["players.3.rules.extra_cards=[1,1,1,0,0]"]


def test_a_bare_key_is_searched_for_an_exact_target():
    """`random` ignores scores, so its mean rises by the same amount with each palace point."""
    mean = tajsim.simulate("random", games=3000, seed=5).win_rates["mean_score"][0]
    lower = tajsim.simulate("random", games=3000, seed=5, set="rules.palace_points=0")
    each = mean - lower.win_rates["mean_score"][0]
    goal = f"mean_score={mean + 2 * each}"
    run = tajsim.rebalance("random", vary="rules.palace_points", goal=goal, games=2000, seed=1)
    assert run.settings == ["players.4.rules.palace_points=3"]
    tried = [f"rules.palace_points={points}" for points in (0, 2, 3)]
    assert sorted(run.candidates["variant"]) == ["baseline", *tried]
    assert run.candidates.query("chosen")["variant"].item() == "rules.palace_points=3"


def test_of_the_changes_that_meet_the_goal_the_smallest_is_chosen():
    """Equal points for all change no game, so these two are exactly as fair as each other."""
    vary = "rules.starting_points=[0,0,0,0],[40,40,40,40],[90,0,0,0]"
    planted = "rules.starting_points=[60,40,40,40]"
    run = tajsim.rebalance("random", set=planted, vary=vary, games=3000, **SEEDED)
    assert run.starting_points == [40, 40, 40, 40, 0]


@pytest.mark.slow
def test_the_plans_can_be_the_goal():
    """Whoever sits in seat 1 then wins, and every plan sits there equally often."""
    vary = "rules.starting_points=[1000]"
    uneven = ["rules.pass_cards=0", "rules.connection_points=5"]  # the hoarder has no chance
    run = tajsim.rebalance(
        "expert", vary=vary, goal="plans", set=uneven, players=5, games=8000, seed=1
    )
    assert run.after["estimate"] == 0 < run.before["low"]


@pytest.mark.slow
def test_masters_screen_without_playouts_and_confirm_at_full_strength():
    goals, vary = ["length<=-40%", "luck<=+90%"], "rules.visits=3,4,11"
    run = tajsim.rebalance("master@1", players=3, goal=goals, vary=vary, games=1500, **SEEDED)
    assert run.settings == ["players.3.rules.visits=4"]
    assert run.skill == ["master@1", "hasty master@1"]
    assert run.goals["baseline"][1] > 1 / 3 + 0.1
    efforts = {
        label.split("/")[label.startswith("search")]: Definition.of(each.arms[0].lineup[0]).weights
        for label, each in run._outcomes.items()
    }
    assert efforts == {"look": {}, "screening": {"effort": 0}, "semifinal": {}, "confirmation": {}}


@pytest.mark.parametrize("players", [3, 5])
def test_the_default_is_under_15_minutes_of_two_cores_practice_included(monkeypatch, players):
    monkeypatch.setattr("tajsim.analyses.request.Request.conduct", lambda request, design: design)
    design = tajsim.rebalance(players=players, goal=["seats", "length", "luck<=+5%"])
    assert 0.7 < (design.work() + design.practice_work()) / (2 * 15 * 60e6) < 0.9


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["--goal", "ties=few"], "must be a number"),
        (["--vary", "rules.pas_cards"], "rules.pass_cards"),
        (["--vary", "rules.gifts"], "list them"),
        (["--vary", "rules.starting_hand=5,40"], "the deck has 96"),
        (["--forbid", "handicap"], "'handicaps'"),
        (["--goal", "cards", "--vary", "handicaps"], "leave no change"),
        (["--catalogue", "mine.toml"], "extends"),
        (["--out", "fair.pdf"], ".toml"),
        (["--pdf", "fair.toml"], ".pdf"),
        (["--edition", "mine.toml", "--out", "./mine.toml"], "would be lost"),
    ],
)
def test_a_search_that_cannot_work_is_refused_before_any_game(command, tmp_path, arguments, cause):
    (tmp_path / "mine.toml").write_text('extends = "standard"\n')
    assert cause in command("rebalance", *arguments, "--games", "1e9", "--run", "run").refusal()
    assert [path.name for path in tmp_path.iterdir()] == ["mine.toml"]


def test_an_unknown_goal_lists_the_plain_words_with_their_values(command, tmp_path):
    """Seat 1 always leads and wins."""
    planted = ("--set", "rules.starting_points=[900]", "--run", "run")
    said = command("rebalance", "random", "--goal", "lenght", *planted).refusal()
    assert "did you mean 'length'" in said
    lines = {line.split()[0]: line for line in said.splitlines()}
    assert {"seats", "cards", "length", "luck", "catch-up"} <= set(lines)
    assert "now 100.0%" in lines["seats"]
    assert "now 100.0%" in lines["catch-up"]
    assert list(tmp_path.iterdir()) == []
