"""Files of format 1, which every later release must open. Mend the code, never these files."""

import json
import shutil
import tarfile
from pathlib import Path

import pandas as pd
import pytest
from commands import EXPERIMENTS, KEPT, KEPT_RUN
from running import assert_same_rows, chunks_of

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
    folder = tmp_path_factory.mktemp("kept")
    with tarfile.open(KEPT / "runs.tar.xz") as archive:
        archive.extractall(folder, filter="data")
    return folder / "runs"


@pytest.mark.parametrize("name", [name for name in EXPERIMENTS if name != "simulate"])
def test_each_other_commands_run_opens(command, runs, name):
    done = command("analyse", runs / name)
    assert (done.status, done.err) == (0, "")
    assert "greedy" in done.out or "random" in done.out
