"""What a move would win, and how it differs from a better one, in the game's words."""

import pytest
from positions import position

from tajsim.reports.review.options import Outlook
from tajsim.reports.review.reasons import NO_SIMPLE_REASON, reason
from tajsim.simcore.moves import read_move

ELEPHANTS = "red:elephant+elephant"


def outlook(known=(), **scene):
    """Seat 1's. Seat 2 is seen to hold the `known` cards."""
    game = position(**scene)
    for card in known:
        game.state.table.known[1].words[:] |= game.state.secrets.hands[1].words
        assert card in game.of(2, "known_cards")
    return game, Outlook(game.state)


def test_each_turn_says_what_it_would_win():
    hand = ["red:monk+elephant", "white:elephant", "special:points"]
    played = {1: ["red:vizier+princess"], 2: ["green:vizier+elephant"]}
    _, seen = outlook(hands={1: hand}, played=played, goods={1: ["rice", "rice"]})
    for move, note in {
        "withdraw": "wins the princess",
        "play red:monk+elephant": "monk and princess; ties for the vizier and elephant",
        "play red:monk+elephant white:elephant": "elephant (3 points); ties for the vizier",
        "play red:monk+elephant special:points": "and elephant; scores 2",
    }.items():
        assert seen.note(read_move(move)).endswith(note)


def test_a_palace_says_what_the_engine_then_scores():
    def building():
        scene = {"palaces": {1: ["B2", "E1"]}, "tiles": {"A2": "tea"}, "goods": {1: ["tea"]}}
        game = position(played={1: ["red:monk+elephant"], 2: [ELEPHANTS]}, **scene)
        game.move("withdraw")
        return game

    notes = []
    for move in building().state.legal_moves():
        game = building()
        notes.append(Outlook(game.state).note(move))
        game.move(move)
        assert notes[-1].startswith(f"scores {game.of(1, 'score')}")
    assert {"scores 3; joins B and E", "scores 3; takes the tea tile", "scores 1"} == set(notes)


@pytest.mark.parametrize("is_known", [True, False])
def test_a_reason_cites_a_rivals_cards_only_if_they_are_known(is_known):
    rival = ["green:elephant+elephant", "green:monk+elephant", "yellow:elephant+elephant"]
    _, seen = outlook(
        rival * is_known,
        hands={1: [ELEPHANTS], 2: rival},
        played={1: ["red:vizier+elephant"], 2: ["green:vizier+elephant"]},
    )
    text = reason(seen, read_move(f"play {ELEPHANTS}"), read_move("withdraw"))
    lost = "makes at most 3 for the elephant: seat 2 shows 1 and is known to hold 3 more."
    assert (lost in text) == ("known" in text) == is_known


def test_leaving_on_a_tie_is_explained():
    played = {1: ["red:vizier+elephant"], 2: ["green:vizier+elephant"]}
    _, seen = outlook(hands={1: [ELEPHANTS]}, played=played)
    text = reason(seen, read_move("withdraw"), read_move(f"play {ELEPHANTS}"))
    assert text.startswith("The better play takes the lead for the elephant (1 point)")
    assert text.endswith("stands 1–1 with seat 2; a tie wins nothing.")


def both_ways(seen, worse, better):
    worse, better = read_move(worse), read_move(better)
    return reason(seen, worse, better), reason(seen, better, worse)


def test_a_palaces_points_are_a_reason_only_for_the_city_that_scores_more():
    scene = {"palaces": {1: ["B2", "E1"]}, "played": {1: ["red:monk+elephant"], 2: [ELEPHANTS]}}
    game = position(**scene)
    game.move("withdraw")
    seen = Outlook(game.state)
    cities = sorted((seen.site(move.city)[0], move.city) for move in game.state.legal_moves())
    (_, poor), (_, rich) = cities[0], cities[-1]
    right, wrong = both_ways(seen, f"build {poor}", f"build {rich}")
    assert right.startswith(f"{rich} joins B and E and scores 3, against 1 for {poor}.")
    assert "scores" not in wrong


def test_a_longer_colour_is_a_reason_only_for_the_card_that_makes_it():
    _, seen = outlook(hands={1: ["red:general+mogul", "red:vizier+mogul"]})
    assert both_ways(seen, "draft green:general+monk", "draft red:general+monk") == (
        "The better card makes 3 red cards, and the one taken only 1 green card.",
        NO_SIMPLE_REASON,
    )


def test_a_special_card_is_a_reason_for_the_play_that_uses_it_and_the_other_cannot_claim_it():
    _, seen = outlook(hands={1: [ELEPHANTS, "special:points", "special:colour"]})
    alone, points = f"play {ELEPHANTS}", f"play {ELEPHANTS} special:points"
    assert both_ways(seen, alone, points) == (
        "The better play uses the special card “points”, "
        "which scores 2 and comes back to the hand.",
        NO_SIMPLE_REASON,
    )
    assert "comes back" not in "".join(both_ways(seen, points, f"{alone} special:colour"))


@pytest.mark.parametrize("has_colour_card", [True, False])
def test_the_colour_card_counts_towards_what_a_hand_can_reach(has_colour_card):
    """The rival shows 3. Red makes 2, and the colour card brings 2 more."""
    hand = ["red:monk+elephant", "green:elephant+elephant", *["special:colour"] * has_colour_card]
    played = {1: ["red:vizier+elephant"], 2: ["yellow:elephant+elephant", "white:elephant"]}
    _, seen = outlook(hands={1: hand}, played=played)
    text = reason(seen, read_move("play red:monk+elephant"), read_move("withdraw"))
    assert ("at most 2 for the elephant" in text) != has_colour_card


def test_a_card_played_with_the_colour_card_fixes_no_colour():
    hand = [ELEPHANTS, "red:monk+elephant", "green:general+monk", "special:colour"]
    _, seen = outlook(hands={1: hand})
    for extra, is_fixed in (("", True), (" special:colour", False)):
        text, _ = both_ways(seen, f"play green:general+monk{extra}", f"play {ELEPHANTS}")
        assert ("fixes the colour" in text) == is_fixed
