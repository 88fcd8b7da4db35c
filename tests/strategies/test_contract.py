"""What every strategy must do. One gets these tests by being registered, or being an example."""

import random
from pathlib import Path

import layout
import numpy as np
import pytest
from deciding import Seated, cheap
from house_rules import any_rule, with_rules
from odd_editions import EXTREMES
from playing import arm_of, play

from tajsim.simcore.engine.chance import STREAMS
from tajsim.simcore.position import Position
from tajsim.strategies.loading import resolve
from tajsim.strategies.specs import registered

EXAMPLES = Path(__file__).parents[2] / "examples"
SPECS = {name: cheap(name) for name in registered()} | {
    path.name: path
    for path in sorted([*EXAMPLES.glob("scripts/*.toml"), *EXAMPLES.glob("plugins/*.py")])
}


@pytest.fixture(scope="module", params=SPECS)
def strategy(request):
    return resolve([SPECS[request.param]])[0]


def ruled_at_random(seed):
    chance = random.Random(seed)
    return with_rules([any_rule(chance) for _ in range(10)], rules={"visits": 4})


@pytest.fixture(scope="module")
def tables():
    """An arm for each edition and number of players, to seat any strategy at."""
    return [
        arm_of(["greedy", *["random"] * (players - 1)], edition, rotate=True)
        for edition in (None, *EXTREMES.values(), *map(ruled_at_random, range(6)))
        for players in (2, 4, 5)
    ]


def test_it_makes_only_legal_moves_under_any_edition(strategy, tables):
    for table in tables:
        arm = table.model_copy(update={"lineup": (strategy, table.lineup[1])})
        games = play(arm, 1)  # the engine refuses an illegal move
        assert (games["win"].sum(axis=1) == 60).all()


def test_the_same_seed_gives_the_same_games_and_another_does_not(strategy):
    arm = arm_of([strategy, strategy, "random"])
    first, again, other = (play(arm, 3, seed, visits=True).details for seed in (5, 5, 6))
    assert np.array_equal(first, again)
    assert not np.array_equal(first, other)


def test_nothing_carries_over_between_games(strategy):
    arm = arm_of([strategy, "greedy", strategy, "random"])
    alone = [play(arm, 1, start=deal, visits=True).details[0] for deal in range(6)]
    assert np.array_equal(play(arm, 6, visits=True).details, alone)


HIDDEN_RULES = with_rules(
    [
        {"on": "withdraw", "when": "cards(red) > 1", "do": "take back 1"},
        {"on": "visit_opens", "when": "chance < 50%", "do": "discard 1"},
        {"on": "play", "when": "longest_colour < 2", "do": "draw 1"},
        {"on": "withdraw", "choose": ["score goods(goal)", "take 1 cards from the next rival"]},
        {"forbid": "playing", "when": "cards_played > 2 + goods(goal)"},
        {"on": "game_ends", "do": "score 9 * goods(goal) + 9 * goods(trump)"},
    ],
    rules={"visits": 4, "blind_draft": True},
)


@pytest.mark.parametrize(("players", "edition"), [(3, None), (5, None), (2, HIDDEN_RULES)])
def test_reshuffling_what_it_cannot_see_leaves_every_decision_unchanged(strategy, players, edition):
    position = Position(arm_of(["random"] * players, edition).box, 3, [1] * len(STREAMS))
    seats = [Seated(position, strategy, seat) for seat in range(1, players + 1)]
    decisions = reshuffled = 0
    while not layout.over(position):
        if layout.between_visits(position):
            layout.go_on(position)
            continue
        seat, decisions = layout.to_move(position), decisions + 1
        twin = layout.redealt(position, seat, decisions)
        reshuffled += twin.hand(seat % players) != position.hand(seat % players)
        in_twin, move = seats[seat - 1].would_move(twin), seats[seat - 1].move(position)
        assert in_twin == move
        position.apply(move)
    assert reshuffled > decisions / 10
