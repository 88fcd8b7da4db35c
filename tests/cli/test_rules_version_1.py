"""What the release 1ab2c30 stored under house rules, whose readings have since changed.

`old.toml` pays the last player after each visit, leaves amounts to chance, and has
`holder_hands_in = false`. Mend the code, never these files.
"""

import json
import tarfile
from pathlib import Path

import pandas as pd
import pytest

import tajsim
from tajsim.analyses.match import Match
from tajsim.analyses.review.from_record import play_record
from tajsim.analyses.review.reading import pick_record


@pytest.fixture(autouse=True)
def stored(command):
    with tarfile.open(Path(__file__).parents[1] / "data/rules-1.tar.xz") as archive:
        archive.extraction_filter = lambda member, path: member
        archive.extractall()


@pytest.mark.parametrize("run", ["run", "masters"])
def test_a_run_replays_and_keeps_its_points_where_they_were(run):
    rows = pd.read_parquet(f"{run}/games")
    records = tajsim.replay(run, "1-3")
    assert [each["scores"] for each in records] == rows.groupby("game").score.agg(list)[:3].tolist()
    scoring = tajsim.analyse(run).scoring.query("source == 'start'").set_index("strategy")["mean"]
    assert scoring.to_dict() == pytest.approx(
        rows.groupby("strategy").points_start.mean().to_dict()
    )


def test_runs_go_on_under_the_old_readings_and_the_same_file_now_plays_otherwise():
    longer = tajsim.resume("run", games=12, jobs=1).games
    assert tajsim.resume("compared", games=24, jobs=1).games.game.max() == 24
    keys = ("house_rules_in_turn", "house_points_as_start", "buyer_hands_in_all")
    asked = {"players": 3, "games": 12, "seed": 1, "jobs": 1, "edition": "old.toml"}
    old = tajsim.simulate("greedy", **asked, set={f"rules.{key}": True for key in keys}, run="old")
    assert longer.score.tolist() == old.games.score.tolist()
    assert (
        longer.score.tolist() != tajsim.simulate("greedy", **asked, run="new").games.score.tolist()
    )


@pytest.mark.parametrize("game", [1, 2, 3])
def test_a_record_is_followed_event_by_event(game):
    record = pick_record(Path("records.json").read_text(), "file", game)
    played = play_record(record).record()
    assert (played["scores"], len(played["events"])) == (record["scores"], len(record["events"]))


def test_a_saved_game_goes_on():
    text = Path("play.json").read_text()
    match = Match.resumed(pick_record(text, "file", None), "file")
    assert match.moves == json.loads(text)["play"]["moves"]
