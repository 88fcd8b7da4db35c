"""A game told for a terminal."""

import re
from types import SimpleNamespace

import pytest
from stories import RULE, STRATEGIES, awkward_game, example_game

from tajsim.reports.replay import replay_page, tell_game
from tajsim.reports.replay.scoring import chain_from
from tajsim.simcore.errors import InputError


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
        "seat goods palaces bonus special hand start score strategy 1 3 1 10 1 3 0 18 </script>",
    ],
)
def test_gifts_reasons_and_sources_are_told(passage):
    assert passage in told(awkward_game())


def test_a_tie_stands_unless_the_record_breaks_it():
    tied = {**example_game(), "scores": [73, 55, 73]}
    assert tell_game(tied).endswith("Seats 1 and 3 tie with 73 points.")
    broken = tell_game({**tied, "wins": [0, 0, 1]})
    assert broken.endswith("Seat 3 wins with 73 points, on the tie-break.")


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


def first_visit(*turns, **rules):
    """Visit 1 of the example, to province G, with these turns of (seat, cards or a withdrawal)."""
    record = example_game()
    nothing = {"type": "withdraw", "palaces": {}, "province_tile": False, "drafted": [], "score": 0}
    events = [
        {"seat": seat, **nothing, **turn}
        if isinstance(turn, dict)
        else {"seat": seat, "type": "play", "cards": [turn], "score": 0}
        for seat, turn in turns
    ]
    del record["scores"]
    edition = {**record["edition"], "rules": rules}
    return record | {"edition": edition, "events": [record["events"][0], *events]}


def test_a_withdrawal_says_why_each_symbol_wins_nothing_and_what_lapses():
    bids = [(1, "red:mogul+elephant"), (2, "red:vizier+elephant"), (3, "red:general+mogul")]
    more = [(1, {}), (2, {"prizes": ["vizier"]}), (3, "red:vizier+elephant"), (3, {})]
    text = told(first_visit(*bids, *more, bans=[{"seat": 2, "ban": "elephant"}]))
    assert "Mogul 1–1 with seat 3; a tie wins nothing. Elephant 1–1 with seat 2; a tie" in text
    assert "Elephant: this edition does not let seat 2 win it." in text
    assert "Vizier: already won by seat 2." in text
    assert text.endswith("the general, monk, princess, mogul and elephant: they lapse, with the "
                         "province tile.")  # fmt: skip
    text = told(first_visit(bids[0], (2, "red:elephant+elephant"), (3, {}), (1, {})))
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
    record["edition"] |= {"name": "rich", "rules": {"taj_mahal_points": 9}}
    assert "Edition “rich”: The Taj Mahal tile scores 4 → 9." in told(record)


def test_a_house_rule_is_told_as_it_applies_and_keeps_a_drawn_card_secret():
    record = first_visit((1, "red:mogul+elephant"), (1, {}))
    rules = [
        {"why": "Mercy", "on": "withdraw", "do": "take back 1"},
        {"on": "withdraw", "do": "draw 1"},
        {"on": "withdraw", "do": "score -2"},
    ]
    record["edition"] = {**record["edition"], "house_rules": rules}
    effects = [{"taken_back": ["red:mogul+elephant"]}, {"drawn": ["white:monk"]}, {"points": -2}]
    applied = {"type": "house_rule", "on": "withdraw", "seat": 1}
    for number, effect in enumerate(effects, 1):
        record["events"].append(
            {**applied, "rule": number, "score": effect.get("points", 0)} | effect
        )
    text = told(record)
    assert "House rule 1: seat 1 takes back red mogul+elephant. The rule: Mercy (on" in text
    assert "House rule 2: seat 1 draws white monk." in text
    assert "House rule 3: seat 1 loses 2 points." in text
    assert "House rule 2: seat 1 draws 1 card." in tell_game(record, 2)
