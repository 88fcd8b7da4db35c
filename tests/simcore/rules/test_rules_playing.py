"""A visit, and playing cards in it."""

import pytest
from positions import position

from tajsim.simcore.errors import InputError
from tajsim.simcore.game import Game

RED, GREEN = "red:monk+elephant", "green:vizier+elephant"


def starters(game, visits):
    found = []
    for _ in range(visits):
        game.next_visit()
        found.append(game["to_move"])
    return found


def test_seat_one_starts_the_first_visit():
    assert Game(seed=1).seat == 1


def test_the_start_moves_one_seat_clockwise_each_visit():
    assert starters(position(players=4), 5) == [2, 3, 4, 1, 2]


def test_there_are_twelve_visits_in_the_order_of_the_tiles():
    game, visited = Game(3, seed=1), {}
    while not game.over:
        view = game.view(1)
        visited[view["visit"]] = view["province"]
        game.apply(game.legal_moves()[0])
    assert visited == dict(zip(range(1, 13), view["province_order"], strict=True))


@pytest.mark.parametrize(("players", "cards"), [(3, 5), (4, 7), (5, 9)])
def test_the_display_is_one_short_of_two_cards_a_player(players, cards):
    view = Game(players, seed=1).view(1)
    assert len(view["display"]) == cards
    assert view["deck"] == 96 - 6 * players - cards


def test_six_prizes_are_open_in_each_visit():
    game = position(played={1: [RED]})
    game.next_visit()
    assert game["open_prizes"] == ["vizier", "general", "monk", "princess", "mogul", "elephant"]


def test_turns_go_clockwise_and_skip_those_who_have_withdrawn():
    game = position(players=4, hands={1: [RED] * 2, 3: [GREEN] * 2, 4: [RED]})
    turns = []
    for card in (RED, None, GREEN, RED, RED, GREEN, None):
        game.play(card) if card else game.withdraw()
        turns.append(game["to_move"])
    assert turns == [2, 3, 4, 1, 3, 4, 1]


def test_the_visit_ends_when_all_have_withdrawn():
    game = position()
    game.withdraw()
    game.withdraw()
    assert game["to_move"] == 3
    game.withdraw()
    assert game["to_move"] is None


def test_on_a_turn_a_player_plays_or_withdraws():
    game = position(hands={1: [RED]})
    assert game.legal() == [f"play {RED}", "withdraw"]


def test_the_last_player_left_may_go_on_taking_turns():
    game = position(hands={3: [RED, "red:vizier+princess"]})
    game.withdraw()
    game.withdraw()
    game.play(RED)
    game.play("red:vizier+princess")
    assert game.withdraw() == ["vizier", "monk", "princess", "elephant"]


def test_a_coloured_card_takes_at_most_one_white_or_special_card():
    game = position(hands={1: [RED, "white:monk", "special:points"]})
    plays = [f"play {RED}", f"play {RED} special:points", f"play {RED} white:monk"]
    assert game.legal() == [*plays, "withdraw"]


@pytest.mark.parametrize(
    "cards",
    [
        ["white:monk"],
        ["special:points"],
        ["white:monk", "special:points"],
        ["white:monk", RED],
        [RED, RED],
        [RED, "white:monk", "special:points"],
        [GREEN],
        [RED, "white:mogul"],
        [RED, "special:colour"],
    ],
    ids=" ".join,
)
def test_other_plays_and_cards_that_are_not_held_are_refused(cards):
    game = position(hands={1: [RED, RED, "white:monk", "special:points"]})
    before = game.view()
    with pytest.raises(InputError):
        game.play(*cards)
    assert game.view() == before


def test_the_first_coloured_card_fixes_the_colour():
    game = position(played={1: [RED]}, hands={1: [RED, GREEN]})
    assert game.legal() == [f"play {RED}", "withdraw"]
    with pytest.raises(InputError):
        game.play(GREEN)


def test_the_colour_is_fixed_for_that_visit_alone():
    game = position(visit=3, played={1: [RED]}, hands={1: [GREEN]})
    game.next_visit()
    assert f"play {GREEN}" in game.legal()


def test_players_may_share_a_colour():
    game = position(played={2: [RED]}, hands={1: [RED]})
    game.play(RED)
    assert game.of(1, "colour") == game.of(2, "colour") == "red"


@pytest.mark.parametrize("symbol", ["mogul", "elephant"])
def test_the_mogul_and_elephant_cards_are_exactly_one_symbol(symbol):
    played = ["red:vizier+princess", f"special:{symbol}"]
    assert symbol in position(played={1: played}).withdraw()
    rival = ["green:vizier+princess", f"white:{symbol}"]
    assert position(played={1: played, 2: rival}).withdraw() == []


def test_the_colour_card_lets_another_colour_in_and_does_not_change_the_colour():
    game = position(played={1: [RED, GREEN, "special:colour"]}, hands={1: [RED, GREEN]})
    assert game.legal() == [f"play {RED}", "withdraw"]
    assert game.withdraw() == ["vizier", "monk", "elephant"]


def test_the_colour_card_does_not_fix_the_colour():
    game = position(played={1: [GREEN, "special:colour"]}, hands={1: [RED, GREEN]})
    assert game.legal() == [f"play {GREEN}", f"play {RED}", "withdraw"]


def test_the_points_card_scores_two_at_once():
    game = position(hands={1: [RED, "special:points"]})
    game.play(RED, "special:points")
    assert game.of(1, "score") == game.points(1, "special") == 2


def test_a_played_card_stays_on_the_table_so_a_special_card_works_once_a_visit():
    game = position(played={1: [RED, "special:points"]}, hands={1: [RED]})
    assert game.of(1, "played") == [RED, "special:points"]
    assert game.legal() == [f"play {RED}", "withdraw"]


def test_a_special_card_works_again_in_the_next_visit():
    game = position(visit=3, played={1: [RED, "special:points"]}, hands={1: [RED]})
    game.next_visit()
    game.play(RED, "special:points")
    assert game.points(1, "special") == 4


@pytest.mark.parametrize(("step", "seats"), [(0, [1, 1, 1]), (2, [3, 5, 2]), (4, [5, 4, 3])])
def test_the_start_can_move_by_another_step(step, seats):
    assert starters(position(players=5, rules={"start_player_step": step}), 3) == seats


@pytest.mark.parametrize(
    ("rule", "scores", "seats"),
    [
        ("trailing", [5, 5, 5, 4], [4, 4, 4]),
        ("leading", [6, 5, 5, 4], [1, 1, 1]),
        # Rotation would give seats 2, 3 and 4.
        ("trailing", [1, 1, 5, 5], [2, 1, 1]),
        ("leading", [5, 1, 5, 1], [3, 3, 1]),
    ],
)
def test_the_trailing_or_leading_player_starts_and_rotation_settles_ties(rule, scores, seats):
    game = position(players=4, scores=dict(enumerate(scores, 1)), rules={"start_player": rule})
    assert starters(game, 3) == seats


def test_seat_one_starts_the_first_visit_even_if_another_trails():
    assert Game(seed=1, set=["rules.start_player=trailing", "rules.starting_points=[5]"]).seat == 1
