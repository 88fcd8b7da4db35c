"""What all five commands promise: their keys, stored runs that resume, words and figures."""

import json
import shutil

import pytest
from running import chunks_of, editing_manifest

import tajsim
from tajsim.analyses.lab.budget import DEFAULT_WORK, budget
from tajsim.analyses.loading import load_manifest, stored_experiment
from tajsim.reports.blocks import charts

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
    "rebalance": (
        {"set": "rules.starting_points=[30]"},
        {
            "goals": {"goal", "metric", "baseline", "value", "low", "high", "met"},
            "remedies": {"spread", "low", "high"},
        },
    ),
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
        assert sized.work() == pytest.approx(DEFAULT_WORK, rel=0.06)


def test_resume_writes_the_edition_that_rebalance_was_asked_for(command, tmp_path):
    options = ["--games", 300, "--seed", 1, "--run", "run", "--out", "fair.toml", "--json"]
    found = command("rebalance", "random", "--set", "rules.starting_points=[90]", *options).json
    written = (tmp_path / "fair.toml").read_text()
    assert f"starting_points = {found['starting_points']}" in written
    (tmp_path / "fair.toml").unlink()
    assert command("resume", "run").status == 0
    assert (tmp_path / "fair.toml").read_text() == written
