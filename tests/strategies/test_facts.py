"""Every fact and accessor, on positions whose values are worked out from the rules."""

import re

import pytest
from deciding import holds, seen
from positions import position

from tajsim import strategies as names
from tajsim.simcore.facts.listing import FACTS
from tajsim.strategies.plugins.accessors import OWN_ACCESSORS


def fight():
    """Visit 4, whose tile has rice and tea. Seat 1 started it, and is to move."""
    return position(
        visit=4,
        visiting="B",
        hands={
            1: [
                *("red:elephant+elephant", "red:general+mogul", "green:vizier+elephant"),
                *("white:elephant", "special:points"),
            ],
            2: ["yellow:monk+elephant"],
            3: ["violet:monk+elephant", "violet:monk+general"],
        },
        played={
            1: ["red:monk+elephant"],
            2: ["yellow:elephant+elephant"],
            3: ["violet:vizier+princess"],
        },
        display=["red:vizier+elephant", "red:monk+elephant", "white:monk"],
        discards=["green:monk+general"],
        tiles={"B2": "tea", "C1": "card", "D2": "+2"},
        palaces={1: ["A3", "A4", "D2"], 2: ["C1"]},
        goods={1: ["tea", "tea"], 2: ["rice"]},
        tokens={1: ["monk"]},
        scores={1: 10, 2: 14, 3: 7},
    )


# Tea scores 3 as the third of its kind, rice 1. B2 has a road to A4, which has one to D2.
VALUES = """
visit = 4; visits = 12; visits_left = 8; players = 3; seat = 1; turn_order = 1; 0 <= chance < 1
score = 10; rank = 2; points_behind = 4; leader_is_in = 1; goods(tea) = 2; goods(rice) = 0
tile_goods(rice) = 1; tile_goods(jewel) = 0; tile_points = 4; next_tile_points = 4
rival_tile_points = 3; tokens(monk) = 1; wins_special(monk) = 1; wins_special(vizier) = 0
palaces = 3; best_connections = 2; best_bonus = 3; building(monk) = 0
cards_played = 1; rivals_in = 2; rivals_to_come = 0; alone = 0; open_prizes = 6; is_open(mogul) = 1
shown(elephant) = 1; rival_shown(elephant) = 2; lead(elephant) = -1; lead(monk) = 1
leading(monk) = 1; leading(elephant) = 0; prizes_led = 1; won(monk) = 0; prizes_won = 0
can_take(elephant) = 1; can_take(vizier) = 0; can_take(monk) = 0
is_free(general) = 1; is_free(elephant) = 0; free_prizes = 2; prize_is_free = 1
reach(elephant) = 4; reach(vizier) = 0; rival_reach(elephant) = 2; rival_hand = 2
hand_size = 4; cards(red) = 2; cards(white) = 1; cards(special) = 1; longest_colour = 2
cards_in_colour = 2; in_hand(elephant) = 4; holds_special(points) = 1; holds_special(monk) = 0
hand_points = 4; display_size = 3; on_display(red) = 2; display_symbols(monk) = 2
palaces_here = 0; provinces_built = 2; largest_network = 2; choosing = 0; withdrawal_order = 0
played(red) = 1; played(white) = 0; colours_played = 1; rivals_in_colour = 0
bid(monk) = 1; rival_bid(elephant) = 2; most(score) = 14; least(score) = 7; total(score) = 31
total(score > my(score)) = 1; most(score) - least(hand_size) = 13; counter(pot) = 0; not dealt(spy)
drafts_left = 0; deck_size = 96 - 7 - 3 - 3 - 1
"""
CONDITIONS = re.split(r"; |\n", VALUES.strip())


@pytest.fixture(scope="module")
def scene():
    return fight()


@pytest.mark.parametrize("condition", CONDITIONS)
def test_a_fact(scene, condition):
    assert holds(scene, condition)
    assert not holds(scene, f"not ({condition})")


def test_every_fact_has_a_value_above_and_a_meaning():
    assert set(FACTS) <= set(re.findall(r"\w+", VALUES))
    assert all(fact.meaning for fact in (FACTS | OWN_ACCESSORS).values())


def test_facts_while_building_and_drafting():
    scene = fight()
    scene.move("withdraw")
    assert holds(scene, "building(monk) and not building(mogul)")
    scene.move("build B2")
    assert holds(scene, "drafts_left = 2 and goods(tea) = 3 and score = 10 + 3 + 1 + 2")
    assert holds(scene, "won(monk) and not won(elephant) and prizes_won = 1")


