"""A game told for a terminal."""

import re
from collections import Counter
from random import Random
from types import SimpleNamespace

import pytest
from stories import RULE, STRATEGIES, awkward_game, example_game

from tajsim.analyses.review.placing_cards import Whereabouts, place_cards
from tajsim.reports.replay import replay_page, tell_game
from tajsim.reports.replay.scoring import chain_from
from tajsim.simcore.box import open_box
from tajsim.simcore.edition import Setup, load_edition
from tajsim.simcore.engine.state import TURN
from tajsim.simcore.errors import InputError
from tajsim.simcore.moves import encode, read_move
from tajsim.simcore.position import Position
from tajsim.simcore.recorder import Recorder


def told(record):
    return " ".join(tell_game(record).split())


def test_every_move_is_told_within_the_width_of_a_terminal():
    record = example_game()
    text = tell_game(record)
    kinds = [event["type"] for event in record["events"]]
    for kind, words in [("visit", "\nVisit "), ("play", " plays "), ("special", " hands in ")]:
        assert text.count(words) == kinds.count(kind)
    assert text.count(" withdraws ") == 3 * 12
    assert max(map(len, text.splitlines())) <= 100
    assert text.endswith("Seat 1 wins with 73 points.")


@pytest.mark.parametrize(
    "passage",
    [
        "Visit 1: province G, whose tile shows rice.",
        "Seat 1 withdraws and wins the general and mogul. "
        "Builds the general's palace on G3 and takes its card tile. Builds the crown palace on G1. "
        "Draws white elephant from the deck. Scores 1 point (palace 1), and now has 1. "
        "Drafts violet monk+elephant, violet mogul+elephant.",
        "Builds the princess's palace on G1. Takes the province tile: rice. Scores 2 points",
        "Seat 2 plays violet princess+elephant with white mogul.",
        "Seat 3 hands in 2 general tokens for the special card “elephant”, taken from seat 1.",
        "on Agra and takes the Taj Mahal.",
        "For the cards in hand, seat 1 scores 5, seat 2 scores 8",
    ],
)
def test_the_example_in_the_words_of_the_game(passage):
    assert passage in told(example_game())


@pytest.mark.parametrize(
    "passage",
    [
        f"Seat 2 ({STRATEGIES[1]}) starts on 3 and is dealt",
        "Seat 1 is given the special card “<u>bazaar</u>”.",
        "Seat 3 is given a good: rice. Scores 1 point, and now has 1. Seat 3 is given nothing",
        f"Draws white general from the deck. Scores 1 point, and now has 1. Why (turn): {RULE}",
        "Seat 2 withdraws without playing. Draws white mogul from the deck.",
        "Has no palace to build for the monk.",
        "connections bonus special hand start score strategy 1 3 1 0 10 1 5 0 20 </script>",
    ],
)
def test_gifts_reasons_and_sources_are_told(passage):
    assert passage in told(awkward_game())


def test_a_tie_stands_unless_the_edition_breaks_it():
    record = example_game() | {"scores": [73, 55, 73]}
    record["edition"]["house_rules"] = [{"on": "game_ends", "when": "seat = 3", "do": "score 10"}]
    record["events"].append({"type": "house_rule", "rule": 1, "seat": 3, "points": 10, "score": 73})
    assert tell_game(record).endswith("Seats 1 and 3 tie with 73 points.")
    record["edition"]["rules"] = {"tie_break": [3]}
    assert tell_game(record).endswith("Seat 3 wins with 73 points, on the tie-break.")


def test_a_name_cannot_steer_the_terminal():
    text = tell_game({**example_game(), "strategies": ["\x1b[2Jwipe", "b", "c"]})
    assert "\x1b" not in text
    assert r"\x1b[2Jwipe" in text


def test_no_name_reaches_the_page_as_markup():
    page = replay_page([awkward_game()])
    assert page.count("</script>") == 2
    assert not any(markup in page for markup in ("<b>", "<u>", "<i>", "<img", "<!--"))


def test_a_page_needs_a_game():
    with pytest.raises(InputError, match="at least one game"):
        replay_page([])


def first_visit(*turns, **edition):
    """The start of a game with these turns, each a card or None to withdraw, told in one line."""
    return told(recorded(turns, **edition))


