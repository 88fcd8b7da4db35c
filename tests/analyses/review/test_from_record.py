"""A record, which has no seed, must lead the engine through the positions that made it."""

import copy
import json
import random
import re

import numpy as np
import pytest
from house_rules import any_rule, with_rules
from playing import arm_of, record as played
from stories import example_game

from tajsim import InputError
from tajsim.analyses.review.from_record import play_record
from tajsim.analyses.review.reading import pick_record
from tajsim.reports.replay import replay_page, tell_game
from tajsim.simcore.box import open_box
from tajsim.simcore.edition import Setup, load_edition
from tajsim.simcore.engine.state import GAME_OVER
from tajsim.simcore.moves import encode
from tajsim.simcore.position import Position, view_of
from tajsim.simcore.recorder import Recorder

GIFTS = [
    {"seat": 1, "visit": 3, "card": "white"},
    {"seat": 2, "visit": 9, "card": "elephant"},
    {"seat": 2, "visit": 2, "special": "points"},
    {"seat": 1, "visit": 4, "token": "monk"},
]
HOUSE_RULES = [
    {"on": "withdraw", "when": "cards_played >= 2 and chance < 0.6", "do": "take back 1"},
    {"on": "play", "when": "chance < 0.2", "do": "discard 1"},
    {"on": "visit_opens", "when": "hand_size < 6", "do": "draw 1"},
    {"on": "visit_ends", "when": "chance < 0.3", "do": "start the next visit"},
    {"on": "visit_ends", "when": "chance < 0.2", "do": "gain a monk token"},
    {"on": "game_ends", "do": "score cards(white)"},
    {"on": "game_ends", "do": "gain tea"},
]
BY_CHANCE = [
    {"on": "withdraw", "do": "take back 3 * chance"},
    {"on": "withdraw", "do": "discard 1 + 2 * chance"},
    {"on": "visit_opens", "do": "draw 3 * chance"},
]
EDITIONS = {
    "standard": (5, {}),
    "gifts": (3, {"rules.gifts": GIFTS, "rules.remember_drafts": False, "rules.crown_first": True}),
    "draws": (4, {"specials.points": {"draw": 2, "returns": False}, "rules.display_shortfall": -2}),
    "short": (2, {"rules.visits": 7, "rules.hand_limit": 7, "rules.palace_limit": 5}),
    "blind": (4, {"rules.blind_draft": True, "rules.turn_order": "trailing"}),
    "house": (3, {"house_rules": HOUSE_RULES, "rules.hand_limit": 9}),
    "sizes by chance": (3, {"house_rules": BY_CHANCE, "rules.hand_limit": 7, "rules.visits": 4}),
}


def random_game(players, settings, seed):
    """Its record, and the engine's own position before each move."""
    box = open_box(load_edition(None, settings), players, Setup())
    recorder, chance, positions = Recorder(Position(box, seed, [1] * 5)), random.Random(seed), []
    while recorder.table.phase != GAME_OVER:
        positions.append(recorder.position.copy())
        moves = recorder.position.legal_moves()
        move = moves[0] if chance.random() < 0.2 else chance.choice(moves)
        assert recorder.make(encode(box, recorder.table, move))
    return json.loads(json.dumps(recorder.record())), positions


def decisions_of(record):
    return play_record(record).decisions


def what_the_mover_knows(position):
    view, table = view_of(position, position.table.seat), position.table
    counts = table.hidden.tolist(), table.hidden_symbols, table.maybe_in_deck.tolist()
    return view | {"display": sorted(view["display"]), "counts": counts}


@pytest.mark.parametrize("name", EDITIONS)
def test_each_decision_is_found_as_the_engine_had_it(name):
    record, positions = random_game(*EDITIONS[name], seed=3)
    decisions = decisions_of(record)
    assert len(decisions) == len(positions)
    for decision, real in zip(decisions, positions, strict=True):
        assert what_the_mover_knows(decision.position) == what_the_mover_knows(real)
        assert np.array_equal(decision.position.secrets.hands, real.secrets.hands)


def test_a_rule_that_moves_other_than_its_number_of_cards_is_refused():
    rules = {"house_rules": [{"on": "visit_opens", "do": "draw 1"}], "rules.visits": 1}
    record, _ = random_game(2, rules, seed=1)
    record["events"][1]["drawn"] = []
    with pytest.raises(
        InputError, match=r"event 2: its drawn of seat 1 is \[\], but the rules give"
    ):
        decisions_of(record)


@pytest.mark.parametrize("name", ["house", "sizes by chance"])
def test_a_record_without_its_rolls_of_chance_is_followed_too(name):
    record, positions = random_game(*EDITIONS[name], seed=3)
    del record["rolls"]
    assert decisions_of(record)[-1].position.hand(0) == positions[-1].hand(0)


@pytest.mark.parametrize(
    ("key", "value", "cause"),
    [
        ("scores", 999, r"the scores are \[999, "),
        ("wins", 0.25, r"the wins are \[0.25, "),
        ("points", {"house": 999}, "the points are .*999"),
    ],
)
@pytest.mark.parametrize("has_rolls", [True, False])
def test_an_edited_result_is_refused_under_house_rules_too(key, value, cause, has_rolls):
    record, _ = random_game(*EDITIONS["sizes by chance"], seed=3)
    record[key][0] = value
    if not has_rolls:
        del record["rolls"]
    with pytest.raises(InputError, match=cause):
        decisions_of(record)


