"""Every command takes every legal edition: it plays, tells the result, and draws it.

To look harder than CI has time for, set TAJSIM_EDITIONS to a number of random editions.
"""

import os
import re
import tempfile
from contextlib import chdir
from itertools import cycle, islice
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
import tomli_w
from commands import SCRIPT
from hypothesis import HealthCheck, Phase, given, settings, strategies as st
from odd_editions import EXTREMES, editions
from studies import study_file

import tajsim
from tajsim.simcore.words import PLAYER_COUNTS

NO_TILES = {"extends": "standard", "replace": ["tiles.bonus"], "board": {"fortresses": ["Agra"]}}
NAMED = {"no bonus tiles": NO_TILES | {"tiles": {"bonus": {}}}, **EXTREMES}
COMMANDS = {
    "simulate": ["expert", "--games", 20, "--detail", "visits"],
    "compare": ["merchant", "greedy", "--games", 20],
    "tournament": ["greedy", "random", "hoarder", "--games", 60],
    "tune": [SCRIPT, "--against", "greedy", "--games", 2000, "--out", "tuned.toml"],
    "train": ["master:effort=0.25", "--games", 200, "--out", "trained.toml"],
    "fairness": ["greedy", "--games", 400],
    "whatif": ["greedy", "--vary", "rules.palace_points=7", "--games", 40],
    "worth": ["greedy", "--games", 400],
    "robustness": ["greedy", "--games", 400],
    "rebalance": ["greedy", "--games", 400, "--out", "fair.toml"],
    "calibrate": ["sheet.csv", "greedy", "expert", "--games", 30, "--keep", "row 2"],
}
LAB = ("fairness", "whatif", "worth", "robustness", "rebalance")
RANDOM_EDITIONS = int(os.environ.get("TAJSIM_EDITIONS", "6"))
IN_TURN = cycle(COMMANDS)  # CI has time for three commands on each


def succeeds(command, *arguments):
    done = command(*arguments)
    assert done.status == 0, f"{arguments}: {done.err}"
    return done


def faulty_intervals(table):
    """The rows with an estimate or interval that is infinite or NaN, or one upside down."""
    if "verdict" in table:
        table = table[table["verdict"] != "does not apply"]
    if "goal" in table and not table["goal"].str.endswith("%").any():  # none is relative
        table = table.drop(columns="change_low", errors="ignore")
    values = table.filter(["estimate", "mean", "win_rate"]).to_numpy(float, na_value=np.nan)
    is_faulty = ~np.isfinite(values).all(axis=1)
    for low in table.filter(regex="(^|_)low$"):
        ends = table[[low, f"{low.removesuffix('low')}high"]].to_numpy(float, na_value=np.nan)
        is_faulty |= ~(np.isfinite(ends).all(axis=1) & (ends[:, 0] <= ends[:, 1]))
    return table[is_faulty]


def test_the_check_of_intervals_can_fail():
    table = pd.DataFrame(
        {"gain_low": [0, 2, np.nan, 0, np.nan], "gain_high": [1, 1, 1, np.inf, None]}
    )
    assert faulty_intervals(table).index.tolist() == [1, 2, 3, 4]
    assert len(faulty_intervals(table.assign(mean=np.nan))) == 5


def play(command, name, edition, players):
    with tempfile.TemporaryDirectory(dir=".") as folder, chdir(folder):
        Path("e.toml").write_text(tomli_w.dumps(edition), encoding="utf-8")
        shared = ("--edition", "e.toml", "--players", players, "--seed", 1, "--jobs", 1)
        if name == "report":
            succeeds(command, name, "--study", study_file(Path(), players=players), *shared)
            assert Path("report.pdf").read_bytes().startswith(b"%PDF")
            return
        if name == "calibrate":  # its sheet says how many play
            seats = ",".join(f"seat {seat + 1}" for seat in range(players))
            Path("sheet.csv").write_text(f"{seats}\n{'40,' * players}", encoding="utf-8")
            shared = (*shared[:2], *shared[4:])
        told = succeeds(command, name, *COMMANDS[name], *shared, "--run", "run").out
        assert not re.search(r"\b(nan|inf)\b", told, re.IGNORECASE), told
        run = tajsim.analyse("run")
        for title, table in run.tables.items():
            assert faulty_intervals(table).empty, (title, faulty_intervals(table))
        assert tajsim.figures(run)
        if name == "simulate":
            succeeds(command, "replay", "run", "--game", 1, "--html", "game.html")
            succeeds(command, "edition", "--edition", "e.toml", "--draw", "box.svg")


@pytest.mark.parametrize("name", [*COMMANDS, "report"])
def test_an_edition_with_no_bonus_tiles(command, name):
    play(command, name, NAMED["no bonus tiles"], 4)


def test_a_tournament_for_two_players(command):
    play(command, "tournament", {"extends": "standard"}, 2)


@pytest.mark.parametrize(
    ("name", "edition", "players"),
    [
        ("worth", "gifts", 4),
        ("robustness", "gifts", 3),
        ("whatif", "gifts", 5),
        *((name, "one province", 2) for name in LAB),
    ],
)
def test_an_edition_at_a_limit(command, name, edition, players):
    play(command, name, NAMED[edition], players)


@settings(
    max_examples=RANDOM_EDITIONS,
    derandomize=True,
    deadline=None,
    database=None,
    phases=[Phase.generate],
    suppress_health_check=list(HealthCheck),
)
@given(editions(), st.sampled_from(PLAYER_COUNTS))
def test_any_edition(command, edition, players):
    for name in islice(IN_TURN, len(COMMANDS) if "TAJSIM_EDITIONS" in os.environ else 3):
        play(command, name, edition, players)
