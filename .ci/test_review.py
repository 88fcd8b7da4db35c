"""`review` and `advise` with the real judge. The margins must hold for any sound network."""

import copy
import json
import re
import runpy
from pathlib import Path
from types import SimpleNamespace

import pandas as pd
import pytest
from stories import example_game

import tajsim
from tajsim.analyses.review.sample_games import point_scale
from tajsim.simcore.edition import load_edition

ROOT = Path(__file__).parents[1]
POSITION = ROOT / "examples" / "positions" / "last-night.toml"
QUICK = {"effort": 0.1, "seed": 1, "jobs": 1}


@pytest.fixture(scope="module")
def benchmark():
    """Its deals are seeded, and are not those of the fit."""
    return SimpleNamespace(**runpy.run_path(str(ROOT / "benchmarks" / "review.py")))


def records(folder, games, *lineup, **options):
    tajsim.simulate(*lineup, games=games, seed=11, jobs=1, run=folder / "run", **options)
    return tajsim.replay(folder / "run", f"1-{games}")


def test_a_stored_game_and_its_record_get_one_review_with_the_promised_keys(command):
    command("simulate", "greedy", "--players", 3, "--games", 2, "--seed", 1, "--run", "run")
    Path("games.jsonl").write_text(command("replay", "run", "--game", "1-2", "--json").out)
    options = ("--game", 2, "--seat", 3, "--seed", 5, "--effort", 0.1)
    review = command("review", "run", *options, "--json", "--jobs", 1).json
    assert command("review", "games.jsonl", *options, "--json", "--jobs", 2).json == review

    record = json.loads(Path("games.jsonl").read_text().splitlines()[1])
    turns = [e for e in record["events"] if e.get("seat") == 3 and e["type"] != "special"]
    decisions = sum(1 + len(e.get("palaces", ())) + len(e.get("drafted", ())) for e in turns)
    losses = [row["loss"] for row in review["moves"]]
    assert (len(losses), losses) == (decisions, sorted(losses, reverse=True))
    for row in review["moves"]:
        assert (row["seat"], 0 <= row["low"] <= row["loss"] <= row["high"]) == (3, True)
        assert 0 <= row["points_low"] <= row["points"] <= row["points_high"]
        assert row["loss"] == row["points"] == 0 or (row["move"] != row["best"] and row["reason"])
    (seat,) = review["seats"]
    assert seat["lead"] == record["scores"][2] - max(record["scores"][:2])
    for table in ("moves", "habits"):
        assert sum(row["points"] for row in review[table]) == pytest.approx(seat["points"])
    for visit in range(1, 13):
        chances = [row["chance"] for row in review["chances"] if row["visit"] == visit]
        assert (len(chances), sum(chances)) == (3, pytest.approx(1))
    text = command("review", "run", *options).out
    worst = next(row for row in review["moves"] if row["verdict"])
    assert f"1.  Visit {worst['visit']}, seat 3" in text


def test_several_games_are_reviewed_as_each_is_alone_and_summed(command):
    command("simulate", "greedy", "random", "expert", "--games", 3, "--seed", 1, "--run", "run")
    for game in (1, 2, 3):
        Path(f"{game}.json").write_text(command("replay", "run", "--game", game, "--json").out)
    options = ("--player", "random", "--seed", 5, "--effort", 0.1, "--jobs", 1)
    review = command("review", "run", "--game", "1-3", *options, "--json").json
    assert command("review", "1.json", "2.json", "3.json", *options, "--json").json == review
    assert command("review", "2.json", *options, "--json").json["seats"] == review["seats"][1:2]
    assert sorted(row["seat"] for row in review["seats"]) == [1, 2, 3]
    (player,), lost = review["players"], sum(row["points"] for row in review["seats"])
    assert sum(row["points"] for row in review["habits"]) == pytest.approx(lost)
    assert (player["games"], player["points"]) == (3, pytest.approx(lost / 3))
    text = command("review", "1.json", "2.json", *options, "--html", "page.html").out
    assert text.startswith("2 games") and "1.  Game " in text and Path("page.html").exists()


def test_a_planted_habit_heads_the_habits(tmp_path):
    script = tmp_path / "shy.toml"
    script.write_text(
        'format = 1\nextends = "master"\n[[rules]]\nwhen = "visit > 4"\ndo = "pass"\n'
    )
    review = tajsim.review(records(tmp_path, 3, "master", script, "master"), player="shy", **QUICK)
    first, second = review.habits.head(2).itertuples()
    assert (first.habit, first.low > second.high) == ("withdrawing too early", True)


