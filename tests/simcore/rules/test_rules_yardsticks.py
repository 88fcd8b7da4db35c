"""`random` and `greedy`. Values in the comments are worked out from docs/rules.md."""

import pytest
from positions import position
from sampling_error import assert_shares

RED, GREEN, WHITE = "red:monk+elephant", "green:vizier+elephant", "white:elephant"
PAIR, ELEPHANTS = "red:vizier+princess", "red:elephant+elephant"
OFTEN = 4000


def greedy(game):
    return sorted(game.choices("greedy@1"))


def withdrawn(**facts):
    game = position(**facts)
    game.move("withdraw")
    return game


def test_random_withdraws_one_turn_in_four_and_picks_among_physical_cards():
    game = position(hands={1: [RED, RED, GREEN, WHITE, WHITE, "special:points"]})
    cards, extras = {RED: 2, GREEN: 1}, {"": 1, f" {WHITE}": 2, " special:points": 1}
    plays = {
        f"play {card}{extra}": cards[card] * extras[extra] for card in cards for extra in extras
    }
    assert_shares(game.choices("random@1", OFTEN), plays | {"withdraw": 12 / 3})


def test_random_picks_the_extra_first_and_withdraws_if_no_card_goes_with_it():
    game = position(played={1: [RED]}, hands={1: [GREEN, WHITE, "special:colour"]})
    # It plays with chance 3/4 * 1/3.
    assert_shares(
        game.choices("random@1", OFTEN), {f"play {GREEN} special:colour": 1, "withdraw": 3}
    )


def test_random_builds_at_random():
    game = withdrawn(played={1: [PAIR]}, tiles={"A2": "+2"})
    game.move("build A1")
    assert_shares(game.choices("random@1", OFTEN), {f"build A{city}": 1 for city in "234"})


@pytest.mark.parametrize("strategy", ["random@1", "greedy@1"])
def test_a_random_draft_is_among_physical_cards(strategy):
    game = withdrawn(played={1: [ELEPHANTS]}, display=[RED, GREEN, RED, RED])
    assert_shares(game.choices(strategy, OFTEN), {f"draft {RED}": 3, f"draft {GREEN}": 1})


@pytest.mark.parametrize("strategy", ["random@1", "greedy@1"])
def test_both_keep_to_their_bans(strategy):
    bans = [{"seat": 1, "ban": ban} for ban in ("pass", "white", "special")]
    hands = {1: [RED, "white:mogul", "special:points"]}
    game = position(hands=hands, played={2: [RED]}, rules={"bans": bans})
    assert list(game.choices(strategy)) == [f"play {RED}"]


@pytest.mark.parametrize(
    ("facts", "move"),
    [
        # Passing is 1. The pair is 6 - 1.5, and the monk with tile 1 is 3 + 1 - 1.5.
        ({"hands": {1: [PAIR, RED]}}, f"play {PAIR}"),
        # With three rice, tile 1 scores 4: 3 + 4 - 1.5.
        ({"hands": {1: [PAIR, RED]}, "goods": {1: ["rice"] * 3}}, f"play {RED}"),
        # The mogul counts 3, for 1.5 more.
        ({"hands": {1: [PAIR, "white:mogul"]}}, f"play {PAIR} white:mogul"),
        # Tile 1 counts 1, which is not worth a white card, but a special card costs nothing.
        ({"hands": {1: [PAIR, WHITE]}}, f"play {PAIR}"),
        ({"hands": {1: [PAIR, "special:elephant"]}}, f"play {PAIR} special:elephant"),
        # Tile 2 is 2 - 1.5, less than the 1 for passing; with one tea it is 3 - 1.5.
        ({"hands": {1: [ELEPHANTS]}, "visit": 2}, "withdraw"),
        ({"hands": {1: [ELEPHANTS]}, "visit": 2, "goods": {1: ["tea"]}}, f"play {ELEPHANTS}"),
        # Once it has played there is no 1 for withdrawing: 6 against 6 + 2 - 1.5.
        ({"played": {1: [PAIR]}, "hands": {1: [ELEPHANTS]}, "visit": 2}, f"play {ELEPHANTS}"),
        # A tie with a rival is worth nothing.
        ({"hands": {1: [RED]}, "played": {2: [RED]}}, "withdraw"),
        # 2 points for 1.5.
        (
            {"played": {1: [RED]}, "hands": {1: [RED, "special:points"]}},
            f"play {RED} special:points",
        ),
        ({"hands": {1: ["white:mogul"]}}, "withdraw"),
    ],
)
def test_greedy_takes_the_highest_value(facts, move):
    assert greedy(position(**facts)) == [move]


