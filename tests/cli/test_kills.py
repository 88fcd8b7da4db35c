"""Real processes, killed and interrupted. .ci/test_every_experiment.py kills the other commands."""

import os
import random
import signal
import sys

import pandas as pd
import pytest
from running import assert_same_rows, chunks_of, kill_during, started, wait_until

ENDLESS = ("simulate", "greedy", "--games", "1e9", "--seed", 1, "--run", "my run")
with_ctrl_c = pytest.mark.skipif(sys.platform == "win32", reason="Ctrl-C needs a console here")


@pytest.mark.slow
def test_a_run_killed_at_random_moments_ends_like_an_unbroken_one(command):
    simulate = ("simulate", "greedy", "random", "random", "--games", 60_000, "--detail", "visits")
    expected = command(*simulate, "--seed", 1, "--run", "unbroken", "--json").json
    chance = random.Random(1)
    for arguments in [(*simulate, "--seed", 1, "--run", "r"), ("resume", "r"), ("resume", "r")]:
        kill_during((*arguments, "--jobs", 2), "r", chance.uniform(0, 0.04))
        result = command("analyse", "r", "--json").json
        rows = pd.read_parquet("r/games")
        assert result["games"] == len(rows) / 3
        assert [row["win_rate"] for row in result["seats"]] == pytest.approx(
            rows.groupby("seat")["win"].mean().tolist()
        )
        assert result["partial"] or arguments[0] == "resume"
    assert command("resume", "r", "--json").json == expected
    assert_same_rows("r", "unbroken")


@with_ctrl_c
@pytest.mark.parametrize("jobs", [1, 2])
def test_ctrl_c_keeps_what_is_finished_and_says_how_to_go_on(command, jobs):
    with started(*ENDLESS, "--jobs", jobs) as process:
        wait_until(lambda: chunks_of("my run"), process)
        assert "another process is writing" in command("resume", "my run").refusal()
        process.send_signal(signal.SIGINT)
        out, said = process.communicate(timeout=60)
    assert (process.returncode, out) == (130, "")
    assert said.strip().splitlines()[-1] == (
        'Interrupted. What is finished is kept. To go on: tajsim resume "my run"'
    )
    assert "Warning" not in said
    assert len(chunks_of("my run")) == len(chunks_of("my run", "deals"))
    assert "This run is partial" in command("analyse", "my run").out


@with_ctrl_c
def test_ctrl_c_while_compiling_leaves_no_folder(tmp_path):
    cold = os.environ | {"TAJSIM_CACHE": str(tmp_path / "cache")}
    with started(*ENDLESS, cwd=tmp_path, env=cold) as process:
        assert any("Compiling" in line for line in process.stderr)
        process.send_signal(signal.SIGINT)
        assert process.wait(60) == 130
        assert process.stderr.read().strip() == "Interrupted. Nothing had been played yet."
    assert not (tmp_path / "my run").exists()
