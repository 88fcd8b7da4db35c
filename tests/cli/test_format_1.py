"""Files of format 1, which every later release must open. Mend the code, never these files.

.ci/test_format_1_slow.py resumes the studies, and sets their PDFs.
"""

import json
import shlex
import shutil
from pathlib import Path

import pandas as pd
import pytest
from commands import KEPT, KEPT_RUN
from running import assert_same_rows, chunks_of
from samples import (
    QUICK,
    RETIRED,
    SAMPLES,
    assert_as_pinned,
    assert_replays,
    assert_resumes,
    differences,
    unpacked,
)

import tajsim
from tajsim.analyses.study.file import read_study


@pytest.fixture
def kept(command):
    shutil.copytree(KEPT, ".", dirs_exist_ok=True)


def test_the_run_gives_the_tables_of_its_rows(command, kept):
    Path("late.py").unlink()
    result, rows = command("analyse", "run", "--json").json, pd.read_parquet("run/games")
    assert (result["games"], result["partial"]) == (30, False)
    rates = {row["strategy"]: row["win_rate"] for row in result["win_rates"]}
    assert rates == pytest.approx(rows.groupby("strategy")["win"].mean().to_dict())
    means = rows.groupby("strategy").mean()
    for row in result["scoring"]:
        assert row["mean"] == pytest.approx(means.loc[row["strategy"], f"points_{row['source']}"])


def test_the_run_replays(command, kept):
    lines = command("replay", "run", "--game", "1-30", "--json").out.splitlines()
    stored = pd.read_parquet("run/games").groupby("game")["score"].agg(list)
    assert [json.loads(line)["scores"] for line in lines] == stored.tolist()


def test_the_run_extends_as_its_edition_setup_script_and_plug_in_still_play(command, kept):
    fresh = command(*KEPT_RUN, "--games", 60, "--run", "fresh", "--json").json
    assert command("resume", "run", "--games", 60, "--json").json == fresh
    assert chunks_of("run")[0].name == chunks_of(KEPT / "run")[0].name
    assert_same_rows("run", "fresh")


def test_the_study_is_read():
    study = read_study(KEPT / "study.toml")
    assert (study.players, study.player, study.budget) == ([3], "greedy@1", 200)


@pytest.fixture(scope="module")
def runs(tmp_path_factory):
    return unpacked(tmp_path_factory.mktemp("kept"))


def test_each_command_of_that_release_has_a_sample(runs):
    pinned = {path.stem: json.loads(path.read_bytes())["command"] for path in runs.glob("*.json")}
    assert set(pinned) == set(SAMPLES)
    assert len(set(pinned.values())) == 10


@pytest.mark.parametrize("name", SAMPLES)
def test_a_sample_opens_with_its_own_numbers(command, runs, name):
    done = command("analyse", runs / name, "--json")
    assert done.err == ""
    assert_as_pinned(done.json, runs, name)


@pytest.mark.parametrize("name", QUICK)
def test_a_sample_is_shown_and_replays(command, runs, name):
    done = command("analyse", runs / name)
    assert (done.status, done.err) == (0, "")
    assert "greedy" in done.out or "random" in done.out or "expert" in done.out
    assert_replays(command, runs / name)


@pytest.mark.parametrize("name", [name for name in QUICK if name not in RETIRED])
def test_an_interrupted_sample_resumes_to_the_same_numbers(command, runs, name):
    assert_resumes(command, runs, name)


@pytest.mark.parametrize("name", RETIRED)
def test_an_interrupted_run_of_a_retired_design_opens_as_partial(command, runs, name):
    stopped = runs / f"{name}-interrupted"
    before = (stopped / "run.json").read_bytes()
    assert command("analyse", stopped, "--json").json["partial"]
    assert "partial" in command("analyse", stopped).out
    assert len(tajsim.load(stopped).games) == len(pd.read_parquet(stopped / "games"))
    refused = command("resume", stopped)
    assert refused.status == 2
    assert "To play it afresh: tajsim " in refused.err
    assert (stopped / "run.json").read_bytes() == before
    assert_as_pinned(command("resume", runs / name, "--json").json, runs, name)


@pytest.mark.parametrize("name", ["tune", "whatif-retune"])
def test_the_command_that_plays_a_run_afresh_asks_the_same(command, kept, runs, name):
    stopped = runs / f"{name}-interrupted"
    asked = json.loads((stopped / "run.json").read_bytes())["options"]
    if name == "whatif-retune":
        Path("edition.toml").rename(f"{asked['variants'][0]['name']}.toml")
    line = command("resume", stopped).err.rpartition("afresh: tajsim ")[2]
    assert command(*shlex.split(line), "--run", "afresh").status == 0
    again = json.loads(Path("afresh/run.json").read_bytes())["options"]
    for key in asked.keys() & {"strategy", "against", "lineup", "games", "out", "retune"}:
        assert again[key] == asked[key]


@pytest.mark.parametrize(
    ("now", "faults"),
    [
        ({"rows": [{"rate": 0.25, "clear": True, "new": 1}], "new": 1}, 0),
        ({"rows": [{"rate": 0.2501, "clear": True}]}, 1),
        ({"rows": [{"rate": None, "clear": 1}]}, 2),
        ({"rows": [{"clear": True}]}, 1),
        ({"rows": []}, 1),
    ],
)
def test_only_a_new_key_passes_for_no_difference(now, faults):
    assert len(list(differences({"rows": [{"rate": 0.25, "clear": True}]}, now, "run"))) == faults
