"""The components and the setup."""

from collections import Counter
from math import comb

import numpy as np
import pytest
from layout import whereabouts
from playing import arm_of, play, record
from positions import cards_of
from sampling_error import assert_shares

from tajsim.simcore.box import tile_name
from tajsim.simcore.errors import InputError
from tajsim.simcore.game import Game

BONUS_TILES = {"tea": 3, "spice": 3, "jewel": 3, "card": 2, "+2": 4}


@pytest.fixture(scope="module")
def deals():
    return play(arm_of(["random"] * 4), 6000)


def test_there_are_84_coloured_and_12_white_cards():
    game = Game(seed=1)
    cards = whereabouts(game._position)
    every = sum(cards.hands, Counter(cards.deck) + cards.face_up)
    groups = Counter(card.partition(":")[0] for card in every.elements())
    assert groups == {"red": 21, "yellow": 21, "green": 21, "violet": 21, "white": 12}
    assert every == cards_of(game.edition)


def test_the_four_special_cards_start_beside_the_board():
    game = Game(seed=1)
    assert sorted(game.edition.specials) == ["colour", "elephant", "mogul", "points"]
    assert [seat["special_cards"] for seat in game.view(1)["seats"]] == [[]] * 4


def test_the_board_has_12_provinces_of_4_cities_but_5_in_agras_and_16_fortresses():
    game = Game(seed=1)
    provinces = game.edition.board.provinces
    assert sorted(map(len, provinces.values())) == [4] * 11 + [5]
    assert "Agra" in max(provinces.values(), key=len)
    assert len(game.view(1)["bonus_tiles"]) == 16


@pytest.mark.parametrize("players", [1, 6])
def test_the_game_is_for_two_to_five(players):
    with pytest.raises(InputError, match="from 2 to 5"):
        Game(players)


def test_agras_province_is_visited_last_and_each_other_once(deals):
    assert (deals.orders[:, -1] == deals.arm.box.provinces.index("H")).all()
    assert (np.sort(deals.orders) == range(12)).all()


@pytest.mark.parametrize("visit", [1, 2, 6, 11])
def test_the_other_provinces_come_in_a_random_order(deals, visit):
    visited = Counter(deals.arm.box.provinces[each] for each in deals.orders[:, visit - 1])
    assert_shares(visited, dict.fromkeys("ABCDEFGIJKL", 1))


def test_the_taj_mahal_is_on_agra_and_the_bonus_tiles_on_the_other_fortresses():
    game = Game(seed=1)
    tiles = game.view(1)["bonus_tiles"]
    assert set(tiles) == set(game.edition.board.fortresses)
    assert tiles.pop("Agra") == "+4"
    assert Counter(tiles.values()) == BONUS_TILES


@pytest.mark.parametrize("fortress", [0, 7, 14])
def test_bonus_tiles_are_placed_at_random(deals, fortress):
    assert_shares(Counter(map(tile_name, deals.tiles[:, fortress].tolist())), BONUS_TILES)


@pytest.mark.parametrize("players", [3, 4, 5])
def test_each_player_is_dealt_six_cards(players):
    game = Game(players, seed=1)
    assert [len(game.view(seat + 1)["hand"]) for seat in range(players)] == [6] * players


@pytest.mark.parametrize("seat", [0, 3])
def test_hands_are_dealt_at_random(deals, seat):
    whites = Counter(np.minimum(deals["start_white"][:, seat], 3).tolist())
    ways = {count: comb(12, count) * comb(84, 6 - count) for count in range(3)}
    assert_shares(whites, ways | {3: comb(96, 6) - sum(ways.values())})


def test_a_setup_pins_the_order_or_the_tiles_and_leaves_the_rest_of_the_deal():
    free = record(arm_of(["random"] * 3))
    other = record(arm_of(["random"] * 3), game=2)["setup"]
    for key in other:
        pinned = record(arm_of(["random"] * 3, setup={key: other[key]}))
        assert pinned["setup"] == free["setup"] | {key: other[key]} != free["setup"]
        assert pinned["hands"] == free["hands"]


def test_extra_cards_join_the_same_six():
    plain, altered = Game(seed=3), Game(seed=3, set={"rules.extra_cards": [0, 2]})
    for seat, extra in enumerate([0, 2, 0, 0], 1):
        before, after = (Counter(game.view(seat)["hand"]) for game in (plain, altered))
        assert before <= after and after.total() == 6 + extra


def test_starting_points_are_by_seat_and_count_as_start():
    game = Game(3, seed=1, set={"rules.starting_points": [0, 5, -2, 9]})
    assert game.scores == [0, 5, -2]
    assert game.view(1)["seats"][1]["points"]["start"] == 5


def test_rules_for_a_number_of_players_replace_the_others_in_those_games_alone():
    settings = {"rules.starting_hand": 4, "players.5.rules.starting_hand": 8}
    sizes = [len(Game(players, seed=1, set=settings).view(1)["hand"]) for players in (3, 4, 5)]
    assert sizes == [4, 4, 8]
