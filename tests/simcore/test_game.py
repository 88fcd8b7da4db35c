"""The step-by-step API."""

import copy
import json
import pickle
import random

import pytest
from odd_editions import EXTREMES
from playing import arm_of, record

from tajsim import Game, InputError, Move


def moves_of(event):
    if event["type"] == "play":
        return [Move("play", tuple(event["cards"]))]
    if event["type"] != "withdraw":
        return []
    builds = [Move("build", city=city) for city in event["palaces"].values()]
    return [Move("withdraw"), *builds, *(Move("draft", (card,)) for card in event["drafted"])]


@pytest.mark.parametrize("name", [None, "largest", "gifts", "tiny deck", "bans"])
def test_a_game_is_that_deal_of_a_run_and_takes_moves_as_text(name):
    played = record(arm_of(["greedy", "random", "random"], EXTREMES.get(name)), game=4, seed=9)
    game = Game(3, seed=9, deal=4, edition=EXTREMES.get(name))
    for event in played["events"]:
        for move in moves_of(event):
            assert (game.seat, game.over) == (event["seat"], False)
            assert game.decision == {"play": "turn", "withdraw": "turn"}.get(
                move.action, move.action
            )
            assert move in game.legal_moves()
            game.apply(str(move))
    assert (game.scores, game.wins) == (played["scores"], played["wins"])
    assert (game.over, game.seat, game.decision, game.legal_moves()) == (True, None, None, [])
    with pytest.raises(InputError, match="the game is over"):
        game.apply("withdraw")


def test_the_moves_that_are_listed_are_the_only_ones_accepted():
    game, chance = Game(3, seed=2, edition=EXTREMES["tiny deck"]), random.Random(2)
    cards = list(game._position.box.cards.values())
    every = [Move("withdraw"), *(Move("build", city=city) for city in game.edition.board.cities)]
    every += [Move(action, (card,)) for action in ("play", "draft") for card in cards]
    every += [Move("play", (card, extra)) for card in cards for extra in cards]
    while not game.over:
        legal = game.legal_moves()
        assert len(legal) == len(set(legal))
        for move in every:
            if move in legal:
                game.copy().apply(move)
            else:
                with pytest.raises(InputError):
                    game.apply(move)
        game.apply(chance.choice(legal))


def test_text_may_have_any_case_spacing_and_order_of_symbols():
    game = Game(seed=1)
    card = game.legal_moves()[1].cards[0]
    group, face = card.split(":")
    game.apply(f"  Play  {group.upper()}:{'+'.join(reversed(face.split('+')))} ")
    assert game.view(2)["seats"][0]["played"] == [card]


@pytest.mark.parametrize(
    ("move", "message"),
    [
        (0, "one of legal_moves"),
        (None, "one of legal_moves"),
        ("", "unknown action"),
        ("withdrew", "did you mean 'withdraw'"),
        ("play", "one or two cards"),
        ("withdraw now", "withdraw nothing"),
        ("play red:monk+elefant", "did you mean 'elephant'"),
        ("play red:monk+monk", "unknown card"),
        ("play white:monk", "seat 1 cannot play white:monk now"),
        ("build A1", "its decision is a turn"),
        (Move("play", "red:monk+elephant"), "is no move"),
        (Move("play", (3,)), "is no move"),
        (Move("build"), "is no move"),
    ],
)
def test_a_bad_move_is_explained_and_changes_nothing(move, message):
    game = Game(seed=1)
    with pytest.raises(InputError, match=message):
        game.apply(move)
    assert game.view(1) == Game(seed=1).view(1)


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ({"players": "4"}, "players"),
        ({"seed": -1}, "seed"),
        ({"deal": 0}, "deal"),
        ({"edition": "standrad"}, "did you mean 'standard'"),
        ({"set": ["rules.starting_hand=30"]}, "the deck has 96"),
        ({"setup": {"province_order": ["A"]}}, "missing"),
    ],
)
def test_bad_arguments_are_named(arguments, message):
    with pytest.raises(InputError, match=message):
        Game(**arguments)


@pytest.mark.parametrize("seat", [0, 4, None])
def test_only_a_seat_of_the_game_has_a_view(seat):
    with pytest.raises(InputError, match="seat must be"):
        Game(3).view(seat)


@pytest.mark.parametrize(
    "duplicate",
    [Game.copy, copy.copy, copy.deepcopy, lambda game: pickle.loads(pickle.dumps(game))],
)
def test_a_copy_is_independent_and_has_the_same_future(duplicate):
    game = Game(seed=3)
    game.apply("withdraw")
    twin, before = duplicate(game), game.view(1)
    for each in (twin, game):
        assert game.view(1) == before
        while not each.over:
            each.apply(each.legal_moves()[-1])
    assert twin.view(2) == game.view(2)


def test_a_view_is_plain_data_at_every_decision():
    game = Game(3, seed=4)
    while not game.over:
        view = game.view(game.seat)
        assert json.loads(json.dumps(view)) == view
        if view["building"] not in (None, "mogul"):
            assert sorted(move.city for move in game.legal_moves()) == sorted(view["free_cities"])
        assert (view["to_draft"] > 0) == (game.decision == "draft")
        game.apply(game.legal_moves()[-1])


def test_a_game_without_a_seed_says_which_it_took():
    game = Game()
    assert Game(seed=game.seed).view(1) == game.view(1)
    assert repr(game).startswith(f"<Game of seed {game.seed}, deal 1: visit 1, seat 1's turn")


def test_a_new_deal_leaves_the_old_game_alone():
    game = Game(5, seed=1, set=["rules.starting_hand=2"])
    assert game.new_deal().view(1) == Game(5, seed=1, deal=2, edition=game.edition).view(1)
    assert game.deal == 1 and game.view(1) == game.new_deal(seed=1).view(1)