def test_an_edited_effect_of_a_house_rule_is_refused():
    rules = {"house_rules": [{"on": "game_ends", "do": "score 3"}], "rules.visits": 1}
    record, _ = random_game(2, rules, seed=1)
    record["events"][-1]["points"] += 996
    record["events"][-1]["score"] += 996
    record["scores"][1] += 996
    with pytest.raises(InputError, match="points of seat 2 is 999, but the rules give 3"):
        decisions_of(record)


def test_a_rule_reads_the_card_that_the_rule_before_it_drew():
    rules = [{"on": "withdraw", "do": "draw 1"}]
    rules += [{"on": "withdraw", "when": "cards(white) > 0", "do": "score 1"}]
    for game in range(1, 5):
        record = played(arm_of(["expert"] * 3, with_rules(rules)), game)
        assert play_record(record).events == record["events"]


def test_a_record_that_the_engine_did_not_write_is_followed():
    record = example_game()
    turns = [each.event for each in decisions_of(record) if each.is_turn]
    kinds = [event["type"] for event in record["events"]]
    assert turns == [n for n, kind in enumerate(kinds, 1) if kind in ("play", "withdraw")]


def spoilt(path, value):
    record = part = copy.deepcopy(example_game())
    for key in path[:-1]:
        part = part[key]
    part[path[-1]] = value
    return record


@pytest.mark.parametrize(
    ("path", "value", "cause"),
    [
        (("events", 1, "seat"), 2, "event 2: seat 2 moves, but it is seat 1's turn"),
        (("events", 1, "seat"), 4, "event 2: there is no seat 4"),
        (("events", 1, "cards"), ["red:monk+elephant"], "event 2: seat 1 cannot play"),
        (("events", 1, "cards"), ["red:monk+elefant"], "did you mean 'elephant'"),
        (("events", 1), {"type": "play", "seat": 1}, "this play event has no cards"),
        (("events", 4, "score"), 9, "event 5: its score of seat 1 is 9, but the rules give 1"),
        (("events", 4, "palaces"), {"general": "A1", "mogul": "G1"}, "cannot build A1"),
        (("events", 4, "palaces"), {"mogul": "G1"}, "builds no palace for it"),
        (("events", 4, "drafted"), [], "event 5: seat 1 drafts too few cards"),
        (("events", 4, "drawn"), [], r"event 5: its drawn of seat 1 is \[\], but the rules give"),
        (("events", 0, "number"), 2, "event 1: its number is 2, but the rules give 1"),
        (("events", 0, "display"), [], r"event 1: its display is \[\], but the rules give"),
        (("events",), [], "the events stop before the game is over"),
        (("hands", 0), ["red:mogul+vizier"] * 6, "is in 6 places, but the box holds 1"),
        (("hands",), [[]], "hands has 1 entries, for 3 players"),
        (("scores",), [73, 55, 64], r"but the rules give \[73, 55, 63\]"),
        (("setup",), {}, "setup must have both"),
        (("format",), 2, "upgrade tajsim"),
    ],
)
def test_a_record_that_breaks_the_rules_is_refused_with_the_cause(path, value, cause):
    with pytest.raises(InputError, match=cause):
        decisions_of(spoilt(path, value))


def test_one_of_several_records_is_picked_by_its_number():
    lines = "\n".join(json.dumps(example_game() | {"game": game}) for game in (7, 8))
    assert pick_record(lines, "file", 8)["game"] == 8
    for text, game, cause in [
        (lines, None, "holds 2 games; choose one with --game"),
        (lines, 9, "no game 9; it holds 7, 8"),
        (lines[:-9], 7, "line 2, column .*not valid JSON"),
        ('{"seed": 1}', None, "not a game record"),
        (" ", None, "it is empty"),
    ]:
        with pytest.raises(InputError, match=cause):
            pick_record(text, "file", game)


@pytest.mark.parametrize("seed", range(16))
def test_records_under_any_house_rules_are_followed_told_and_drawn(seed):
    chance = random.Random(seed)
    players, settings = chance.choice(list(EDITIONS.values()))
    rules = with_rules([any_rule(chance) for _ in range(5)], rules={})
    del rules["extends"]
    record, positions = random_game(players, settings | rules | {"rules.visits": 9}, seed)
    decisions = decisions_of(record)
    for decision, real in zip(decisions, positions, strict=True):
        assert np.array_equal(decision.position.secrets.hands, real.secrets.hands)
        assert np.array_equal(decision.position.table.known, real.table.known)
        assert np.array_equal(decision.position.table.score, real.table.score)
    kinds = [event["type"] for event in record["events"]]
    told = re.findall(r"House rule \d: ", tell_game(record))
    assert len(told) == kinds.count("house_rule") + kinds.count("choice")
    assert replay_page([record], 1).count('"kind":"house_rule"') == kinds.count("house_rule")
