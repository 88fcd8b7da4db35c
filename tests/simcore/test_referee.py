"""The referee accepts a true record of the standard game, and finds errors planted in it."""

import json
import subprocess
import sys
from pathlib import Path

import pytest
from referee import Foul, check_greedy, check_record

TESTS = Path(__file__).parents[1]


@pytest.fixture
def record():
    return json.loads((TESTS / "data" / "example-game.json").read_text())


def test_the_example_is_a_legal_game_of_three_greedy_players(record):
    check_record(record)
    check_greedy(record, [1, 2, 3])


def test_the_referee_does_not_import_the_product():
    code = "import referee, sys; sys.exit('tajsim' in sys.modules)"
    subprocess.run([sys.executable, "-c", code], cwd=TESTS / "support", check=True)


def test_the_order_of_symbols_does_not_matter(record):
    record["events"][1]["cards"] = ["yellow:mogul+general"]
    record["edition"]["deck"] = {"red": {"elephant+vizier": 3}}
    check_record(record)


@pytest.mark.parametrize(
    ("event", "change", "cause"),
    [
        (1, {"number": 2}, "visit number"),
        (1, {"display": ["white:monk"] * 4}, "number of cards in the display"),
        (1, {"display": ["white:monk"] * 5}, "white:monk is not in the deck"),
        (2, {"seat": 2}, "seat to move"),
        (2, {"cards": ["red:monk+elephant"]}, "not in the hand"),
        (2, {"cards": ["yellow:general+mogul", "special:points"]}, "not in the hand"),
        (2, {"cards": ["white:elephant"]}, "one coloured card"),
        (2, {"cards": ["green:vizier+princess", "green:general+elephant"]}, "white or special"),
        (3, {"cards": ["red:vizier+elephant", "white:mogul", "white:elephant"]}, "at most one"),
        (2, {"drawn": ["white:monk"]}, "number of cards drawn"),
        (2, {"score": 1}, "score of seat 1"),
        (5, {"palaces": {"general": "G3"}}, "mogul's palace was won but not built"),
        (5, {"palaces": {"general": "G3", "mogul": "G1", "monk": "G2"}}, "palaces built"),
        (5, {"palaces": {"general": "A1", "mogul": "G1"}}, "is on A1"),
        (5, {"palaces": {"general": "G2", "mogul": "G3"}}, "number of cards drawn"),
        (5, {"prizes": ["general"]}, "prizes"),
        (5, {"province_tile": True}, "province tile"),
        (5, {"drawn": []}, "number of cards drawn"),
        (5, {"drafted": ["violet:monk+elephant"]}, "number of cards drafted"),
        (5, {"drafted": ["violet:monk+elephant"] * 2}, "not in the display"),
        (6, {"palaces": {"vizier": "G3"}}, "is on G3"),
        (6, {"province_tile": True}, "province tile"),
        (9, {"seat": 1}, "seat to move"),
        (15, {"card": "special:mogul"}, "special card"),
        (15, {"seat": 2}, "special card"),
        (20, {"cards": ["violet:monk+general"]}, "must follow its colour"),
    ],
)
def test_a_planted_error_is_found_at_its_event(record, event, change, cause):
    record["events"][event - 1].update(change)
    with pytest.raises(Foul, match=f"^event {event}: .*{cause}"):
        check_record(record)


def test_every_event_is_needed_and_every_score_is_checked(record):
    events = record["events"]
    for index, event in enumerate(events):
        with pytest.raises(Foul):
            check_record({**record, "events": events[:index] + events[index + 1 :]})
        if "score" in event:
            wrong = {**event, "score": event["score"] + 1}
            with pytest.raises(Foul, match=f"^event {index + 1}: score"):
                check_record({**record, "events": [*events[:index], wrong, *events[index + 1 :]]})


@pytest.mark.parametrize(
    ("plant", "cause"),
    [
        (lambda r: r["events"].append(r["events"][-1]), "already over"),
        (lambda r: r["setup"]["province_order"].reverse(), "last province"),
        (lambda r: r["setup"]["province_order"].pop(0), "provinces visited"),
        (lambda r: r["setup"]["bonus_tiles"].update(A2="rice"), "bonus tiles"),
        (lambda r: r["setup"]["bonus_tiles"].update(A1="tea"), "cities with a bonus tile"),
        (lambda r: r["hands"][1].pop(), "dealt to seat 2"),
        (lambda r: r.update(scores=[73, 55, 64]), "final scores"),
        (lambda r: r.update(wins=[0.5, 0, 0.5]), "wins"),
        (lambda r: r.update(points=[{"goods": score} for score in r["scores"]]), "by source"),
    ],
)
def test_a_planted_error_outside_the_moves_is_found(record, plant, cause):
    plant(record)
    with pytest.raises(Foul, match=cause):
        check_record(record)


@pytest.mark.parametrize(
    "changes",
    [
        {"rules": {"connection_points": 2}},
        {"rules": {"palace_points": 0}},
        {"rules": {"taj_mahal_points": 5}},
        {"rules": {"start_player_step": 2}},
        {"rules": {"end_special_points": 0}},
        {"rules": {"end_colour_points": 2}},
        {"rules": {"extra_cards": [0, 0, 1, 0, 0]}},
        {"players": {"3": {"rules": {"starting_points": [0, 1, 0, 0, 0]}}}},
        {"specials": {"elephant": {"tokens": 0}}},
        {"specials": {"elephant": {"returns": False}}},
        {"specials": {"points": {"points": 3}}},
        {"deck": {"yellow": {"mogul+general": 0}}},
        {"deck": {"white": {"elephant": 7}}, "replace": ["deck.white"]},
        {"board": {"roads": []}},
    ],
    ids=str,
)
def test_the_example_is_not_a_game_of_an_altered_edition(record, changes):
    record["edition"].update(changes)
    with pytest.raises(Foul):
        check_record(record)


def test_rules_for_another_table_size_or_an_absent_seat_have_no_effect(record):
    record["edition"]["players"] = {"4": {"rules": {"starting_hand": 9}}}
    record["edition"]["rules"] = {
        "bans": [{"seat": 4, "ban": "white"}],
        "gifts": [{"seat": 5, "points": 3}],
    }
    check_record(record)
