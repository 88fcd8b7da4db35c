from pathlib import Path

import numpy as np
import pytest
from running import assert_same_rows, chunks_of

import tajsim
from tajsim.analyses.tuning import weights_to_tune
from tajsim.analyses.tuning.optimiser import Optimiser, plan
from tajsim.simcore.runs.arm import first_deal
from tajsim.strategies.loading import resolve, tunables
from tajsim.strategies.weights import Weight, always

# Only `rest` = 1 lets it play every visit, and nothing reads `idle`.
SLEEPER = """format = 1
extends = "greedy"
[parameters]
rest = { value = 9, least = 1, most = 12 }
idle = { value = 0.5, step = 0 }
[[rules]]
when = "visit < rest"
do = "pass"
"""
QUICK = {"against": "greedy", "seed": 1, "jobs": 1}


def optimise(weights, fitness, deals):
    generations, population = plan(deals, len(weights))
    optimiser, tried = Optimiser(weights, 4, population, [1]), []
    for _ in range(generations):
        tried += (candidates := optimiser.ask())
        optimiser.tell([fitness(np.array(each)) for each in candidates])
    return optimiser.result(), np.array(tried)


def test_a_planted_optimum_is_found_through_noise_on_every_scale():
    weights = [
        Weight("small", "", always(0.001), 0.001),
        Weight("large", "", always(500), 100),
        Weight("whole", "", always(9), 2, 1, 12, whole=True),
        Weight("capped", "", always(0), 1, -1, 1.5),
    ]
    best, steps = np.array([0.004, 200, 4, 3]), np.array([0.001, 100, 1, 1])
    rng = np.random.default_rng(1)
    found, tried = optimise(
        weights, lambda x: rng.normal(0, 0.3) - (((x - best) / steps) ** 2).sum(), 100_000
    )
    assert np.abs((found - np.array([0.004, 200, 4, 1.5])) / steps).max() < 0.4
    assert found[2] == 4
    assert set(tried[:, 2]) <= set(range(1, 13))
    assert -1 <= tried[:, 3].min() <= tried[:, 3].max() == 1.5


@pytest.mark.parametrize("whole", [False, True])
def test_one_weight_is_enough_even_from_its_bound(whole):
    weight = Weight("only", "", always(0), 1, 0, 100, whole)
    found, _ = optimise([weight], lambda x: -abs(x[0] - 7), 100_000)
    assert found == pytest.approx([7], abs=0.1)


@pytest.mark.parametrize("deals", [6, 200, 10**9])
@pytest.mark.parametrize("dimensions", [1, 120])
def test_a_plan_fits_its_budget_and_keeps_a_run_small(deals, dimensions):
    generations, population = plan(deals, dimensions)
    assert 0 < generations * population <= min(deals, 1200)


@pytest.fixture
def sleeper(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("sleeper.toml").write_text(SLEEPER)
    return "sleeper.toml"


def test_tuning_wakes_a_sleeper_within_its_budget_and_reports_on_fresh_deals(sleeper):
    run = tajsim.tune(sleeper, games=12_000, out="better.toml", run="run", **QUICK)
    (better,) = resolve(["better.toml"])
    values = {weight.name: weight.defaults for weight in tunables(better, 4)}
    assert values["idle"] == always(0.5)
    assert [values["rest"][players] for players in (2, 3, 5)] == [9, 9, 9]
    assert run.weights[["name", "before", "after"]].values.tolist() == [
        ["rest", 9, values["rest"][4]]
    ]
    assert values["rest"][4] <= 5
    assert (run.verdict, run.gain["low"] > 0.05) == ("better", True)

    games = run.games
    assert 11_000 < run.facts["games"] == len(games) / 4 <= 12_000
    fresh = games["arm"] > len(run.arms) - 2
    assert games.loc[fresh, "deal"].max() < first_deal("tune") <= games.loc[~fresh, "deal"].min()
    trials = {arm.first_deal: n for n, arm in enumerate(run.arms, 1)}.values()
    assert not games[games["arm"].isin(trials)].groupby("deal")["arm"].nunique().gt(1).any()
    again = tajsim.compare("better.toml", sleeper, games=run.fresh_games, **QUICK)
    assert (again.difference, again.win_rates["win_rate"][0]) == (run.gain, run.win_rate)


def test_a_broken_run_resumes_and_analyses_without_its_script(sleeper):
    for folder in ("whole", "broken"):
        run = tajsim.tune(sleeper, games=2500, out="new.toml", run=folder, **QUICK)
    Path(sleeper).unlink()
    Path("new.toml").unlink()
    assert tajsim.analyse("whole").files == run.files
    for chunk in chunks_of("broken")[1:]:
        chunk.unlink()
    with pytest.raises(tajsim.InputError, match="partial"):
        tajsim.analyse("broken")
    assert tajsim.resume("broken").to_json() == run.to_json()
    assert_same_rows("broken", "whole")
    assert Path("new.toml").read_text() == run.files["tuned.toml"]


def test_a_weight_that_does_nothing_is_left_alone_and_no_gain_is_claimed(sleeper, command):
    arguments = ("--only", "idle", "--games", 1000, "--against", "greedy", "--out", "same.toml")
    assert command("tune", sleeper, *arguments).out.startswith("Tuning found no gain for sleeper")
    same, before = resolve(["same.toml", sleeper])
    assert same.definition == before.definition


@pytest.mark.parametrize("games", [1, 40, 200])
def test_a_tiny_budget_gives_a_script_and_a_wide_interval(sleeper, games):
    run = tajsim.tune(sleeper, games=games, **QUICK)
    assert run.facts["games"] <= max(games, 8)
    assert run.high - run.low > 0.2
    assert "greedy@1" in run.files["tuned.toml"]


@pytest.mark.parametrize("only", ["rest, idle", ["idle", "rest"], ("rest,idle", "rest")])
def test_several_names_can_be_given_in_any_of_these_ways(sleeper, only):
    assert list(tajsim.tune(sleeper, only=only, games=8, **QUICK).weights.name) == ["rest", "idle"]


def test_an_arrays_name_stands_for_its_elements():
    (greedy,) = resolve(["greedy"])
    parameters = {name: {"value": 1.5} for name in ("w[0]", "w[1]", "wide")}
    strategy = greedy.model_copy(
        update={"definition": {"base": "greedy@1", "parameters": parameters}}
    )
    assert [each.name for each in weights_to_tune(strategy, 4, ["w"])] == ["w[0]", "w[1]"]


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["greedy", "--out", "a.toml"], "nothing to tune"),
        (["sleeper.toml", "--out", "a.toml", "--only", "rset"], "did you mean 'rest'"),
        (["sleeper.toml", "--out", "a.txt"], ".toml"),
        (["sleeper.toml:rest=3", "--out", "./sleeper.toml"], "would be lost"),
        (["sleeper.toml", "--out", "sleeper.toml/a.toml"], "cannot write"),
    ],
)
def test_bad_input_is_refused_before_anything_is_made(sleeper, command, arguments, cause):
    assert cause in command("tune", *arguments, "--run", "run").refusal()
    assert [(path.name, path.read_text()) for path in Path().iterdir()] == [(sleeper, SLEEPER)]
