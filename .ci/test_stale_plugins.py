"""An edit to anything that a plug-in uses reaches the next run, in this process or in a new one."""

import json
import subprocess
import sys
from pathlib import Path

import pytest

PLUGIN = """import helpers
from tajsim.strategies import WITHDRAW, Plugin

def turn(view):
    return WITHDRAW if view.visit < helpers.{} else view.usual()

me = Plugin(extends="greedy", turn=turn)
"""
# The first visit in which a card is played, for each of the texts of helpers.py in turn.
SESSION = """import json, pathlib, sys, tajsim
folder, found = pathlib.Path(sys.argv[1]), []
for number, text in enumerate(sys.argv[3:]):
    (folder / "helpers.py").write_text(text)
    run = f"{sys.argv[2]}-{number}"
    rows = tajsim.simulate(folder / "me.py", games=9, seed=1, run=run, detail="visits").visits
    found.append(int(rows.visit[rows.cards_played > 0].min()))
print(json.dumps(found))
"""
VECTORIZED = "import numba\n@numba.vectorize({})\ndef strike(x):\n    return x + STRIKE\n"


@pytest.mark.parametrize(
    ("folder", "use", "helpers"),
    [
        ("my-packages", "STRIKE", ""),
        ("site-packages", "STRIKE", ""),
        ("mine", "strike(0)", VECTORIZED.format("['int64(int64)']")),
        # The signature cuts the half off, in plain Python too.
        ("mine", "strike(0.5)", VECTORIZED.format("'int64(float64)'").replace("vectorize", "njit")),
    ],
    ids=["my-packages", "site-packages", "vectorize", "njit"],
)
def test_an_edited_helper_gives_the_new_games(tmp_path, monkeypatch, folder, use, helpers):
    monkeypatch.chdir(tmp_path)
    Path(folder).mkdir()
    Path(folder, "me.py").write_text(PLUGIN.format(use))
    for session, strikes in enumerate([[3, 4], [4, 2]]):
        texts = [f"STRIKE = {strike}\n{helpers}" for strike in strikes]
        command = [sys.executable, "-c", SESSION, folder, f"run{session}", *texts]
        done = subprocess.run(command, capture_output=True, text=True)
        assert done.returncode == 0, done.stderr
        assert json.loads(done.stdout) == strikes and "Warning" not in done.stderr
