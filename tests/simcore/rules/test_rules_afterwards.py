"""After a visit, the deck, and the end of the game."""

from collections import Counter

import pytest
from positions import position
from sampling_error import assert_shares

RED, GREEN = "red:monk+elephant", "green:vizier+elephant"
WHITES = ["white:vizier", "white:general", "white:monk"]
NO_DRAWS = {"display": [], "other_cards": False}


def ended(**facts):
    game = position(visiting="H", **NO_DRAWS, **facts)
    game.next_visit()
    return game


def test_prizes_that_nobody_won_lapse_and_the_province_tile_too():
    game = position(hands={2: [RED]})
    game.next_visit()
    game.play(RED)
    game.end_visit()
    assert game.of(2, "goods") == {"rice": 0, "tea": 1, "spice": 0, "jewel": 1}
    assert game.of(2, "tokens")["monk"] == len(game.of(2, "palaces")) == 1


@pytest.mark.parametrize(
    ("courtier", "card"),
    [("vizier", "mogul"), ("general", "elephant"), ("monk", "colour"), ("princess", "points")],
)
def test_two_equal_tokens_are_handed_in_for_the_matching_card(courtier, card):
    game = position(tokens={2: [courtier] * 2})
    game.end_visit()
    assert f"special:{card}" in game.hand(2)
    assert game.of(2, "tokens")[courtier] == 0


def test_two_different_tokens_buy_nothing():
    game = position(tokens={1: ["monk", "vizier"], 2: ["monk"]})
    game.end_visit()
    assert game.of(1, "special_cards") == [] and sum(game.of(1, "tokens").values()) == 2


def test_the_card_is_taken_from_its_holder_but_only_after_the_visit():
    game = position(played={1: [RED]}, tokens={1: ["monk"]}, hands={3: ["special:colour"]})
    game.withdraw()
    assert "special:colour" in game.hand(3)
    game.end_visit()
    assert "special:colour" in game.hand(1) and "special:colour" not in game.hand(3)


def test_tokens_are_handed_in_after_visit_twelve_too():
    game = ended(tokens={1: ["monk"] * 2}, hands={2: ["special:colour"]})
    assert (game.points(1, "hand"), game.points(2, "hand")) == (1, 0)


@pytest.mark.parametrize(("rules", "left"), [({}, 0), ({"holder_hands_in": False}, 2)])
def test_the_holder_still_hands_tokens_in(rules, left):
    game = position(
        tokens={1: ["monk"] * 2}, hands={1: ["special:colour"]}, rules=rules, **NO_DRAWS
    )
    game.end_visit()
    assert game.of(1, "tokens")["monk"] == left and game.hand(1) == ["special:colour"]


def test_cards_left_in_the_display_are_discarded():
    game = position(display=[RED] * 3 + WHITES, rules={"cards_drafted": 1, "display_shortfall": -3})
    for _ in range(3):
        game.withdraw(draft=[RED])
    assert game["discards"] == WHITES and game["display"] == []


def test_the_discards_wait_until_a_card_must_be_drawn_from_an_empty_deck():
    game = position(deck=[RED], discards=WHITES, **NO_DRAWS)
    game.withdraw()
    assert (game.hand(1), game["deck"], game["discards"]) == ([RED], 0, WHITES)
    game.withdraw()
    assert game.hand(2)[0] in WHITES and (game["deck"], game["discards"]) == (2, [])


def test_the_discards_are_shuffled():
    drawn = Counter()
    for seed in range(150):
        game = position(discards=WHITES, seed=seed, **NO_DRAWS)
        game.move("withdraw")
        drawn.update(game.hand(1))
    assert_shares(drawn, dict.fromkeys(WHITES, 1))


def test_a_card_tile_cannot_draw_the_cards_that_won_it():
    game = position(played={1: [RED]}, tiles={"A2": "card"}, **NO_DRAWS)
    game.withdraw({"monk": "A2"})
    assert game.hand(1) == [] and game["discards"] == [RED]


def test_with_no_deck_and_no_discards_no_card_is_drawn():
    game = position(**NO_DRAWS)
    game.withdraw()
    assert game.hand(1) == [] and game["to_move"] == 2


def test_the_display_takes_the_deck_then_the_discards_and_may_be_short():
    game = position(played={seat: [RED] for seat in (1, 2, 3)}, deck=[GREEN], **NO_DRAWS)
    game.next_visit()
    assert game["display"] == [GREEN, RED, RED, RED]


def test_hands_have_no_limit():
    game = position()
    for _ in range(7):
        game.next_visit()
    assert sum(len(game.hand(seat)) for seat in (1, 2, 3)) == 7 * (3 + 5)


@pytest.mark.parametrize(
    ("hand", "rules", "points"),
    [
        (WHITES, {}, 3),
        (["special:points", "special:mogul"], {}, 2),
        ([RED, "red:vizier+princess", GREEN], {}, 2),
        ([RED, RED, GREEN, GREEN], {}, 2),
        ([RED, RED, GREEN, GREEN, "yellow:monk+elephant"], {"end_tied_colours": True}, 4),
        (
            [*WHITES, "special:points", RED, RED, GREEN],
            {"end_white_points": 100, "end_special_points": 10, "end_colour_points": 2},
            314,
        ),
    ],
)
def test_white_cards_special_cards_and_one_longest_colour_score_at_the_end(hand, rules, points):
    game = ended(hands={1: hand}, rules=rules)
    assert game.of(1, "score") == game.points(1, "hand") == points


@pytest.mark.parametrize(
    ("scores", "tie_break", "wins"),
    [
        ([3, 9, 8], [], [0, 1, 0]),
        ([-3, -9, -2], [], [0, 0, 1]),
        ([9, 9, 8], [], [1 / 2, 1 / 2, 0]),
        ([9, 1, 9, 9], [], [1 / 3, 0, 1 / 3, 1 / 3]),
        ([9] * 5, [], [1 / 5] * 5),
        ([9, 9, 9], [3, 1], [0, 0, 1]),
        ([9, 9, 8], [3, 2], [0, 1, 0]),
        ([9, 9, 8], [3], [1 / 2, 1 / 2, 0]),
        ([8, 8, 8, 8, 9], [1, 2, 3, 4, 5], [0, 0, 0, 0, 1]),
    ],
)
def test_most_points_wins_and_ties_stand_unless_a_listed_seat_is_in_them(scores, tie_break, wins):
    rules = {"tie_break": tie_break}
    game = ended(players=len(scores), scores=dict(enumerate(scores, 1)), rules=rules)
    assert game.state.wins() == wins


def test_the_hand_counts_towards_the_win():
    assert ended(scores={1: 2}, hands={2: WHITES}).state.wins() == [0, 1, 0]


def test_points_fall_into_seven_sources_that_sum_to_the_score():
    game = position(
        visiting="H",
        scores={1: 7},
        played={1: [RED, "special:points"]},
        hands={1: WHITES},
        palaces={1: ["I2", "I4", "L1", "J2"]},
        goods={1: ["rice"] * 4},
        tiles={"Agra": "+4"},
        **NO_DRAWS,
    )
    game.withdraw({"monk": "Agra"})
    game.next_visit()
    points = {"goods": 5 + 1, "palaces": 1, "connections": 3, "bonus": 4, "special": 2}
    assert game.of(1, "points") == points | {"hand": 3 + 1, "start": 7}
    assert game.of(1, "score") == 27
