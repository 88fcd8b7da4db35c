"""What scripts may rely on: the JSON, the stored tables, and exit 2 for bad input."""

import json
import os
from pathlib import Path

import pandas as pd
import pytest
from running import bytes_in, started

from tajsim.cli import cli

SOURCES = {"goods", "palaces", "connections", "bonus", "special", "hand", "start"}
PLAYING = "simulate compare tournament tune fairness whatif worth robustness rebalance report"


def test_json_is_alone_on_stdout_and_has_the_fixed_keys(command):
    done = command("simulate", "greedy", "random", "random", "--games", 100, "--json")
    result = done.json
    assert f"Seed {result['seed']}" in done.err
    assert result["games"] == 102  # 34 deals, each in three rotations
    assert {"strategy", "win_rate", "low", "high", "mean_score"} <= set(result["win_rates"][0])
    assert [row["seat"] for row in result["seats"]] == [1, 2, 3]
    assert sum(row["win_rate"] for row in result["seats"]) == pytest.approx(1)
    greedy, random = (row["win_rate"] for row in result["win_rates"])
    assert greedy + 2 * random == pytest.approx(1)
    assert {row["source"] for row in result["scoring"]} == SOURCES
    again = ("simulate", "greedy", "random", "random", "--games", 100, "--seed", result["seed"])
    assert command(*again, "--json", "--jobs", 1).out == done.out
    assert list(Path().iterdir()) == []


def test_one_strategy_for_all_has_exactly_the_even_share(command):
    (row,) = command("simulate", "random", "--players", 5, "--games", 7, "--json").json["win_rates"]
    assert row["win_rate"] == row["low"] == row["high"] == 0.2


def test_one_game_gives_wide_intervals(command):
    arguments = ("greedy", "random", "random", "--seating", "fixed", "--games", 1, "--json")
    result = command("simulate", *arguments).json
    assert result["games"] == 1
    assert all(row["high"] - row["low"] > 0.5 for row in result["seats"] + result["win_rates"])


def test_set_repeats_and_needs_no_quotes(command):
    settings = ["rules.starting_points=[0,1,2,3,0]", "rules.start_player=trailing"]
    arguments = [word for setting in settings for word in ("--set", setting)]
    assert command("simulate", "random", "--games", 5, "--run", "r", *arguments).status == 0
    assert pd.read_parquet("r/games")["points_start"].tolist() == [0, 1, 2, 3] * 5
    (arm,) = json.loads(Path("r/run.json").read_bytes())["arms"]
    assert arm["edition"]["rules"]["start_player"] == "trailing"


def test_the_stored_tables_agree_with_each_other_and_with_the_summary(command, small_chunks):
    lineup = ("greedy", "random", "random", "random")
    options = ("--games", 400, "--detail", "visits", "--run", "my run é", "--json")
    result = command("simulate", *lineup, *options).json
    games, deals, visits = (pd.read_parquet(f"my run é/{t}") for t in ("games", "deals", "visits"))
    assert games["game"].tolist() == [game for game in range(1, 401) for _ in range(4)]
    assert games["deal"].tolist() == [deal for deal in range(1, 101) for _ in range(16)]
    assert deals["deal"].tolist() == list(range(1, 101))
    assert len(set(map(tuple, deals["province_order"]))) == 100
    assert set(deals["bonus_tiles"].map(len)) == {15}
    points = [f"points_{source}" for source in SOURCES]
    assert games[points].sum(axis=1).tolist() == games["score"].tolist()
    assert games["win"].sum() == pytest.approx(400)
    assert len(visits) == 400 * 12 * 4
    assert visits.groupby(["game", "seat"])[points].sum().values.tolist() == (
        games[points].values.tolist()
    )
    rates = games.groupby("strategy")["win"].mean().to_dict()
    assert {row["strategy"]: row["win_rate"] for row in result["win_rates"]} == pytest.approx(rates)
    assert command("analyse", "my run é", "--json").json == result


def test_neighbouring_seeds_share_no_deal(command):
    for seed in (1, 2):
        command("simulate", "random", "--games", 300, "--seed", seed, "--run", seed)
    orders = (pd.read_parquet(f"{seed}/deals")["province_order"].map(tuple) for seed in (1, 2))
    assert set.isdisjoint(*map(set, orders))


