from pathlib import Path

import pytest

from tajsim.reports.changes import in_words
from tajsim.simcore.edition import load_edition
from tajsim.simcore.edition.rules import Rules

STANDARD = load_edition()
EXAMPLES = Path(__file__).parents[2] / "examples/editions"


@pytest.mark.parametrize(
    ("setting", "words"),
    [
        ("rules.connection_points=2", ["a connection scores 1 → 2"]),
        ("rules.palace_limit=20", ["a limit of 20 palaces"]),
        ("rules.start_player=trailing", ["the lowest score starts"]),
        ("rules.starting_points=[1,0,1]", ["seats 1 and 3 start on 1 point"]),
        ("rules.starting_points=[0,-1,0,2]", ["seats 2 and 4 start on −1 and 2 points"]),
        ("rules.starting_points=[0,0,0,0,3]", []),
        ("rules.extra_cards=[0,2]", ["seat 2 gets 2 extra cards"]),
        ("rules.tie_break=[4,3]", ["ties go to seat 4, then 3"]),
        ("specials.points.points=1", ["the points card scores 2 → 1"]),
        ("specials.colour.tokens=0", ["no colour card"]),
        ("deck.white.elephant=5", ["12 → 10 white cards"]),
        ("name=other", []),
    ],
)
def test_a_change_is_told_as_a_designer_would(setting, words):
    assert in_words(STANDARD, STANDARD.altered([setting]), 4) == words


def test_a_shorter_board_leads_with_its_visits():
    told = in_words(STANDARD, load_edition(EXAMPLES / "short-game.toml"))
    assert told == ["12 → 4 visits", "another board (4 provinces and 16 cities)"]


def test_a_change_for_one_number_of_players_says_so():
    assert in_words(STANDARD, load_edition(EXAMPLES / "catch-up.toml")) == [
        "the lowest score starts",
        "with 5 players, seats 3, 4 and 5 start on 1, 1 and 2 points",
    ]


def test_what_is_taken_away_is_told_too():
    assert in_words(load_edition(EXAMPLES / "early-points-card.toml"), STANDARD, 4) == [
        "no longer: seat 2 starts with the points card",
        "no longer: seat 2 may not win the crown",
    ]


@pytest.mark.parametrize("key", [key for key, value in Rules() if isinstance(value, int)])
def test_every_number_and_switch_of_the_rules_has_words(key):
    old = getattr(STANDARD.rules, key)
    new = not old if isinstance(old, bool) else old + 1
    (told,) = in_words(STANDARD, STANDARD.altered({f"rules.{key}": new}), 4)
    assert ":" not in told


def test_a_house_rule_is_told_with_its_numbers():
    rule = {"why": "Mercy", "on": "withdraw", "when": "cards_played >= long", "do": "take back 1"}
    ruled = STANDARD.altered({"parameters": {"long": 3}, "house_rules": [rule]})
    assert in_words(STANDARD, ruled) == [
        "“Mercy”: When you withdraw, if the number of cards you have played is at least 3, "
        "take back 1 card"
    ]
    assert in_words(ruled, ruled.altered(["parameters.long=4"])) == ["long: 3 → 4"]
