"""What must hold in any game of any edition."""

import random
from collections import Counter

import layout
import numpy as np
import pytest
from hypothesis import example, given, settings, strategies as st
from odd_editions import EXTREMES, editions
from playing import arm_of, play
from positions import cards_of

from tajsim.simcore.position import Position, view_of
from tajsim.simcore.words import ALL_SOURCES

seeded = settings(max_examples=40, derandomize=True, deadline=None, database=None)
any_game = given(editions(), st.integers(3, 5), st.integers(0, 2**63 - 1))


def at_the_limits(test):
    for number, edition in enumerate(EXTREMES.values()):
        test = example(edition, 3 + number % 3, number)(test)
    return test


def positions_of(edition, players, seed):
    """Every position of a game of arbitrary legal moves. It fails if the game does not end."""
    box, chance = arm_of(["random"] * players, edition).box, random.Random(seed)
    position = Position(box, seed, [1] * 5)
    # In one visit a card is played or drafted at most once; a seat withdraws once; 5 palaces go up.
    # Each of those, and the visit's opening and end, may bring a choice for each house rule.
    moves = 2 * cards_of(box.edition).total() + 4 * players + 6
    for _ in range(len(box.provinces) * moves * (1 + len(box.edition.house_rules)) + 1):
        if layout.between_visits(position):
            layout.go_on(position)
        else:
            moves = position.legal_moves()
            position.apply(moves[0] if chance.random() < 0.25 else chance.choice(moves))
        yield position
        if layout.over(position):
            return
    pytest.fail("the game does not end")


def check_cards(position, every_card):
    cards = layout.whereabouts(position)
    deck = Counter(cards.deck)
    assert sum(cards.hands, deck + cards.face_up) == every_card
    assert cards.hand_sizes == [hand.total() for hand in cards.hands]
    assert all(known <= hand for known, hand in zip(cards.known, cards.hands, strict=True))
    assert sum(cards.known, cards.hidden + cards.face_up) == every_card
    assert deck <= cards.maybe_in_deck
    symbols = (name.partition(":")[2].split("+") for name in cards.hidden.elements())
    assert cards.hidden_symbols == Counter(symbol for face in symbols for symbol in face)
    return cards


@seeded
@at_the_limits
@any_game
def test_cards_are_conserved_and_the_public_counts_stay_true(edition, players, seed):
    for step, position in enumerate(positions_of(edition, players, seed)):
        if step % 4 and not layout.between_visits(position):
            continue
        cards = check_cards(position, cards_of(position.box.edition))
        view = view_of(position, 0)
        assert cards.discard_count == len(view["discards"])
        owned = [card for seat in view["seats"] for card in seat["special_cards"]]
        assert len(owned) == len(set(owned))
        for number, seat in enumerate(view["seats"]):
            held = position.hand(number) + seat["played"]
            assert sorted(seat["special_cards"]) == sorted(c for c in held if "special:" in c)
            assert sum(seat["points"].values()) == seat["score"]


@settings(seeded, max_examples=25)
@at_the_limits
@any_game
def test_a_redeal_agrees_with_what_the_seat_knows_and_with_nothing_else(edition, players, seed):
    for step, position in enumerate(positions_of(edition, players, seed)):
        if step % 16:
            continue
        seat = step // 16 % players + 1
        twin = layout.redealt(position, seat, step)
        check_cards(twin, cards_of(position.box.edition))
        assert view_of(twin, seat - 1) == view_of(position, seat - 1)
        specials = [
            [[card for card in each.hand(rival) if "special:" in card] for rival in range(players)]
            for each in (position, twin)
        ]
        assert specials[0] == specials[1]
        # The twin differs in hidden cards alone, so it must give the same redeals.
        again = [layout.whereabouts(layout.redealt(each, seat, 99)) for each in (position, twin)]
        assert again[0] == again[1]


@settings(seeded, max_examples=60)
@at_the_limits
@any_game
def test_sources_sum_to_the_score_and_wins_to_one(edition, players, seed):
    arm = arm_of((["greedy", "random"] * 3)[:players], edition, rotate=True)
    games = play(arm, 40, seed, visits=True)
    score, win = games["score"], games["win"]
    assert (sum(games[f"points_{source}"] for source in ALL_SOURCES) == score).all()
    for source in ALL_SOURCES:
        assert (games.by_visit(f"points_{source}").sum(axis=2) == games[f"points_{source}"]).all()
    assert (win.sum(axis=1) == 60).all()
    best = score == score.max(axis=1, keepdims=True)
    assert not win[~best].any()
    if not arm.edition.rules.tie_break:
        assert (win == 60 * best // best.sum(axis=1, keepdims=True)).all()
    assert (np.sort(games.by_visit("withdrew"), axis=1) == np.arange(1, players + 1)[:, None]).all()


def test_a_redeal_does_deal_again():
    position = next(positions_of(None, 4, 1))
    real, imagined = map(layout.whereabouts, (position, layout.redealt(position, 2, 1)))
    same = [one == other for one, other in zip(real.hands, imagined.hands, strict=True)]
    assert same == [False, True, False, False] and real.deck != imagined.deck