def test_replay_prints_a_record_a_line_with_the_stored_scores(command):
    command("simulate", "greedy", "random", "random", "--games", 9, "--run", "r")
    lines = command("replay", "r", "--game", "4-6", "--json").out.splitlines()
    stored = pd.read_parquet("r/games").groupby("game")["score"].agg(list)
    assert [(each["game"], each["scores"]) for each in map(json.loads, lines)] == [
        (game, stored[game]) for game in (4, 5, 6)
    ]
    for game, cause in [("10", "games are 1 to 9"), ("0", "games are 1 to 9"), ("x", "range K-M")]:
        assert cause in command("replay", "r", "--game", game).refusal()
    assert "arms are 1 to 1" in command("replay", "r", "--game", 1, "--arm", 2).refusal()


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ("gredy", "did you mean 'greedy'?"),
        ("random --set rules.startng_hand=5", "starting_hand"),
        ("random " * 6, "to 5 players, but 6 strategies"),
        ("random random random --players 4", "3 strategies were given for 4 players"),
        ("random --players 6", "from 2 to 5"),
        ("random --set tiles.bonus.+2=9", "fortresses"),
        ("random --edition absent.toml", "absent.toml: no such file"),
        ("random --setup absent.toml", "absent.toml: no such file"),
        ("absent.toml", "absent.toml"),
        ("random --games 0", "--games must be a whole number"),
        ("random --games many", "--games must be a whole number"),
        ("random --jobs 0", "jobs must be a whole number"),
        ("random --seed -1", "seed must be a whole number"),
        ("random --seating fixd", "did you mean 'fixed'?"),
        ("random --detail turns", "visits"),
        ("random --gams 5", "--games"),
        ("random --format parquet", "folder of tables"),
        ("random --out file", "it is a file"),
        ("random --run file", "it is a file"),
        ("random --run file/inside", "cannot write"),
        ("random --run=", "is empty"),
        ("random --run " + "x" * 300, "cannot write"),
    ],
)
def test_bad_input_names_its_cause_and_leaves_nothing(command, arguments, cause):
    Path("file").write_text("mine")
    stored = () if "--run" in arguments else ("--run", "new/r")
    assert cause in command("simulate", *stored, *arguments.split()).refusal()
    assert [path.name for path in Path().iterdir()] == ["file"]
    assert Path("file").read_text() == "mine"


def test_a_folder_that_holds_a_run_is_not_overwritten(command):
    command("simulate", "random", "--games", 5, "--run", "r")
    before = bytes_in("r")
    assert "already holds a run" in command("simulate", "greedy", "--run", "r").refusal()
    assert bytes_in("r") == before


@pytest.mark.parametrize("arguments", ["analyse", "resume", "replay --game 1"])
def test_what_is_no_run_is_refused_and_left_alone(command, arguments):
    Path("empty").mkdir()
    assert "no such folder" in command(*arguments.split(), "absent").refusal()
    assert "it has no run.json" in command(*arguments.split(), "empty").refusal()
    assert list(Path().rglob("*")) == [Path("empty")]


@pytest.mark.parametrize("name", cli.commands)
def test_help_shows_examples_and_the_shared_options(command, name):
    text = command(name, "--help").out
    assert f"tajsim {name}" in text.partition("Examples:")[2]
    if name in PLAYING.split():
        shared = ("--seed", "--jobs", "--edition", "--set", "--run", "--json", "--scheduler")
        assert all(f"\n  {option} " in text for option in shared)


@pytest.mark.parametrize("arguments", ["edition", "simulate random --games 5 --seed 1 --json"])
def test_a_closed_pipe_ends_the_command_quietly(arguments):
    reading, writing = os.pipe()
    os.close(reading)
    with started(*arguments.split(), stdout=writing) as process:
        os.close(writing)
        said = process.communicate()[1]
    assert (process.returncode, [line for line in said.splitlines() if "Compil" not in line]) == (
        1,
        [],
    )


@pytest.mark.skipif(not Path("/dev/full").exists(), reason="this system has no /dev/full")
def test_output_to_a_full_disk_is_an_error():
    with Path("/dev/full").open("w") as full, started("edition", stdout=full) as process:
        said = process.communicate()[1]
    assert (process.returncode, said) == (1, "Error: No space left on device\n")


def test_an_edition_without_its_option_is_pointed_to_it(command):
    assert "tajsim edition --edition mine.toml" in command("edition", "mine.toml").refusal()


def test_detail_without_a_stored_run_is_refused(command):
    assert "add --run" in command("simulate", "random", "--detail", "visits").refusal()