def test_a_card_that_the_seat_never_saw_changes_none_of_its_ratings():
    record = example_game()
    del record["scores"], record["events"][20:]
    other = copy.deepcopy(record)
    played = {card for event in record["events"] for card in event.get("cards", ())}
    unseen = next(n for n, card in enumerate(other["hands"][2]) if card not in played)
    other["hands"][2][unseen] = "white:princess"
    reviews = [tajsim.review(each, seat=1, **QUICK) for each in (record, other)]
    assert reviews[0].moves.equals(reviews[1].moves)
    assert not reviews[0].chances.equals(reviews[1].chances)


def test_stated_losses_are_real_in_games_played_to_the_end(benchmark):
    rows = benchmark.held_out(benchmark.Bench(), deals=20)
    assert 0.8 < benchmark.slope(rows, "points", "points_real")[0] < 1.25
    for unit in ("points", "chance"):
        assert benchmark.covered(rows, unit) > 0.9
        for _, third in rows.groupby("third"):
            slope, error = benchmark.slope(third, unit, f"{unit}_real")
            assert 0.8 - error < slope < 1.25 + error and error < 0.5
    # The best of many noisy figures is overrated most where the move made was good.
    strong = rows[rows.player.isin(["master", "expert"])]
    assert strong.points.sum() < 1.5 * strong.points_real.sum()


def test_the_chances_are_calibrated(benchmark):
    bench = benchmark.Bench(players=3)
    bench.judge.effort = 0.1
    said = bench.luck(benchmark.CHECKING, games=120).explode("chances").astype(float)
    bands = said.groupby(pd.cut(said.chances, [-1, 0.15, 0.5, 1]), observed=False)
    assert (abs(bands.chances.mean() - bands.win.mean()) < 0.1).all()
    assert ((said.chances - said.win) ** 2).mean() < 0.9 * ((1 / 3 - said.win) ** 2).mean()


def test_seats_rank_and_are_graded_as_their_strategies(benchmark):
    bench = benchmark.Bench()
    bench.judge.effort = 0.25
    seats = bench.mixed_tables(benchmark.CHECKING, games=8)
    lost = seats.groupby("player").points.mean()
    assert list(lost.sort_values().index) == ["master", "expert", "greedy", "random"]
    assert (seats.grade == seats.player).mean() > 0.5


def test_a_planted_blunder_heads_the_list(tmp_path):
    """A master is made to pass in the last visit, whose Taj Mahal decides the game."""
    script = tmp_path / "quitter.toml"
    script.write_text(
        'format = 1\nextends = "master"\n[[rules]]\nwhen = "visit = 2"\ndo = "pass"\n'
    )
    rich = {"rules.visits": 2, "rules.taj_mahal_points": 30}
    found = 0
    for record in records(tmp_path, 6, "master", script, "master", seating="fixed", set=rich):
        worst = tajsim.review(record, seat=2, **QUICK).moves.iloc[0]
        found += (worst.visit, worst.move, worst.mistake) == (2, "withdraw", True)
    assert found >= 4


def test_advice_finds_the_one_move_that_wins_and_knows_that_it_does():
    """Alone in the last visit, 6 behind, and the tile's three goods score more than that."""
    seat = {"hand": ["red:elephant+elephant", "green:general+mogul"], "score": 30}
    seat |= {"goods": ["rice", "tea", "spice", "jewel"] * 5, "played": []}
    rival = {"score": 38, "hand_size": 0, "won": ["general", "mogul"]}
    others = {2: rival, 3: {"score": 0, "withdrawn": True}}
    table = {"players": 3, "visit": 12, "seat": 1, "seats": {1: seat, **others}}
    moves = tajsim.advise(table, **QUICK).moves.set_index("move")
    assert moves.index[0] == "play red:elephant+elephant"
    assert moves.chance.iloc[0] > 0.95
    assert moves.chance.iloc[1:].max() < 0.05


def at_three(visit, own, rivals, **more):
    """The seat that starts the visit is to move."""
    seat = (visit - 1) % 3 + 1
    seats = {number: own if number == seat else rivals for number in (1, 2, 3)}
    return {"players": 3, "visit": visit, "seat": seat, "seats": seats, **more}


def test_advice_counts_a_gift_that_is_still_to_come():
    table = at_three(11, {"score": 60, "hand": ["red:monk+elephant"]}, {"score": 30}, province="C")
    gift = {"rules.gifts": [{"seat": 1, "visit": 12, "points": 100}]}
    assert tajsim.advise(table, **QUICK).moves.chance[0] > 0.7
    assert tajsim.advise(table, set=gift, **QUICK).moves.chance[0] < 0.01


