"""The five steps of withdrawing. The roads are those of the standard board."""

import pytest
from positions import position

from tajsim.simcore.errors import InputError

MONK, VIZIER = "red:monk+elephant", "green:vizier+elephant"
TWO_COURTIERS, CROWN = "red:vizier+princess", "yellow:mogul+elephant"
EVERYTHING = [TWO_COURTIERS, "white:mogul", "red:general+monk", "white:elephant"]
DISPLAY = [f"violet:{symbol}+elephant" for symbol in ("vizier", "general", "monk", "mogul")]


def test_a_prize_takes_more_symbols_than_each_rival_not_than_all_together():
    game = position(played={1: [MONK, "white:monk"], 2: [MONK], 3: [MONK]})
    assert game.withdraw() == ["monk"]


@pytest.mark.parametrize("rival", [2, 3, 4, 5])
def test_a_tie_with_any_rival_wins_nothing(rival):
    assert position(players=5, played={1: [MONK], rival: [VIZIER]}).withdraw() == ["monk"]


def test_a_double_symbol_counts_twice():
    assert position(played={1: ["red:elephant+elephant"], 2: [MONK]}).withdraw() == ["elephant"]


def test_the_symbols_of_a_player_who_has_withdrawn_no_longer_count():
    game = position(played={1: [MONK], 2: [MONK]})
    assert game.withdraw() == []
    assert game.withdraw() == ["monk", "elephant"]


def test_a_prize_is_won_only_once():
    game = position(
        played={1: [MONK, "white:monk"], 2: [MONK]}, hands={2: [MONK, "red:general+monk"]}
    )
    assert game.withdraw() == ["monk"]
    game.play(MONK)
    game.withdraw()
    game.play("red:general+monk")
    assert game.withdraw() == ["general", "elephant"]


def test_a_prize_takes_at_least_one_symbol():
    game = position()
    assert [game.withdraw() for _ in range(3)] == [[], [], []]


@pytest.mark.parametrize(
    ("crown_first", "order"),
    [(False, "vizier general monk princess mogul"), (True, "mogul vizier general monk princess")],
)
def test_palaces_are_built_in_order_and_cannot_be_declined(crown_first, order):
    game = position(visiting="B", played={1: EVERYTHING}, rules={"crown_first": crown_first})
    game.move("withdraw")
    for prize in order.split():
        assert game["building"] == prize
        assert all(move.startswith("build B") for move in game.legal())
        game.move(game.legal()[0])
    assert game.of(1, "palaces") == ["B1", "B2", "B3", "B4"]
    assert game["decision"] == "draft"


def test_a_palace_goes_in_the_visited_province():
    with pytest.raises(InputError):
        position(visiting="B", played={1: [MONK]}).withdraw({"monk": "A1"})


def test_a_courtier_gives_its_token():
    game = position(played={1: [TWO_COURTIERS]})
    game.withdraw()
    assert game.of(1, "tokens") == {"vizier": 1, "general": 0, "monk": 0, "princess": 1}


def test_a_courtiers_palace_needs_a_city_that_no_other_courtiers_holds():
    game = position(played={1: [MONK], 2: ["green:vizier+princess"]})
    game.withdraw({"monk": "A1"})
    game.move("withdraw", "build A3")
    assert game.legal() == ["build A2", "build A4"]
    with pytest.raises(InputError):
        game.move("build A1")


def test_the_crown_palace_leaves_its_city_and_the_bonus_tile_to_a_courtier():
    game = position(played={1: [CROWN], 2: [MONK]}, tiles={"A2": "+2"})
    game.withdraw({"mogul": "A2"})
    assert game.points(1, "bonus") == 0 and not any(game.of(1, "tokens").values())
    game.withdraw({"monk": "A2"})
    assert game.points(2, "bonus") == 2 and game["bonus_tiles"] == {}


def test_the_crown_palace_may_go_on_an_occupied_city():
    game = position(played={1: [MONK], 2: [CROWN]})
    game.withdraw({"monk": "A1"})
    game.withdraw({"mogul": "A1"})
    assert game.of(1, "palaces") == game.of(2, "palaces") == ["A1"]


def test_the_crown_palace_scores_and_connects_like_any_other():
    game = position(visit=3, visiting="C", played={1: [CROWN]}, palaces={1: ["B1"]})
    game.withdraw({"mogul": "C1"})
    assert (game.points(1, "palaces"), game.points(1, "connections")) == (1, 1)


def test_a_later_palace_connects_through_the_crown_palace():
    game = position(played={1: [CROWN]}, hands={1: [MONK]})
    game.withdraw({"mogul": "A1"})
    game.next_visit()
    game.withdraw()
    game.withdraw()
    game.play(MONK)
    game.withdraw({"monk": "B1"})
    assert game.points(1, "connections") == 1


@pytest.mark.parametrize(("rules", "points"), [({}, 4), ({"taj_mahal_points": 9}, 9)])
def test_the_taj_mahal_scores_its_points(rules, points):
    game = position(visiting="H", played={1: [MONK]}, tiles=None, rules=rules)
    game.withdraw({"monk": "Agra"})
    assert game.points(1, "bonus") == points


def test_the_card_tile_draws_one_card_from_the_deck():
    game = position(played={1: [MONK]}, tiles={"A2": "card"}, deck=["white:mogul"], display=[])
    game.withdraw({"monk": "A2"})
    assert game.hand(1) == ["white:mogul"] and game.points(1, "bonus") == 0


