"""What all five commands promise: their keys, stored runs that resume, words and figures."""

import json
import shlex
import shutil

import pytest
from running import chunks_of, editing_manifest

import tajsim
from tajsim.analyses.lab import lineups
from tajsim.analyses.lab.adapting import retuning, untrained
from tajsim.analyses.lab.defaults import MASTER_WORK, budget
from tajsim.analyses.loading import load_manifest, stored_experiment
from tajsim.analyses.training import PRACTICE_COST
from tajsim.reports.blocks import charts
from tajsim.simcore.edition import load_edition
from tajsim.strategies.definition import Definition
from tajsim.strategies.loading import resolve

EFFECTS = {"effects": {"variant", "metric", "baseline", "value", "estimate", "low", "high"}}
COMMANDS = {
    "fairness": (
        {},
        {
            "seats": {"seat", "win_rate", "low", "high"},
            "sources": {"source", "share", "low", "high"},
        },
    ),
    "whatif": ({"vary": "rules.pass_cards=2"}, EFFECTS),
    "worth": ({}, EFFECTS),
    "robustness": ({}, EFFECTS),
    "rebalance": ({"set": "rules.starting_points=[30]"}, {"remedies": {"spread", "low", "high"}}),
}


@pytest.fixture(scope="module", params=COMMANDS)
def run(request, tmp_path_factory):
    folder, options = tmp_path_factory.mktemp("lab") / "run", COMMANDS[request.param][0]
    play = getattr(tajsim, request.param)
    return play("greedy", players=3, games=900, seed=1, jobs=1, run=folder, **options)


def test_the_json_has_the_keys_that_scripts_rely_on(run):
    found = json.loads(run.to_json())
    for table, columns in COMMANDS[run.command][1].items():
        assert found[table]
        for row in found[table]:
            assert all(row[column] is not None for column in columns)
            assert row["low"] <= row["high"]
    if "effects" in COMMANDS[run.command][1]:
        assert {"mean_score", "seat_1_win_rate"} <= set(run.effects["metric"])
        assert "baseline" not in set(run.effects["variant"])
    if run.command != "whatif":
        assert 900 <= found["games"] <= 1.25 * 900


def test_a_stored_run_is_told_in_words_that_say_who_played(run, command):
    told = " ".join(command("analyse", run.folders[0]).out.split())
    assert "3 × greedy played" in told
    assert ("unadapted" in told) == (run.command != "fairness")


def test_a_run_that_lost_its_later_games_resumes_to_the_same_results(run, command, tmp_path):
    copy = shutil.copytree(run.folders[0], tmp_path / "copy")
    chunks = chunks_of(copy)
    for chunk in chunks[len(chunks) // 2 :]:
        chunk.unlink()
    with editing_manifest(copy) as manifest:
        manifest["finished"] = False
    assert command("resume", copy, "--jobs", 2, "--json").json == json.loads(run.to_json())


def test_every_figure_states_its_finding(run):
    figures = [chart.draw() for chart in charts(run)]
    assert figures
    assert all(len(figure.get_suptitle().split()) > 4 for figure in figures)


def test_the_default_budget_is_the_same_work_whoever_plays(run):
    experiment = stored_experiment(load_manifest(run.folders[0]))
    slow = tuple(each.model_copy(update={"cost": 10 * each.cost}) for each in experiment.lineup)
    for each in (experiment, experiment.model_copy(update={"lineup": slow})):
        sized = each.model_copy(update={"games": budget(None, each, each.lineup)})
        assert sized.work() == pytest.approx(lineups.DEFAULT_WORK, rel=0.06)


def test_resume_writes_the_edition_that_rebalance_was_asked_for(command, tmp_path):
    options = ["--games", 300, "--seed", 1, "--run", "run", "--out", "fair.toml", "--json"]
    found = command("rebalance", "random", "--set", "rules.starting_points=[90]", *options).json
    written = (tmp_path / "fair.toml").read_text()
    assert f"starting_points = {found['starting_points']}" in written
    (tmp_path / "fair.toml").unlink()
    assert command("resume", "run").status == 0
    assert (tmp_path / "fair.toml").read_text() == written


def last_command(done):
    return shlex.split(done.out.splitlines()[-1])


@pytest.mark.parametrize(
    ("typed", "check"),
    [
        ("fairness --players 3", "fairness master --players 3"),
        ("worth --seat 2 --players 3", "worth master --players 3 --seat 2"),
        (
            "whatif expert merchant expert --set 'name=my own' --vary rules.pass_cards=0,2",
            "whatif master master-merchant master --players 3 --set 'name=my own' "
            "--vary rules.pass_cards=0,2 --retune",
        ),
    ],
)
def test_played_by_expert_it_ends_with_the_command_that_asks_masters(command, typed, check):
    done = command(*shlex.split(typed), "--games", 12, "--seed", 1, "--jobs", 1, "--run", "run")
    assert last_command(done) == ["tajsim", *shlex.split(check)]
    assert last_command(command("analyse", "run")) == last_command(done)


def test_the_check_of_a_fix_plays_that_fix_and_out_is_not_advised_twice(command):
    options = ["--set", "rules.starting_points=[40]", "--players", 3, "--games", 300, "--seed", 1]
    done = command("rebalance", *options, "--out", "fair.toml")
    assert "--out" not in done.out
    tajsim_, name, player, *flags = last_command(done)
    assert (tajsim_, name, player) == ("tajsim", "rebalance", "master")
    command(name, "random", *flags, "--games", 1, "--run", "check")
    fixed = load_edition("fair.toml").rules_for(3)
    assert tajsim.analyse("check").arms[1].edition.rules_for(3) == fixed
    assert fixed.starting_points[0] < 40


def test_options_from_python_are_typed_as_the_command_line_takes_them(command):
    gifts = [[{"seat": 1, "card": "red:monk+elephant"}], []]
    asked = {"vary": {"rules.gifts": gifts}, "set": {"rules.crown_first": True}, "players": 3}
    run = tajsim.whatif(**asked, games=1, seed=1, jobs=1)
    name, _, *flags = run.check_with_master
    command(name, "random", *flags, "--games", 1, "--run", "check")
    assert [arm.edition for arm in tajsim.analyse("check").arms[:3]] == [
        arm.edition for arm in run.arms[:3]
    ]
    untyped = tajsim.whatif(variant={"rules": {"pass_cards": 0}}, games=1, seed=1, jobs=1)
    assert untyped.check_with_master is None


def test_only_a_master_as_it_ships_under_other_rules_counts_as_untrained():
    master, expert = resolve(["master", "expert"])
    taught = Definition.of(master).model_copy(update={"networks": {"4": ""}}).strategy("taught")
    lineup = (master, master, expert, taught)
    renamed = load_edition(None, {"name": "mine", "players.5.rules.hand_limit": 8})
    limited = load_edition(None, {"rules.hand_limit": 8})
    assert untrained(lineup, 4, [renamed, load_edition(None, ["rules.starting_points=[2]"])]) == []
    assert untrained(lineup, 4, [renamed, limited]) == ["master"]
    assert untrained(lineup, 5, [renamed]) == ["master", "taught"]


def test_training_for_many_editions_takes_no_longer_than_the_command_itself():
    games = retuning(True, None, tuple(resolve(["master"] * 4)), 4, 10**6, editions=23).games
    assert 23 * games * PRACTICE_COST == pytest.approx(MASTER_WORK, rel=0.01)