def test_greedy_counts_only_open_prizes():
    game = position(to_move=3, played={3: ["green:vizier+princess"]}, hands={1: [PAIR, RED]})
    game.withdraw()
    assert greedy(game) == [f"play {RED}"]


def test_greedy_withdraws_on_a_tie():
    # Two cards for one more prize: 3 - 2 * 1.5.
    played = {1: [PAIR], 2: ["green:elephant+elephant", WHITE]}
    game = position(played=played, hands={1: [ELEPHANTS, "white:mogul"]})
    assert greedy(game) == ["withdraw"]


def test_greedy_breaks_a_tie_between_plays_over_pairs_of_physical_cards():
    hand = [RED, RED, GREEN, WHITE, WHITE, "white:mogul"]
    game = position(hands={1: hand}, played={2: [ELEPHANTS]}, goods={1: ["rice"] * 2})
    assert_shares(
        game.choices("greedy@1", OFTEN),
        {f"play {RED} white:mogul": 2, f"play {GREEN} white:mogul": 1},
    )
    game = position(hands={1: hand}, played={2: ["green:vizier+elephant"]}, goods={1: ["rice"] * 2})
    assert_shares(
        game.choices("greedy@1", OFTEN), {f"play {RED} white:mogul": 2, f"play {RED} {WHITE}": 4}
    )


@pytest.mark.parametrize(
    ("facts", "cities"),
    [
        ({}, ["A1", "A2", "A3", "A4"]),
        ({"palaces": {1: ["B1"]}}, ["A1"]),
        ({"palaces": {1: ["B1"]}, "tiles": {"A2": "+2"}}, ["A2"]),
        ({"palaces": {1: ["B1"]}, "tiles": {"A2": "card"}}, ["A1", "A2"]),
        ({"palaces": {1: ["B1", "C1"]}, "tiles": {"A2": "tea"}}, ["A1"]),
        ({"palaces": {1: ["B1", "C1"]}, "tiles": {"A2": "tea"}, "goods": {1: ["tea"] * 2}}, ["A2"]),
        (
            {"palaces": {1: ["B1"]}, "tiles": {"A2": "+2"}, "rules": {"connection_points": 3}},
            ["A1"],
        ),
    ],
)
def test_greedy_builds_where_connections_and_the_tile_score_most(facts, cities):
    assert greedy(withdrawn(played={1: [RED]}, **facts)) == [f"build {city}" for city in cities]


def test_greedy_counts_the_palaces_placed_so_far():
    game = withdrawn(played={1: [PAIR]}, palaces={1: ["B2", "D1"]})
    game.move("build A3")
    assert greedy(game) == ["build A2"]  # A4 would only reach B again


def test_greedy_counts_no_tile_for_the_crown_and_breaks_ties_at_random():
    game = withdrawn(played={1: ["red:mogul+elephant"]}, tiles={"A2": "+2"})
    assert_shares(game.choices("greedy@1", OFTEN), {f"build A{city}": 1 for city in "1234"})


@pytest.mark.parametrize(
    ("display", "card"),
    [([RED, WHITE, GREEN], WHITE), ([GREEN, RED], RED), ([GREEN, "violet:monk+elephant"], GREEN)],
)
def test_greedy_drafts_white_or_else_the_colour_that_it_holds_most_of(display, card):
    game = withdrawn(played={1: [ELEPHANTS]}, hands={1: [RED, PAIR, GREEN]}, display=display)
    assert greedy(game) == [f"draft {card}"]