def test_no_prize_is_free_until_every_rival_has_had_a_turn():
    scene = position(hands={1: ["red:general+mogul"]}, played={2: ["red:monk+elephant"]})
    assert holds(scene, "rivals_to_come = 1 and can_take(general) and not prize_is_free")


# An expression on a view, and what it prints as.
ACCESSED = {
    "view.may_withdraw": "True",
    "view.hand_limit, view.blind_draft, view.turn_order_of(3)": "(0, False, 3)",
    "len(view.plays)": "6",  # two red cards, each alone or with either extra
    "view.extras": "(white:elephant, special:points, NO_EXTRA)",
    "sorted(map(str, view.playable()))": "['red:elephant+elephant', 'red:general+mogul']",
    "view.play(green, view.extras[0])": "play green:vizier+elephant white:elephant",
    "view.card_of(view.fight_for(ELEPHANT, 2))": "red:elephant+elephant",
    "view.fight_for(ELEPHANT, 1) == NOTHING": "True",
    "view.extra_of(view.play(green))": "NO_EXTRA",
    "view.prizes_after(WITHDRAW)": "(MONK,)",
    "view.prizes_after(view.fight_for(ELEPHANT, 2))": "(MONK, ELEPHANT)",
    "view.usual() in view.plays": "True",
    "view.cities": "(B1, B2, B3, B4)",
    "view.options, view.counter_of(2, 1)": "((), 0)",
    "view.drafts[2]": "draft white:monk",
    "{view.random_below(3) for _ in range(60)}": "{0, 1, 2}",
    "len(view.hand)": "5",
    "view.display": "(red:vizier+elephant, red:monk+elephant, white:monk)",
    "view.discards": "(green:general+monk,)",
    "len(view.unseen)": "85",  # the deck's 82 and the rivals' 3
    "len(view.imagined_hand(view.imagine(), 3))": "2",
    "view.imagined_hand(view.imagine(), 1) == view.hand": "True",
    "view.colour_of(green), view.symbols_on(green, VIZIER)": "(GREEN, 1)",
    "view.points_on(view.special_card(PRINCESS))": "2",
    "view.holder_of(PRINCESS), view.holder_of(MONK) == NOTHING": "(1, True)",
    "view.rivals, view.starter, view.is_in(2)": "((2, 3), 1, True)",
    "view.score_of(2), view.points_of(3, FROM_START), view.hand_size_of(3)": "(14, 7, 2)",
    "view.known_cards_of(1), view.known_cards_of(2)": "((special:points,), ())",
    "view.played_by(2), view.colour_played_by(2)": "((yellow:elephant+elephant,), YELLOW)",
    "view.shown_by(3, VIZIER), view.won_by(3)": "(1, ())",
    "view.goods_of(2, RICE), view.tokens_of(1, MONK)": "(1, 1)",
    "view.province_at(12), view.visit_to(view.province_of(b2))": "(H, 4)",
    "view.goods_at(2, JEWEL), view.goods_at(2, RICE)": "(1, 0)",
    "view.cities_of(view.province_at(1))": "(A1, A2, A3, A4)",
    "view.neighbours_of(view.province_at(4))": "(A, C, E, H)",
    "view.roads_from(b2)": "(A3, A4, B1, B4, E1)",
    "view.palaces_of(2), view.is_occupied(view.palaces_of(2)[0])": "((C1,), True)",
    "view.connections_with(b2), view.connections_with(view.cities[2])": "(2, 0)",
    "view.bonus_points(b2), view.bonus_good(b2)": "(3, TEA)",
    "view.bonus_is_card(b2), view.bonus_is_card(view.palaces_of(2)[0])": "(False, True)",
    "view.palace_points, view.connection_points, view.pass_cards": "(1, 1, 1)",
}


def test_every_accessor(scene):
    def look(view):
        green = next(card for card in view.hand if view.colour_of(card) == names.GREEN)
        known = {name: getattr(names, name) for name in names.__all__}
        known |= {"view": view, "green": green, "b2": view.cities[1]}
        return {expression: str(eval(expression, known)) for expression in ACCESSED}

    assert seen(scene, look) == ACCESSED
    assert set(OWN_ACCESSORS) <= set(re.findall(r"view\.(\w+)", " ".join(ACCESSED)))
