"""`train`, and the learning behind it."""

from pathlib import Path

import numpy as np
import pytest

import tajsim
from tajsim.analyses.request import Request
from tajsim.simcore.outputs import save
from tajsim.strategies.definition import Definition
from tajsim.strategies.loading import resolve, script_text
from tajsim.strategies.master.layers import TRAITS
from tajsim.strategies.master.learning.practice import Examples
from tajsim.strategies.master.learning.products import product
from tajsim.strategies.master.learning.pupil import BATCH
from tajsim.strategies.master.learning.towers import Tower, rounded, unrounded
from tajsim.strategies.master.storing import shipped, to_text

CHANGE = "rules.connection_points=3"
QUICK = "master:effort=0"
NAIVE = "master@1:effort=0"  # it reads no rules, so it has much to learn
NETWORK = shipped("master@1", 4)


def test_products_are_those_of_linear_algebra():
    chance = np.random.default_rng(1)
    left, right = (
        chance.integers(-9, 9, shape).astype(np.float32) for shape in [(300, 24), (300, 32)]
    )
    assert np.array_equal(product(left.T, right), left.T.astype(int) @ right.astype(int))


def test_rounding_a_stored_network_again_changes_no_weight():
    again = rounded(unrounded(NETWORK))
    for name, values in NETWORK.items():
        assert np.allclose(again[name], values, rtol=1e-4, atol=1e-2), name


def test_a_tower_learns_a_rule_that_joins_the_fight_and_the_move():
    chance, examples, count = np.random.default_rng(1), Examples.new(), 64

    def fill():
        examples.count, examples.rows = count, 2 * count
        examples.example[: 2 * count] = np.arange(count).repeat(2)
        examples.inputs[: 2 * count, 0] = 32 * (moves := chance.integers(0, 2, 2 * count))
        examples.fights[:count, 0] = 32 * (signs := chance.integers(0, 2, count))
        examples.worth[: 2 * count] = 4 * moves * (2 * signs - 1).repeat(2)
        examples.weight[: 2 * count] = 1

    fill()
    sample = examples.inputs[: 2 * count], examples.fights[:count]
    tower = Tower(unrounded(NETWORK), "quick.options", *sample)
    for _ in range(200):
        fill()
        error = tower.learn(examples, np.zeros((BATCH, TRAITS), np.float32), 5e-3)
    # Knowing nothing, or either input alone, leaves a mean square of 2.
    assert error < 0.1


def test_only_a_master_can_be_trained(command):
    assert "tajsim tune" in command("train", "expert", "--out", "a.toml").refusal()
    assert "must end in .toml" in command("train", "--out", "a.npz").refusal()


@pytest.mark.slow
def test_it_learns_a_changed_rule_and_can_go_on_from_its_own_file(command):
    shared = ("--set", CHANGE, "--seed", 1, "--json")
    first = command("train", NAIVE, "--games", 8000, "--out", "a.toml", *shared).json
    assert first["verdict"] == "better" and first["low"] > 0.3
    check = tajsim.simulate("a.toml:adapt=1", *[NAIVE] * 3, set=[CHANGE], games=1000, seed=2)
    assert check.win_rates.low[0] > 0.3
    assert check.adapting["practice_games"].max() == 0  # it knows that it has learnt these rules

    Path("a.toml").write_text(f"# My own remark\n{Path('a.toml').read_text()}")
    before = Definition.of(resolve(["a.toml"])[0]).networks
    command("train", "a.toml", "--players", 3, "--games", 8000, "--out", "a.toml", *shared)
    assert command("train", NAIVE, "--players", 5, "--games", 1, "--out", "a.toml").status == 0
    assert "--overwrite" in command("train", NAIVE, "--out", "a.toml").refusal()
    assert "--overwrite" in command("train", "master-hoarder", "--out", "a.toml").refusal()
    after = Definition.of(resolve(["a.toml"])[0]).networks
    assert set(after) == {"3", "4"} and after["4"] == before["4"]
    assert "# My own remark" in Path("a.toml").read_text()


@pytest.mark.slow
def test_a_lesson_that_gains_nothing_leaves_the_starting_point(command):
    # A few large steps can only unsettle a master that knows these rules already.
    done = command("train", QUICK, "--games", 1500, "--out", "a.toml", "--seed", 1, "--json").json
    assert (done["verdict"], done["low"], done["high"]) == ("unchanged", 0.25, 0.25)
    assert resolve(["a.toml"])[0].definition == resolve([QUICK])[0].definition
    assert "gained nothing" in Path("a.toml").read_text()


@pytest.mark.slow
def test_beating_a_hopeless_start_is_not_called_better(command):
    options = ("--set", "rules.palace_points=1000", "--games", 3000, "--seed", 1)
    done = command("train", NAIVE, *options, "--out", "a.toml", "--json").json
    assert done["verdict"] == "unfit"
    assert done["yardsticks"]["expert"]["high"] < 0.25


@pytest.mark.slow
def test_retune_games_sets_a_masters_practice_and_its_plans_follow():
    run = tajsim.whatif(f"{QUICK},adapt=0", vary=[CHANGE], games=40, retune_games=1000, seed=1)
    changed = [arm for arm in run.arms if arm.edition.rules.connection_points == 3]
    masters = [Definition.of(each) for arm in changed for each in arm.lineup]
    masters = [each for each in masters if each.built_in.learns]
    assert any(each.weights.get("goods_taste") for each in masters)
    assert len({each.networks["4"] for each in masters}) == 1
    assert run.adapting["practice_games"].max() == 1000


@pytest.mark.slow
def test_a_network_that_is_written_during_training_is_kept(command, monkeypatch):
    theirs, conduct = to_text(shipped("master-twin@1", 5), 5), Request.conduct

    def beside_another(request, training):
        other = Definition.of(training.strategy).with_network(theirs, 5)
        save("a.toml", script_text(other.strategy("other")))
        return conduct(request, training)

    monkeypatch.setattr(Request, "conduct", beside_another)
    command("train", QUICK, "--players", 3, "--games", 1, "--out", "a.toml")
    assert Definition.of(resolve(["a.toml"])[0]).networks["5"] == theirs
