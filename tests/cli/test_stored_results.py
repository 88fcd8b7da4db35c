"""A finished run keeps its results, so that no later release has to work them out again."""

import json
from pathlib import Path

import pandas as pd
import pytest
from commands import KEPT, experiment

import tajsim
from tajsim.analyses import results
from tajsim.analyses.results import Findings


def test_a_finished_run_opens_without_its_design(command, monkeypatch):
    printed = command(*experiment("whatif", "--run", "run")).json
    told = command("analyse", "run").out
    monkeypatch.setattr("tajsim.analyses.loading._EXPERIMENTS", {})
    assert command("analyse", "run", "--json").json == printed
    assert command("analyse", "run").out == told
    assert {"baseline", "specials.points.points=3"} < set(tajsim.load("run").games["variant"])


@pytest.mark.parametrize("spoil", [Path.unlink, lambda path: path.write_text("{}")])
def test_lost_results_are_worked_out_again(command, spoil):
    printed = command(*experiment("simulate", "--run", "run")).json
    spoil(Path("run/results.json"))
    assert command("analyse", "run", "--json").json == printed


def test_tables_keep_their_types_and_odd_values():
    table = pd.DataFrame(
        {
            "name": ["=1", None],
            "whole": [1, 2**60],
            "rate": [float("nan"), float("inf")],
            "mixed": [True, "a"],
            "optional": pd.array([1, None], "Int64"),
        }
    )
    tables = {"odd": table, "empty": table.head(0)[["whole", "rate"]]}
    again = results.from_bytes(results.to_bytes(Findings({}, tables))).tables
    for name, each in tables.items():
        pd.testing.assert_frame_equal(again[name], each)


def test_a_long_text_is_stored_once(command):
    why = "x" * 20_000
    Path("long.py").write_text(f"# {why}\n{(KEPT / 'late.py').read_text()}")
    done = command("compare", "long.py", "random", "--games", 4, "--plain-python", "--run", "run")
    assert done.status == 0, done.err
    assert Path("run/run.json").read_text().count(why) == 1
    assert why in json.dumps(tajsim.load("run").arms[0].lineup[0].definition)
