"""What a move would win, and how it differs from a better one, in the game's words."""

import pytest
from positions import position

from tajsim.reports.review.options import Outlook
from tajsim.reports.review.reasons import reason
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
    lost = "makes only 3 for the elephant: seat 2 shows 1 and is known to hold 3 more."
    assert (lost in text) == ("known" in text) == is_known


def test_leaving_on_a_tie_is_explained():
    played = {1: ["red:vizier+elephant"], 2: ["green:vizier+elephant"]}
    _, seen = outlook(hands={1: [ELEPHANTS]}, played=played)
    text = reason(seen, read_move("withdraw"), read_move(f"play {ELEPHANTS}"))
    assert text.startswith("Red elephant+elephant takes the lead for the elephant (1 point)")
    assert text.endswith("stands 1–1 with seat 2; a tie wins nothing.")
