"""What holds for each command that plays games. .ci does the same with a study and real kills."""

from itertools import count
from pathlib import Path

import pandas as pd
import pytest
from commands import EXPERIMENTS, experiment
from running import assert_same_rows, chunks_of

import tajsim
from tajsim.reports.export import MADE
from tajsim.simcore.runs.store import Store

_ESTIMATE = "estimate low high"
_EFFECTS = {"effects": f"variant metric baseline value {_ESTIMATE}"}
_RATES = {"win_rates": "strategy win_rate low high"}
_SEATS = {"seats": "seat win_rate low high"}
# The keys that scripts rely on, each with its own keys or columns.
KEYS = {
    "simulate": {"games": "", **_RATES, **_SEATS, "scoring": "strategy source mean low high"},
    "compare": {"games": "", "difference": _ESTIMATE, "verdict": ""},
    "tournament": {**_RATES, "ratings": "", "matchups": "", "equilibrium": "strategy share"},
    **{name: {"win_rate": "", "low": "", "high": ""} for name in ("tune", "train")},
    "fairness": {**_SEATS, "sources": "source share low high"},
    **dict.fromkeys(("whatif", "worth", "robustness"), _EFFECTS),
    "calibrate": {"closest": "", "measures": f"measure strategy real simulated {_ESTIMATE}"},
    "rebalance": {"starting_points": ""},
}
# These have tables after half their games. The others lack whole parts then.
IN_ONE_PART = {"simulate", "compare", "tournament"}
SLOW = {"train", "worth", "robustness", "rebalance"}


def test_no_command_is_left_out():
    from tajsim.cli import cli

    playing = {name for name, each in cli.commands.items() if "<Option run>" in str(each.params)}
    assert playing == set(EXPERIMENTS) == {*KEYS, "report"}


@pytest.mark.parametrize(
    "name", [pytest.param(name, marks=[pytest.mark.slow] * (name in SLOW)) for name in KEYS]
)
def test_its_json_survives_an_interruption_and_damage(command, name, request):
    if name in IN_ONE_PART:
        request.getfixturevalue("small_chunks")
    unbroken = command(*experiment(name, "--run", "unbroken", "--jobs", 1)).json
    assert unbroken["seed"] == 1
    for key, inner in KEYS[name].items():
        value = unbroken[key]
        assert not inner or set(inner.split()) <= set(value[0] if type(value) is list else value)
    assert command("analyse", "unbroken", "--json").json == unbroken
    for file in tajsim.load("unbroken").files:
        assert any(map(Path(file).match, MADE[name]))

    write, written, half = Store.write_chunk, count(), len(chunks_of("unbroken")) // 2

    def write_half(store, trial, played):
        if next(written) == half:
            raise KeyboardInterrupt
        write(store, trial, played)

    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(Store, "write_chunk", write_half)
        stopped = command(*experiment(name, "--run", "r", "--jobs", 2))
    assert (stopped.status, stopped.out) == (130, "")
    assert "tajsim resume r" in stopped.err
    partial = command("analyse", "r", "--json")
    if name not in IN_ONE_PART:
        assert "its tables need games" in partial.refusal()
    else:
        assert partial.json["partial"]
        stored = len(pd.read_parquet("r/games").query("seat == 1"))
        assert partial.json["games"] == (stored / 2 if name == "compare" else stored)  # in each arm
        assert 0 < partial.json["games"] < unbroken["games"]
    assert "r is partial" in partial.err
    assert command("resume", "r", "--json").json == unbroken
    assert_same_rows("r", "unbroken")

    # Later trials may have been chosen from the results of the first.
    chunks_of("r")[0].write_bytes(b"damaged")
    assert "r is damaged" in command("analyse", "r", "--json").err
    assert command("resume", "r", "--json").json == unbroken
    assert_same_rows("r", "unbroken")


@pytest.mark.parametrize(
    "arguments",
    [
        "compare greedy random --against greedy",
        "tournament greedy random",
        "whatif greedy --vary rules.pass_cards=0",
        "worth greedy",
    ],
)
def test_an_extended_experiment_equals_a_long_one(command, arguments):
    playing = (*arguments.split(), "--players", 3, "--seed", 1, "--json", "--run")
    long = command(*playing, "long", "--games", 900).json
    assert command(*playing, "short", "--games", 300).json != long
    assert command("resume", "short", "--games", 900, "--json").json == long
    assert_same_rows("short", "long")
