"""What each action of a script does, and which rule decides."""

from collections import Counter

import pytest
from deciding import Seated, decided, script
from positions import position

ELEPHANTS = ["red:elephant+elephant", "red:monk+elephant", "green:mogul+elephant"]


def test_the_first_rule_that_matches_and_has_a_move_decides():
    scene = position(hands={1: ["red:general+mogul"]})
    rules = [("visit > 1", "pass"), "fight for the elephant", "fight for the mogul", "pass"]
    assert decided(scene, *rules) == (3, "play red:general+mogul")


def test_the_extended_strategy_decides_when_no_rule_does():
    scene = position(hands={1: ["red:general+mogul"]})
    assert decided(scene, ("visit > 1", "pass"), "draft white") == (None, "play red:general+mogul")


def test_as_usual_skips_the_later_rules():
    scene = position(hands={1: ["red:general+mogul"]})
    assert decided(scene, "play as usual", "pass") == (1, "play red:general+mogul")


def test_would_withdraw_asks_the_extended_strategy():
    rule = ("would_withdraw", "stay in")
    rival = {2: ["green:general+mogul"]}
    assert decided(position(hands={1: ["red:general+mogul"]}), rule)[0] is None
    assert decided(position(hands={1: ["red:general+mogul"]}, played=rival), rule)[0] == 1


def test_pass_is_only_for_a_seat_that_has_played_nothing():
    assert decided(position(hands={1: ELEPHANTS}), "pass", "withdraw") == (1, "withdraw")
    scene = position(hands={1: ELEPHANTS}, played={1: ["red:general+mogul"]})
    assert decided(scene, "pass", "withdraw") == (2, "withdraw")


def test_a_ban_on_passing_leaves_those_rules_without_a_move():
    scene = position(hands={1: ELEPHANTS}, rules={"bans": [{"seat": 1, "ban": "pass"}]})
    assert decided(scene, "pass", "withdraw")[0] is None


@pytest.mark.parametrize(
    ("rival_elephants", "cards", "move"),
    [
        (1, 1, "play red:elephant+elephant"),
        (2, 1, None),
        (2, 2, "play red:elephant+elephant white:elephant"),
        (3, 2, None),
        (3, 3, "play red:elephant+elephant white:elephant"),
        (4, 9, None),  # red and white have four in all, which only ties
    ],
)
def test_a_fight_is_joined_only_if_so_many_cards_can_win_it(rival_elephants, cards, move):
    rival = ["yellow:monk+elephant", "yellow:vizier+elephant"] * 2
    scene = position(hands={1: [*ELEPHANTS, "white:elephant"]}, played={2: rival[:rival_elephants]})
    rule, made = decided(scene, f"fight for the elephants up to {cards} cards")
    assert (made if rule else None) == move


def test_cards_already_played_count_towards_the_limit():
    scene = position(hands={1: ELEPHANTS}, played={1: ["red:general+mogul"]})
    assert decided(scene, "fight for goods up to 1 card", "fight for goods up to 2 cards")[0] == 2


def test_no_fight_for_a_prize_that_is_led_or_gone():
    scene = position(hands={1: ELEPHANTS}, played={1: ["red:vizier+elephant"]})
    assert decided(scene, "fight for the elephant")[0] is None
    scene = position(hands={1: ELEPHANTS}, played={3: ["green:vizier+elephant"]}, to_move=3)
    scene.withdraw()
    assert decided(scene, "fight for the elephant", "fight for the crown") == (
        2,
        "play green:mogul+elephant",
    )


def test_fighting_for_a_special_card_takes_the_courtier_that_completes_a_pair():
    hands = {1: ["red:vizier+princess", "green:monk+elephant"]}
    assert decided(position(hands=hands), "fight for a special card")[0] is None
    scene = position(hands=hands, tokens={1: ["monk"]})
    assert decided(scene, "fight for a special card") == (1, "play green:monk+elephant")


def test_playing_a_special_card():
    scene = position(hands={1: ["red:monk+elephant", "special:points"]})
    assert decided(scene, "play the colour card", "play the points card") == (
        2,
        "play red:monk+elephant special:points",
    )


def building(prize="red:monk+elephant", **facts):
    scene = position(played={1: [prize]}, **facts)
    scene.move("withdraw")
    return scene


def test_building_for_connections():
    scene = building(visiting="B", palaces={1: ["C2"]}, tiles={"B2": "+2"})
    assert decided(scene, "build for connections") == (1, "build B3")
    assert decided(building(visiting="B"), "build for connections")[0] is None


def test_building_for_later_takes_most_roads_to_provinces_to_come():
    assert decided(building(visiting="A"), "build for later") == (1, "build A4")  # to B, D and E


@pytest.mark.parametrize(
    ("tile", "city"),
    [("a tile", "C3"), ("goods", "C1"), ("tea", "C1"), ("points", "C3"), ("rice or a card", None)],
)
def test_building_for_a_tile(tile, city):
    scene = building(visiting="C", tiles={"C1": "tea", "C3": "+2"})
    rule, move = decided(scene, f"build for {tile}")
    assert (move if rule else None) == (city and f"build {city}")


def test_the_crown_takes_no_tile():
    scene = building("red:mogul+elephant", visiting="C", tiles={"C1": "tea"})
    assert decided(scene, "build for a tile")[0] is None


@pytest.mark.parametrize(
    ("wanted", "card"),
    [
        ("red", "red:vizier+princess"),
        ("white", "white:monk"),
        ("my longest colour", "green:mogul+elephant"),
        ("an elephant", "green:mogul+elephant"),
        ("a red vizier", "red:vizier+princess"),
        ("yellow or red", "red:vizier+princess"),
        ("a white elephant", None),
        ("a general", None),
    ],
)
def test_drafting(wanted, card):
    display = ["red:vizier+princess", "green:mogul+elephant", "white:monk"]
    scene = position(
        hands={1: ["green:monk+elephant"]},
        display=display,
        deck=["green:vizier+elephant"],
    )
    scene.move("withdraw")
    rule, move = decided(scene, f"draft {wanted}")
    assert (move if rule else None) == (card and f"draft {card}")


def test_at_random_makes_each_different_legal_move_equally_often():
    scene = position(hands={1: ["red:general+mogul", *["green:monk+elephant"] * 3]})
    seated = Seated(scene.state, script("play at random"))
    made = Counter(str(seated.move(scene.state)) for _ in range(900))
    assert set(made) == {"withdraw", "play red:general+mogul", "play green:monk+elephant"}
    assert all(230 < count < 370 for count in made.values())  # five standard errors
