"""The strong players find moves that the rules show to be best, and beat weaker players."""

import pytest
from playing import arm_of, play
from positions import position

STRONG = ["expert", "search:playouts=200", "master", "master-twin"]
ELEPHANTS, MONK, GREEN = "red:elephant+elephant", "red:monk+elephant", "green:vizier+elephant"


def choice(game, strategy):
    (move,) = game.choices(strategy, 2)
    return move


@pytest.mark.parametrize("strategy", STRONG)
def test_a_free_prize_is_taken_in_the_last_visit(strategy):
    # The rivals have no cards. Playing wins Agra's 4, 1 for the palace and 2 for goods.
    game = position(visiting="H", hands={1: [MONK]}, tiles={"Agra": "+4"})
    assert choice(game, strategy) == f"play {MONK}"


@pytest.mark.parametrize("strategy", STRONG)
def test_a_card_is_not_thrown_into_a_lost_fight(strategy):
    # Seat 2 shows four elephants. Seat 1 can reach three, and its card is a point if it is kept.
    game = position(
        visiting="H",
        played={1: [GREEN], 2: [ELEPHANTS, ELEPHANTS]},
        hands={1: ["green:elephant+elephant"]},
    )
    assert choice(game, strategy) == "withdraw"


@pytest.mark.parametrize("strategy", STRONG)
def test_the_last_palace_goes_where_it_scores_most(strategy):
    # H1 joins B, A and C for 3. Agra joins none, and its tile is worth 2 here.
    game = position(
        visiting="H",
        played={1: [MONK]},
        palaces={1: ["B4", "B2", "A3", "C2"]},
        tiles={"Agra": "+2"},
    )
    game.move("withdraw")
    assert choice(game, strategy) == "build H1"


@pytest.mark.parametrize("strategy", STRONG)
def test_the_last_draft_takes_what_scores(strategy):
    # With two red cards in hand, red adds a point and green none.
    game = position(
        visiting="H",
        played={1: ["violet:elephant+elephant"]},
        hands={1: [MONK, MONK]},
        display=[GREEN, ELEPHANTS, "yellow:monk+elephant", GREEN],
        rules={"cards_drafted": 1},
    )
    game.move("withdraw")
    assert choice(game, strategy) == f"draft {ELEPHANTS}"


def win_rate(strategy, rivals, players, deals):
    games = play(arm_of([strategy, *[rivals] * (players - 1)], rotate=True), deals)
    return games["win"][games.seating == 0].mean() / 60


# Each floor is about four standard errors under the figure in docs/strength.md.
@pytest.mark.parametrize(("players", "floor"), [(3, 0.96), (4, 0.855), (5, 0.73)])
def test_expert_beats_greedy(players, floor):
    assert win_rate("expert", "greedy", players, 200) > floor


@pytest.mark.parametrize(("players", "floor"), [(3, 0.7), (4, 0.62), (5, 0.6)])
def test_search_beats_expert(players, floor):
    assert win_rate("search:playouts=100", "expert", players, 10) > floor


@pytest.mark.parametrize("master", ["master", "master-twin"])
@pytest.mark.parametrize(("players", "floor"), [(2, 0.9), (3, 0.59), (4, 0.52), (5, 0.43)])
def test_master_beats_expert(master, players, floor):
    assert win_rate(master, "expert", players, 600 // players**2) > floor


def test_master_does_not_pass_for_cards_that_a_hand_limit_would_deny_it():
    limited = {"extends": "standard", "rules": {"hand_limit": 8}}
    games = play(arm_of(["master", *["expert"] * 3], limited, rotate=True), 25)
    assert games["win"][games.seating == 0].mean() / 60 > 0.55


def test_thinking_pays():
    assert win_rate("master", "master:effort=0", 4, 150) > 0.3
