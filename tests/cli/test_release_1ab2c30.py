"""Runs that the release with `master@1` stored. Mend the code, never these files."""

import json
from pathlib import Path

import pytest
from samples import assert_as_pinned, assert_replays, unpacked

import tajsim

KEPT = Path(__file__).parents[1] / "data/release-1ab2c30"
SAMPLES = (
    *("train", "simulate", "whatif", "whatif-retune", "worth", "fairness", "robustness"),
    *("rebalance", "calibrate", "report", "report-variant"),
)


@pytest.fixture(scope="module")
def runs(tmp_path_factory):
    return unpacked(tmp_path_factory.mktemp("kept"), KEPT)


@pytest.mark.parametrize("name", SAMPLES)
def test_a_sample_opens_with_its_own_numbers_and_replays(command, runs, name):
    done = command("analyse", runs / name, "--json")
    assert done.err == ""
    assert_as_pinned(done.json, runs, name)
    assert command("analyse", runs / name).status == 0
    assert_replays(command, runs / name)


@pytest.mark.slow
@pytest.mark.parametrize("name", SAMPLES)
def test_a_sample_has_its_rows_and_figures(command, runs, name):
    run = tajsim.load(runs / name)
    games = json.loads((runs / f"{name}.json").read_bytes())["games"]
    assert len(run.games.groupby(["arm", "game"])) == games
    assert command("report", runs / name, "--out", "again.pdf").status == 0
    assert list(Path("again-data").glob("figure-*.csv"))
