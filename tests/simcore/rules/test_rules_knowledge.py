"""What a player knows."""

from collections import Counter

import layout
from positions import Scene, position
from sampling_error import assert_shares

RED, GREEN, WHITE = "red:monk+elephant", "green:vizier+elephant", "white:elephant"


def test_rivals_cards_and_the_order_of_the_deck_are_hidden():
    one = position(hands={2: [RED], 3: [WHITE]}, deck=[GREEN, "white:monk"], display=[])
    other = position(hands={2: [GREEN], 3: ["white:monk"]}, deck=[WHITE, RED], display=[])
    assert one.view(1) == other.view(1) and one.view(2) != other.view(2)
    assert bytes(one.state.table.data) == bytes(other.state.table.data)


def test_a_card_drawn_from_the_deck_is_hidden_but_the_size_of_the_hand_is_not():
    games = [position(to_move=2, deck=[top], display=[]) for top in (RED, GREEN)]
    for game in games:
        game.withdraw()
    assert games[0].view(1) == games[1].view(1)
    assert (games[0].of(2, "hand_size"), games[0].of(2, "known_cards")) == (1, [])


def test_cards_drafted_are_known_until_played():
    game = position(to_move=2, display=[RED, WHITE], other_cards=False)
    game.withdraw()
    assert game.of(2, "known_cards") == [RED, WHITE]
    game.next_visit()
    game.play(RED)
    assert game.of(2, "known_cards") == [WHITE] and game.of(2, "played") == [RED]


def test_playing_one_of_two_copies_does_not_tell_which_it_was():
    games = [
        position(to_move=2, hands={2: [dealt]}, deck=[other], display=[RED], other_cards=False)
        for dealt, other in ((RED, GREEN), (GREEN, RED))
    ]
    for game in games:
        game.withdraw()
        game.next_visit()
        game.play(RED)
        assert game.of(2, "known_cards") == []


def test_drafts_can_be_forgotten_but_not_who_holds_a_special_card():
    rules = {"remember_drafts": False}
    game = position(to_move=2, hands={2: ["special:mogul"]}, display=[RED, WHITE], rules=rules)
    game.withdraw()
    assert game.of(2, "known_cards") == game.of(2, "special_cards") == ["special:mogul"]


def test_everything_else_is_the_same_for_every_seat():
    game = position(
        played={2: [RED, WHITE]},
        hands={3: [GREEN, "special:points"]},
        discards=["white:monk"],
        tokens={3: ["monk"]},
        goods={3: ["tea"]},
        palaces={3: ["B1"]},
        scores={3: 4},
        tiles={"C1": "card"},
    )
    views = [game.view(seat) | {"seat": None, "hand": None} for seat in (1, 2, 3)]
    assert views[0] == views[1] == views[2]
    assert (game["discards"], game["bonus_tiles"]) == (["white:monk"], {"C1": "card"})
    assert game.of(2, "played") == [RED, WHITE]
    assert +Counter(game.of(2, "symbols")) == {"monk": 1, "elephant": 2}
    third = game["seats"][2]
    assert (third["hand_size"], third["special_cards"]) == (1, ["special:points"])
    assert (third["tokens"]["monk"], third["goods"]["tea"]) == (1, 1)
    assert (third["palaces"], third["score"]) == (["B1"], 4)


def imagined_hands(game, times):
    scenes = (Scene(layout.redealt(game.state, 1, seed)) for seed in range(times))
    return Counter((*scene.hand(2), *scene.hand(3)) for scene in scenes)


def test_imagined_hands_are_equally_likely():
    hands = {1: [RED], 2: [RED], 3: [GREEN]}
    game = position(hands=hands, deck=[RED, WHITE], display=[], other_cards=False)
    ways = {(RED, RED): 2, (GREEN, WHITE): 1, (WHITE, GREEN): 1}
    ways |= {pair: 2 for card in (GREEN, WHITE) for pair in ((RED, card), (card, RED))}
    assert_shares(imagined_hands(game, 1500), ways)


def test_a_card_that_missed_the_reshuffle_is_never_imagined_in_the_deck():
    game = position(hands={2: [GREEN]}, discards=[RED] * 3, display=[], other_cards=False)
    game.withdraw()
    assert imagined_hands(game, 50) == {(GREEN,): 50}
