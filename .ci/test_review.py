"""`review` and `advise` with the real judge. The margins must hold for any sound network."""

import copy
import json
import re
from pathlib import Path

import layout
import numpy as np
import pytest
from stories import example_game

import tajsim
from tajsim.analyses.review.rating import Judge
from tajsim.simcore.box import open_box
from tajsim.simcore.edition import Setup, load_edition
from tajsim.simcore.engine import steps
from tajsim.simcore.position import Position

ROOT = Path(__file__).parents[1]
POSITION = ROOT / "examples" / "positions" / "last-night.toml"
QUICK = {"effort": 0.1, "seed": 1, "jobs": 1}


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
        assert row["loss"] == 0 or (row["move"] != row["best"] and row["reason"])
    for visit in range(1, 13):
        chances = [row["chance"] for row in review["chances"] if row["visit"] == visit]
        assert (len(chances), sum(chances)) == (3, pytest.approx(1))
    text = command("review", "run", *options).out
    assert f"1.  Visit {review['moves'][0]['visit']}, seat 3" in text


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


def test_the_chances_are_calibrated():
    """A band's error of 0.1 would be over three standard errors, at one seat in each game."""
    box, judge, said, won = open_box(load_edition(), 3, Setup()), Judge(), [], []
    minds = [layout.mind_of(Position(box, 1, [1] * 5), "master") for _ in range(3)]
    for deal in range(300):
        position = Position(box, 1, [deal] * 5)
        for seat, mind in enumerate(minds):
            steps.take_seat(mind, seat, position.deal)
        for visit in range(1, 13):
            before = position.copy()
            layout.go_on(position)
            if visit in (4, 8, 12):
                said += [each.value for each in judge.chances_of_seats(position, before, deal)]
            while not layout.between_visits(position):
                mind = minds[position.table.seat]
                assert steps.try_move(*position.records, steps.ask(*position.records, mind))
        layout.go_on(position)
        won += position.wins() * 3
    said, won = np.array(said), np.array(won)
    for low, high in ((0, 0.15), (0.15, 0.5), (0.5, 1.01)):
        band = (low <= said) & (said < high)
        assert band.sum() > 250
        assert abs(said[band].mean() - won[band].mean()) < 0.1
    assert np.mean((said - won) ** 2) < 0.85 * np.mean((1 / 3 - won) ** 2)


def test_seats_rank_as_their_strategies_do(tmp_path):
    """By the first three visits, since a seat that is lost has nothing left to lose."""
    lost = {"master": 0, "expert": 0, "random": 0}
    for record in records(tmp_path, 96, *lost):
        stop = [event.get("number") for event in record["events"]].index(4)
        del record["events"][stop:], record["scores"]
        for row in tajsim.review(record, **QUICK).seats.itertuples():
            lost[row.strategy] += row.loss
    assert lost["master"] < lost["expert"] < lost["random"] / 1.4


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
        ("review . --game 1-2", "one game is rated at a time"),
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
    for table in ("moves", "seats", "chances"):
        row = re.search(rf"^\| `{table}` \|(.*)", page, re.MULTILINE)[1]
        assert re.findall(r"`(\w+)`", row) == list(getattr(names["review"], table))
