"""Altered faces, invented special cards, palace limits, gifts and bans."""

import pytest
from positions import position

from tajsim.simcore.errors import InputError

RED, GREEN = "red:monk+elephant", "green:vizier+elephant"
EVERYTHING = ["red:vizier+princess", "white:mogul", "red:general+monk", "white:elephant"]
PRIZES = ["vizier", "general", "monk", "princess", "mogul", "elephant"]
NO_DRAWS = {"display": [], "other_cards": False}


def invented(**card):
    return {"specials.colour.tokens": 0, "specials.sage": {"won_with": "monk", **card}}


def given(gift, **facts):
    """Visit 2 opens with a gift to seat 1."""
    game = position(rules={"gifts": [{"seat": 1, "visit": 2, **gift}], "pass_cards": 0}, **facts)
    game.next_visit()
    return game


def banned(ban, **facts):
    return position(rules={"bans": [{"seat": 1, "ban": ban}]}, **facts)


def test_a_face_has_one_to_three_symbols_on_a_white_card_too():
    faces = {"deck.red.monk": 1, "deck.white.vizier+mogul+mogul": 1}
    played = {1: ["red:monk", "white:vizier+mogul+mogul"], 2: ["green:mogul+elephant"]}
    assert position(played=played, settings=faces).withdraw() == ["vizier", "monk", "mogul"]


def test_a_courtier_has_at_most_one_special_card():
    with pytest.raises(InputError, match="at most one special card"):
        position(settings={"specials.sage": {"won_with": "monk"}})


def test_tokens_of_a_courtier_without_a_card_are_kept():
    game = position(tokens={1: ["monk"] * 3}, settings={"specials.colour.tokens": 0})
    game.end_visit()
    assert game.of(1, "tokens")["monk"] == 3 and game.of(1, "special_cards") == []


@pytest.mark.parametrize(("price", "held", "left"), [(1, 1, 0), (3, 2, 2), (3, 4, 1), (2, 5, 1)])
def test_a_special_card_has_its_own_price(price, held, left):
    game = position(tokens={1: ["monk"] * held}, settings=invented(tokens=price))
    game.end_visit()
    assert game.of(1, "tokens")["monk"] == left
    assert game.of(1, "special_cards") == ["special:sage"] * (held >= price)


def test_an_invented_card_does_all_that_it_says_at_once():
    card = invented(symbols=["general", "mogul"], points=3, draw=2, any_colour=True)
    top = ["white:general", "white:monk"]
    game = position(played={1: [RED]}, hands={1: [GREEN, "special:sage"]}, deck=top, settings=card)
    game.play(GREEN, "special:sage")
    assert (game.hand(1), game.points(1, "special"), game.of(1, "colour")) == (top, 3, "red")
    game.withdraw()
    game.withdraw()
    assert game.withdraw() == ["vizier", "general", "monk", "mogul", "elephant"]


def test_a_card_that_does_not_return_goes_beside_the_board_and_can_be_bought_again():
    facts = {"played": {1: [RED, "special:sage"]}, "settings": invented(returns=False)}
    game = position(tokens={2: ["monk"] * 2}, display=[], **facts)
    assert game.of(1, "special_cards") == ["special:sage"]
    game.withdraw()
    assert game.hand(1) == game.of(1, "special_cards") == []
    game.end_visit()
    assert game.of(2, "special_cards") == ["special:sage"]


def test_a_card_that_does_not_return_is_kept_until_it_is_played():
    game = position(hands={1: ["special:sage"]}, settings=invented(returns=False), **NO_DRAWS)
    game.end_visit()
    assert game.hand(1) == ["special:sage"]


def test_a_player_out_of_palaces_still_takes_the_token_but_scores_no_palace():
    game = position(played={1: [RED]}, palaces={1: ["B1"]}, rules={"palace_limit": 1})
    assert game.withdraw() == ["monk", "elephant"]
    assert game.of(1, "palaces") == ["B1"] and game.of(1, "tokens")["monk"] == 1
    assert game.of(1, "score") == game.points(1, "goods") == 1