def recorded(turns, **edition):
    box = open_box(load_edition({"extends": "standard", **edition}), 3, Setup())
    position = Position(box, 1, [1] * 5)
    hands = [["red:mogul+elephant"], ["red:vizier+elephant", "red:elephant+elephant"]]
    hands += [["red:general+mogul", "red:vizier+elephant"]]
    hands = [
        Counter(hand + [f"{colour}:monk+elephant", f"{colour}:vizier+elephant"] * 3)
        for hand, colour in zip(hands, ("yellow", "green", "violet"), strict=True)
    ]
    hands = [Counter(list(hand.elements())[:6]) for hand in hands]
    place_cards(position, Whereabouts(hands, [Counter()] * 3, [], Counter(), Counter()), Random(1))
    recorder = Recorder(position)
    for card in turns:
        move = read_move(f"play {card}" if card else "withdraw")
        while move:
            assert recorder.make(encode(box, recorder.table, move))
            move = recorder.table.phase != TURN and position.legal_moves()[0]
    return recorder.record()


def test_a_withdrawal_says_why_each_symbol_wins_nothing_and_what_lapses():
    bids = ["red:mogul+elephant", "red:vizier+elephant", "red:general+mogul"]
    more = [None, None, "red:vizier+elephant", None]
    text = first_visit(*bids, *more, rules={"bans": [{"seat": 2, "ban": "elephant"}]})
    assert "Mogul 1–1 with seat 3; a tie wins nothing. Elephant 1–1 with seat 2; a tie" in text
    assert "Elephant: this edition does not let seat 2 win it." in text
    assert "Vizier: already won by seat 2." in text
    assert "Nobody has won the monk and princess: they lapse." in text
    assert "mogul and elephant: they lapse, with the province tile." in first_visit(
        None, None, None
    )
    text = first_visit(bids[0], "red:elephant+elephant", None, None)
    assert "Elephant 1–2, behind seat 2." in text


def test_the_sources_of_every_withdrawal_sum_to_the_points_that_the_record_gives():
    found = re.findall(r"Scores (\d+) points? \((.*?)\)", told(example_game()))
    assert len(found) > 25
    assert any("connections" in sources for _, sources in found)
    for points, sources in found:
        assert int(points) == sum(map(int, re.findall(r"\d+", sources)))


def test_a_chain_takes_the_shortest_way_to_each_province_and_no_other_road():
    homes = {"a1": "A", "a2": "A", "b1": "B", "b2": "B", "c1": "C", "d1": "D", "e1": "E"}
    roads = [("a1", "b1"), ("b2", "b1"), ("c1", "b1"), ("c1", "b2"), ("c1", "d1"), ("d1", "e1")]
    board = SimpleNamespace(cities=homes, roads=roads)
    provinces, used = chain_from(board, "A", ["a1", "b1", "b2", "c1", "e1"])
    assert (provinces, sorted(used)) == (["B", "C"], [("a1", "b1"), ("b1", "c1")])


def test_a_seat_learns_of_drafts_and_gifts_what_its_strategy_would():
    record = awkward_game()
    for remembered in (True, False):
        record["edition"]["rules"]["remember_drafts"] = remembered
        text = " ".join(tell_game(record, 1).split())
        assert ("Seat 2 is given white princess" in text) == remembered
        assert ("Drafts green monk+elephant" in text) == remembered
        assert ("Drafts 2 cards" in text) != remembered
        assert "Drafts white monk" in text


def test_an_altered_edition_is_named_with_its_changes():
    record = example_game()
    assert "Altered" not in tell_game(record)
    record["edition"] |= {"name": "poor", "rules": {"palace_limit": 99}}
    assert "Edition “poor”: A limit of 99 palaces." in told(record)


def test_a_house_rule_is_told_as_it_applies_and_keeps_hidden_cards_secret():
    actions = ("draw 1", "score -2", "take 1 card from the next rival")
    rules = [{"why": "Mercy", "on": "withdraw", "do": "take back 1"}]
    rules += [{"on": "withdraw", "when": "seat = 1", "do": do} for do in actions]
    record = recorded(["red:mogul+elephant", None, "red:general+mogul", None], house_rules=rules)
    (drawn,), (taken,) = (record["events"][-n][key] for n, key in ((3, "drawn"), (1, "taken")))
    text, seen = told(record), " ".join(tell_game(record, 3).split())
    assert "seat 1 takes back red mogul+elephant. “Mercy”: When you withdraw, take back 1" in text
    assert f"House rule 2: seat 1 draws {drawn.replace(':', ' ')}." in text
    assert "House rule 3: seat 1 loses 2 points, and now has -1." in text
    assert f"House rule 4: seat 1 takes {taken.replace(':', ' ')} from seat 2." in text
    assert "seat 1 draws 1 card." in seen and "seat 1 takes 1 card from seat 2." in seen