def test_two_orders_of_one_draft_are_rated_alike():
    display = ["white:princess", "violet:vizier+princess", "green:general+monk"]
    display += ["yellow:general+monk", "red:vizier+mogul"]
    own = {"hand": ["violet:monk+princess", "violet:princess+elephant"]}
    table = at_three(1, own, {}, province="C", display=display, then=["withdraw"])
    first, second, third = tajsim.advise(table, **QUICK).moves.head(3).itertuples()
    assert (second.chance, second.loss_high, second.points_high) == (first.chance, 0, 0)
    assert third.points_high > 0


def test_advice_is_in_order_and_far_behind_it_is_in_points():
    hand = ["red:elephant+elephant", "red:monk+elephant", "green:general+mogul", "white:elephant"]
    for score in (0, 42):
        table = at_three(12, {"score": score, "hand": hand}, {"score": 40})
        for seed in (1, 2, 3):
            moves = tajsim.advise(table, **QUICK | {"seed": seed}).moves
            assert moves.chance[0] == moves.chance.max() and moves.points.max() > 1
            assert (moves.chance + moves.loss).tolist() == pytest.approx(
                [moves.chance[0]] * len(moves)
            )


def test_thresholds_follow_the_editions_scale():
    """A visit's points differ by about 4 in the standard game, and here by up to 100."""
    assert point_scale(load_edition(), 4) == 1
    assert 5 < point_scale(load_edition(None, {"rules.palace_points": 100}), 4) < 25


def test_advice_on_a_typed_position_says_what_it_assumed(command):
    advice = command("advise", POSITION, "--seed", 1, "--effort", 0.1, "--json").json
    assert len(advice["moves"]) == 1 + 2 * 2
    assert all(row["low"] <= row["chance"] <= row["high"] for row in advice["moves"])
    assert "- Cards in hand: seat 2 holds 6." in command("advise", POSITION, "--effort", 0.1).out


def test_advice_on_a_record_takes_the_decision_at_that_event():
    for at, first in ((1, "withdraw"), (5, "withdraw"), ("5.1", "build G1"), ("5.3", "draft")):
        advice = tajsim.advise(example_game(), at=at, **QUICK)
        assert (advice.visit, advice.seat) == (1, 1)
        assert any(move.startswith(first) for move in advice.moves.move)


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ("review game.json --seat 4", "seat must be"),
        ("review game.json --arm 1", "--arm goes only with a run"),
        ("review game.json --html game.json", "must end in .html"),
        ("review game.json --effort 0", "effort must be"),
        ("review game.json --judge greedy", "greedy cannot judge"),
        ("advise game.json --game 1-2", "one game at a time"),
        ("review game.json --seat 1 --player you", "not both"),
        ("review game.json --player nobody", "player"),
        ("review game.json game.json --game 1-2", "it has no game"),
        ("review .", "choose one with --game"),
        ("review absent.json", "no such file"),
        ("advise game.json", "choose one of its events with --at"),
        ("advise game.json --at 999", "the event must be"),
        ("advise game.json --at 2.1", "has 0 palaces and drafts"),
        ("advise game.json --at x", "--at is an event's number"),
        ("advise game.json --at 2 --set rules.visits=3", "a record holds its edition"),
        (f"advise {POSITION} --at 2", "only with a record"),
        ("play --out game.json --port 0", "play did not write it"),
        ("play --out game.txt", "must end in .json"),
        ("play --seat 5 --port 0", "seat must be"),
        ("play greedy greedy --players 5", "make 3 players, not 5"),
    ],
)
def test_bad_input_is_refused_and_changes_nothing(command, arguments, cause):
    Path("game.json").write_text(text := json.dumps(example_game()))
    assert cause in command(*arguments.split()).refusal()
    assert [(path.name, path.read_text()) for path in Path().iterdir()] == [("game.json", text)]


def test_the_examples_in_the_manual_run(command):
    page = (ROOT / "docs" / "playing.md").read_text("utf-8")
    Path("short.toml").write_text(re.search(r"```toml\n(.*?)```", page, re.DOTALL)[1])
    assert command("advise", "short.toml", "--effort", 0.1, "--json").json["moves"]
    names = {}
    exec(re.search(r"```python\n(.*?)```", page, re.DOTALL)[1], names)
    for table in ("moves", "seats", "players", "habits", "chances"):
        row = re.search(rf"^\| `{table}` \|(.*)", page, re.MULTILINE)[1]
        assert re.findall(r"`(\w+)`", row) == list(getattr(names["review"], table))
