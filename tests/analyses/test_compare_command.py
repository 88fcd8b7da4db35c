import json
import math

import pandas as pd
import pytest
from running import assert_same_rows, chunks_of, editing_manifest
from scipy import stats

import tajsim
from tajsim.analyses.comparison import Comparison
from tajsim.simcore.edition import load_edition
from tajsim.strategies.loading import resolve

QUICK = {"against": "random", "seed": 1, "jobs": 1}
EQUALS = {"own_stream": True, **QUICK}


@pytest.fixture(scope="module")
def stored(tmp_path_factory):
    folder = tmp_path_factory.mktemp("compare") / "run"
    rivals = ["greedy", "random"]
    return tajsim.compare("greedy", "random", games=799, against=rivals, seed=2**62 + 1, run=folder)


def test_differences_are_scipys_paired_ones_over_deals(stored):
    tested = stored.games[stored.games["tested"]]
    assert stored.facts["games"] == 800 == len(tested) / 2
    found = stored.differences.set_index("measure")
    for measure, column in (("win_rate", "win"), ("score", "score"), ("goods", "points_goods")):
        deals = tested.pivot_table(column, "deal", "arm").astype(float)
        expected = stats.ttest_rel(deals[1], deals[2]).confidence_interval()
        assert found.loc[measure, ["low", "high"]].tolist() == pytest.approx(list(expected))
        assert found.loc[measure, ["first", "second"]].tolist() == pytest.approx(list(deals.mean()))
    assert stored.difference == found.loc["win_rate", ["estimate", "low", "high"]].to_dict()
    wins = tested.pivot_table("win", "deal", "arm").astype(float)
    assert stored.pairing_factor == pytest.approx(wins.var().sum() / (wins[1] - wins[2]).var())


def test_both_take_each_seat_of_each_deal_among_the_same_rivals(stored):
    games = stored.games
    first, second = (games[games["arm"] == arm].reset_index(drop=True) for arm in (1, 2))
    assert first[["deal", "seat", "tested"]].equals(second[["deal", "seat", "tested"]])
    assert (first[first["tested"]].groupby(["deal", "seat"]).size() == 1).sum() == 800
    rivals = [arm.loc[~arm["tested"], "strategy"].astype(str) for arm in (first, second)]
    assert rivals[0].equals(rivals[1])
    assert rivals[0].value_counts().to_dict() == {"greedy": 1200, "random": 1200}


def test_the_most_different_games_are_those_and_replay(stored):
    games = stored.games.astype({"score": int})
    own, best = (games[games["tested"] == flag].groupby(["arm", "game"]) for flag in (True, False))
    leads = (own["score"].max() - best["score"].max()).unstack("arm")
    extremes = stored.extremes
    gaps = (extremes["first_lead"] - extremes["second_lead"]).abs()
    assert gaps.tolist() == (leads[1] - leads[2]).abs().nlargest(5).tolist()
    top = next(extremes.itertuples())
    assert top.seed == 2**62 + 1
    for arm, score in (("A", top.first_score), (2, top.second_score)):
        (record,) = tajsim.replay(stored.folders[0], top.game, arm=arm)
        assert record["scores"][top.seat - 1] == score


def test_analysing_gives_the_same_document(stored):
    assert tajsim.analyse(stored.folders[0]).to_json() == stored.to_json()


@pytest.mark.parametrize("size", [{"games": 1}, {"games": 200}, {}])
def test_a_strategy_equals_itself_exactly(size):
    run = tajsim.compare("random", "random", **size, **QUICK)
    assert (run.verdict, run.difference) == ("equal", {"estimate": 0, "low": 0, "high": 0})
    assert run.facts["games"] <= 2000
    assert run.win_rates[["win_rate", "low", "high"]].to_numpy().tolist() == [[0.25] * 3] * 2


@pytest.mark.parametrize("size", ["games", "cap"])
def test_one_deal_of_two_streams_decides_nothing(size):
    run = tajsim.compare("random", "random", **{size: 1}, **EQUALS)
    assert run.verdict == "undecided"
    assert -1 <= run.difference["low"] < -0.5 < 0.5 < run.difference["high"] <= 1


@pytest.mark.parametrize("players", [3, 5])
def test_a_wide_gap_is_settled_at_the_first_look(players):
    run = tajsim.compare("random", "greedy", players=players, **QUICK)
    assert run.verdict == "second"
    assert 1990 < run.facts["games"] <= 2000


def test_stopping_allows_for_the_looks_and_ignores_the_jobs():
    one, two = (
        tajsim.compare("random", "random", margin=0.03, **EQUALS | {"jobs": n}) for n in (1, 2)
    )
    assert one.to_json() == two.to_json()
    assert one.verdict == "equal"
    assert one.facts["games"] > 2000
    fixed = tajsim.compare("random", "random", games=one.facts["games"], **EQUALS)
    assert list(one.differences["estimate"]) == pytest.approx(list(fixed.differences["estimate"]))
    assert (one.differences["low"] < fixed.differences["low"]).sum() == 8  # all but `start`


