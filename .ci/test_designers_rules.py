"""Every command, with two players and under an edition that uses all of a designer's rules."""

from pathlib import Path

import pytest
from commands import EXPERIMENTS
from pypdf import PdfReader
from referee import check_record

import tajsim

EDITION = """
extends = "standard"
rules = { visits = 5, hand_limit = 8, turn_order = "trailing", blind_draft = true }
parameters = { long_fight = 2 }

[[house_rules]]
why = "Losing hurts less"
on = "withdraw"
when = "cards_played >= long_fight and prizes_won = 0"
do = "take back 1"

[[house_rules]]
on = "visit_ends"
when = "rank = players"
do = "score points_behind / 4"

[[house_rules]]
on = "game_ends"
when = "score > 900"
do = "gain tea"
"""


def arguments_for(name):
    if name == "simulate":
        return ["greedy", "random", "--games", 200]
    given = list(EXPERIMENTS[name])
    if "--players" in given:
        at = given.index("--players")
        del given[at : at + 2]
    return [*given, "--players", 2]


COMMANDS = ["simulate", "compare", "tournament", "tune", "train", "fairness", "whatif", "worth"]


@pytest.mark.parametrize("name", [*COMMANDS, "robustness", "rebalance"])
def test_a_command_plays_by_them_and_counts_the_house_rules(command, name):
    Path("mine.toml").write_text(EDITION)
    shared = "--edition", "mine.toml", "--seed", 1, "--jobs", 1, "--run", "run"
    done = command(name, *arguments_for(name), *shared)
    assert done.status == 0, done.err
    assert "House rules applied" in done.out
    assert "House rule 3 never applied" in done.err
    assert "House rule 2" not in done.err
    assert command("analyse", "run", "--out", "tables").status == 0
    assert Path("tables/house_rules.csv").is_file()
    for record in tajsim.replay("run", "1-2"):
        assert record["players"] == 2
        check_record(record)


def test_so_does_the_report(command):
    Path("mine.toml").write_text(EDITION)
    Path("tiny.toml").write_text('players = 2\nplayer = "expert"\nbudget = 200\nvariants = []')
    done = command("report", "--study", "tiny.toml", "--edition", "mine.toml", "--seed", 1)
    assert done.status == 0, done.err
    text = " ".join(" ".join(page.extract_text() for page in PdfReader("report.pdf").pages).split())
    assert "two players" in text
    assert "House rules applied" in text