def test_palaces_and_tokens_do_not_run_out():
    cities = [f"{province}{city}" for province in "GIJKL" for city in "1234"]
    game = position(played={1: [MONK]}, palaces={1: cities}, tokens={2: ["monk"] * 6})
    game.withdraw()
    assert len(game.of(1, "palaces")) == 21 and game.of(1, "tokens")["monk"] == 1


def test_building_scores_one_however_many_palaces():
    game = position(played={1: EVERYTHING})
    game.withdraw()
    assert (game.points(1, "palaces"), game.points(1, "connections")) == (1, 0)


def test_a_player_who_builds_nothing_scores_no_connections():
    game = position(played={1: ["red:elephant+elephant"]}, palaces={1: ["B1", "C1"]})
    game.withdraw()
    assert (game.points(1, "palaces"), game.points(1, "connections")) == (0, 0)


@pytest.mark.parametrize(
    ("palaces", "provinces"),
    [
        pytest.param({1: ["A3"]}, 1, id="a neighbour"),
        pytest.param({1: ["A3", "A4"]}, 1, id="a province counts once"),
        pytest.param({1: ["A4", "D2", "D4", "F2"]}, 3, id="a line"),
        pytest.param({1: ["A4", "E1", "D2"]}, 3, id="a loop"),
        pytest.param({1: ["A3", "D3"]}, 1, id="a gap breaks the line"),
        pytest.param({1: ["A4", "D4"], 2: ["D2"]}, 1, id="a rival's palace is a gap"),
        pytest.param({1: ["A1", "C1"]}, 0, id="no road from the new palace"),
    ],
)
def test_each_other_province_joined_to_the_new_palace_scores_one(palaces, provinces):
    game = position(visiting="B", palaces=palaces, played={1: [MONK]})
    game.withdraw(palaces={"monk": "B2"})
    assert game.points(1, "connections") == provinces


@pytest.mark.parametrize(
    ("palaces", "provinces"), [(["A1", "H1"], 2), (["A1", "C1", "C2", "H1"], 3)]
)
def test_each_new_palace_starts_a_line_and_a_province_still_counts_once(palaces, provinces):
    game = position(visiting="B", palaces={1: palaces}, played={1: [TWO_COURTIERS]})
    game.withdraw({"vizier": "B1", "princess": "B4"})
    assert game.points(1, "connections") == provinces


def test_palace_and_connection_points_can_be_altered():
    rules = {"palace_points": 3, "connection_points": 5}
    game = position(visiting="B", palaces={1: ["A4", "E1"]}, played={1: [MONK]}, rules=rules)
    game.withdraw({"monk": "B2"})
    assert (game.points(1, "palaces"), game.points(1, "connections")) == (3, 10)


@pytest.mark.parametrize(
    ("held", "points"), [([], 2), (["rice"], 2), (["tea"], 3), (["tea", "tea", "jewel"], 5)]
)
def test_each_good_on_the_province_tile_scores_one_more_than_the_player_holds(held, points):
    game = position(visit=2, played={1: [MONK]}, goods={1: held})
    game.withdraw()
    assert game.points(1, "goods") == points
    assert sum(game.of(1, "goods").values()) == len(held) + 2  # tile 2 is jewel and tea


def test_goods_from_bonus_and_province_tiles_count_together():
    game = position(visit=2, played={1: [MONK]}, goods={1: ["tea"]}, tiles={"A2": "tea"})
    game.withdraw({"monk": "A2"})
    assert game.points(1, "goods") == 2 + 3 + 1 and game.points(1, "bonus") == 0


def test_equal_goods_on_one_tile_count_each_other():
    game = position(played={1: [MONK]}, settings={"tiles.province": [["tea"] * 3] * 12})
    game.withdraw()
    assert game.points(1, "goods") == 1 + 2 + 3


def test_played_cards_are_discarded_and_special_cards_go_back_to_the_hand():
    game = position(played={1: [MONK, "white:monk", MONK, "special:mogul"]}, display=[])
    game.withdraw()
    assert sorted(game["discards"]) == [MONK, MONK, "white:monk"]
    assert game.hand(1) == ["special:mogul"] and game.of(1, "played") == []


@pytest.mark.parametrize(
    ("rules", "drawn"), [({}, 1), ({"pass_cards": 0}, 0), ({"pass_cards": 3}, 3)]
)
def test_only_a_player_who_played_nothing_draws_from_the_deck(rules, drawn):
    game = position(played={2: [MONK]}, deck=DISPLAY, display=[], rules=rules)
    game.end_visit()
    assert game.hand(1) == sorted(DISPLAY[:drawn]) and game.hand(2) == []


def test_the_draw_comes_before_the_draft():
    game = position(deck=["white:mogul"])
    game.move("withdraw")
    assert game["decision"] == "draft" and game.hand(1) == ["white:mogul"]


def test_two_cards_are_drafted_one_at_a_time():
    game = position(played={1: ["red:elephant+elephant"]}, display=DISPLAY)
    game.move("withdraw", f"draft {DISPLAY[1]}")
    assert game.legal() == sorted(f"draft {card}" for card in DISPLAY if card != DISPLAY[1])
    game.move(f"draft {DISPLAY[3]}")
    assert game.hand(1) == [DISPLAY[1], DISPLAY[3]] and game["to_move"] == 2


@pytest.mark.parametrize(
    ("rules", "drafted"),
    [({}, [2, 2, 1]), ({"cards_drafted": 3, "display_shortfall": 4}, [3, 2, 0])],
)
def test_the_last_to_withdraw_gets_what_is_left(rules, drafted):
    game = position(played={seat: [MONK] for seat in (1, 2, 3)}, rules=rules)
    game.end_visit()
    assert [len(game.hand(seat)) for seat in (1, 2, 3)] == drafted