def test_a_self_stopping_run_resumes_to_the_same_end(tmp_path):
    whole, broken = tmp_path / "whole", tmp_path / "broken"
    for folder in (whole, broken):
        run = tajsim.compare("random", "random", margin=0, cap=4500, run=folder, **EQUALS)
    assert (run.verdict, run.facts["games"]) == ("undecided", 4500)
    for chunk in (chunks_of(broken)[0], chunks_of(broken)[-1]):
        chunk.unlink()
    with editing_manifest(broken) as manifest:
        manifest["finished"], manifest["trials"][0]["deals"] = False, 750
    assert tajsim.analyse(broken).partial
    assert tajsim.resume(broken).to_json() == run.to_json()
    assert_same_rows(broken, whole)
    with pytest.raises(tajsim.InputError, match="cannot be extended"):
        tajsim.resume(whole, games=9000)


def test_runs_that_stopped_themselves_pool_in_any_order_with_a_wider_interval(command):
    def played(seed, **size):
        return tajsim.compare("greedy", "random", run=str(seed), **size, **QUICK | {"seed": seed})

    runs = [played(1, games=400), played(2), played(3, cap=3000, margin=0.002)]
    pooled, turned = tajsim.analyse("1", "2", "3"), tajsim.analyse("3", "2", "1")
    assert (pooled.facts["games"], pooled.margin, pooled.verdict) == (4400, 0.002, "first")
    assert pooled.differences.equals(turned.differences)
    tested = pd.concat([run.games.assign(seed=run.seed) for run in runs]).query("tested")
    deals = tested.pivot_table("score", ["seed", "deal"], "arm").astype(float)
    gaps, score = deals[1] - deals[2], pooled.differences.set_index("measure").loc["score"]
    # Robbins's boundary at 1,100 deals, for a typical 1,000.
    critical = math.sqrt((1 + 1 / 1.1) * math.log(2.1 / 0.05**2))
    assert score["high"] == pytest.approx(gaps.mean() + critical * gaps.sem(), abs=0.01)
    assert "allow for runs that stopped themselves" in " ".join(
        command("analyse", "1", "2").out.split()
    )


@pytest.mark.parametrize(
    ("second", "changes", "cause"),
    [
        ("random", {}, "overlaps"),
        ("random", {"games": None}, "overlaps"),
        ("greedy", {"seed": 2}, "different strategies"),
        ("random", {"seed": 2, "against": "greedy"}, "different strategies"),
        ("random", {"seed": 2, "players": 3}, "numbers of players"),
        ("random", {"seed": 2, "own_stream": True}, "streams"),
        ("random", {"seed": 2, "set": ["rules.starting_hand=7"]}, "different editions"),
    ],
)
def test_runs_that_overlap_or_differ_are_not_pooled(command, second, changes, cause):
    tajsim.compare("greedy", "random", games=8, run="a", **QUICK)
    tajsim.compare("greedy", second, run="b", **{"games": 16} | QUICK | changes)
    assert cause in command("analyse", "a", "b").refusal()


def test_fixed_sizes_extend_and_pool(tmp_path):
    def played(games, seed, name):
        options = QUICK | {"seed": seed, "run": tmp_path / name}
        return tajsim.compare("greedy", "random", games=games, **options)

    first, second = played(40, 1, "first"), played(80, 2, "second")
    pooled = tajsim.analyse(*first.folders, *second.folders)
    gaps = [run.difference["estimate"] for run in (first, second)]
    assert pooled.facts["games"] == 120
    assert pooled.difference["estimate"] == pytest.approx((gaps[0] + 2 * gaps[1]) / 3)
    both = pd.concat([first.extremes, second.extremes])
    assert len(pooled.extremes.merge(both)) == 5
    assert tajsim.resume(first.folders[0], games=80).to_json() == played(80, 1, "long").to_json()


def test_a_slow_strategy_gets_a_lower_cap_and_an_earlier_look():
    (fast,) = resolve(["greedy"])
    slow = fast.model_copy(update={"cost": 500_000})
    table = {"against": [fast], "edition": load_edition(None), "players": 4}
    quick, patient = (Comparison.of(first, fast, **table) for first in (fast, slow))
    assert (4 * quick.looks[0], 4 * quick.looks[-1]) == (2000, 1_000_000)
    assert (4 * patient.looks[0], 4 * patient.looks[-1]) == (200, 7000)


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["--margin", "-0.1"], "margin"),
        (["--margin", "nan"], "margin"),
        (["--margin", "5"], "fraction"),
        (["--games", "8", "--cap", "8"], "cap"),
        (["--against", "gredy"], "greedy"),
        (["--players", "6"], "players"),
    ],
)
def test_bad_options_are_refused_before_a_run_is_made(command, tmp_path, arguments, cause):
    assert cause in command("compare", "greedy", "random", "--run", "r", *arguments).refusal()
    assert not (tmp_path / "r").exists()


def test_the_command_answers_in_one_sentence_or_in_json(command):
    arguments = ("compare", "random", "greedy", "--against", "random", "--games", 200, "--seed", 1)
    assert command(*arguments).out.startswith("greedy is better than random, by ")
    document = json.loads(command(*arguments, "--json").out)
    assert (document["games"], document["verdict"]) == (200, "second")
    assert list(document["difference"]) == ["estimate", "low", "high"]


def test_one_deal_shows_no_difference_in_any_measure():
    found = tajsim.compare("greedy", "random", games=1, **QUICK).differences
    found = found[found["measure"] != "start"]
    assert (found["estimate"].abs() > 1).any()
    assert (found["low"] < 0).all() and (found["high"] > 0).all()