def test_the_last_palace_goes_to_the_first_prize_in_order():
    game = position(played={1: EVERYTHING}, palaces={1: ["B1"]}, rules={"palace_limit": 2})
    game.withdraw({"vizier": "A1"})
    assert game.of(1, "palaces") == ["A1", "B1"] and sum(game.of(1, "tokens").values()) == 4


def test_crown_palaces_count_towards_the_limit_even_on_ones_own_city():
    facts = {"played": {1: ["red:vizier+mogul"]}, "hands": {1: [RED]}}
    game = position(visit=3, rules={"palace_limit": 2}, **facts)
    game.withdraw({"vizier": "A1", "mogul": "A1"})
    game.next_visit()
    game.play(RED)
    game.end_visit()
    assert game.of(1, "palaces") == ["A1"] and game.of(1, "tokens")["monk"] == 1


def test_a_gift_of_a_special_card_comes_from_its_holder():
    game = given({"special": "points"}, hands={2: ["special:points"]}, **NO_DRAWS)
    assert (game.hand(1), game.hand(2)) == (["special:points"], [])


@pytest.mark.parametrize("kind", ["green", "vizier", GREEN])
def test_a_gift_of_a_card_leaves_the_deck_in_public_before_the_display(kind):
    game = given({"card": kind}, deck=[RED, GREEN, "white:monk"], **NO_DRAWS)
    assert game.hand(1) == game.view(2)["seats"][0]["known_cards"] == [GREEN]
    assert sorted(game["display"]) == [RED, "white:monk"]


def test_a_gift_of_a_card_that_is_not_in_the_deck_gives_nothing():
    assert given({"card": "white"}, deck=[RED], discards=["white:monk"], **NO_DRAWS).hand(1) == []


def test_a_gift_of_a_good_scores_like_any_other():
    game = given({"good": "tea"}, goods={1: ["tea"] * 2})
    assert game.points(1, "goods") == game.of(1, "goods")["tea"] == 3


def test_a_gift_of_a_token_is_handed_in_after_the_visit():
    game = given({"token": "monk"}, tokens={1: ["monk"]})
    assert game.of(1, "special_cards") == []
    game.end_visit()
    assert game.of(1, "special_cards") == ["special:colour"]


def test_a_gift_of_points_counts_as_start_and_comes_once():
    game = given({"points": -3})
    game.next_visit()
    assert game.of(1, "score") == game.points(1, "start") == -3


def test_a_gift_or_ban_for_an_absent_seat_does_nothing():
    rules = {"gifts": [{"seat": 4, "visit": 2, "special": "points"}]}
    rules["bans"] = [{"seat": 4, "ban": "pass"}]
    game = position(hands={1: [RED, "special:points"]}, rules=rules)
    game.next_visit()
    assert game.of(1, "special_cards") == ["special:points"]


@pytest.mark.parametrize("prize", PRIZES)
def test_a_banned_prize_is_not_won(prize):
    game = banned(prize.replace("mogul", "crown"), played={1: EVERYTHING})
    assert game.withdraw() == [each for each in PRIZES if each != prize]
    assert game["open_prizes"] == [prize]


def test_a_banned_seats_symbols_still_stop_others():
    game = banned("monk", played={1: [RED], 2: ["green:general+monk"]}, to_move=2)
    assert game.withdraw() == ["general"]


@pytest.mark.parametrize(
    ("ban", "refused", "allowed"),
    [("white", "white:monk", "special:mogul"), ("special", "special:mogul", "white:monk")],
)
def test_banned_cards_may_not_be_played(ban, refused, allowed):
    game = banned(ban, hands={1: [RED, refused, allowed]})
    assert game.legal() == [f"play {RED}", f"play {RED} {allowed}", "withdraw"]
    with pytest.raises(InputError):
        game.play(RED, refused)


def test_a_ban_on_passing_holds_until_the_seat_has_played_and_binds_no_other():
    game = banned("pass", hands={1: [RED, RED], 2: [RED]})
    with pytest.raises(InputError):
        game.move("withdraw")
    game.play(RED)
    game.withdraw()
    game.withdraw()
    assert game.legal() == [f"play {RED}", "withdraw"]


def test_a_ban_on_passing_yields_when_there_is_no_play():
    assert banned("pass", hands={1: ["white:monk"]}).legal() == ["withdraw"]
