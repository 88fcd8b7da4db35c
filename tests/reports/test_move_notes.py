"""What the page says that a move would come to, by the engine's own working."""

import pytest
from positions import position

from tajsim.reports.review.options import Outlook
from tajsim.simcore.moves import read_move

CARD = "red:monk+elephant"


def note(move, *rules, **scene):
    game = position(hands={1: [CARD]}, settings={"house_rules": list(rules)}, **scene)
    before = bytes(game.state.table.data), bytes(game.state.secrets.data)
    words = Outlook(game.state).note(read_move(move))
    assert (bytes(game.state.table.data), bytes(game.state.secrets.data)) == before
    return words


def test_a_fine_is_named_on_the_move_that_pays_it_and_on_no_other():
    fine = {"on": "withdraw", "when": "cards_played = 0", "do": "score -2"}
    assert note("withdraw", fine) == "passes, and draws 1 card; loses 2 points (house rule 1)"
    assert "house rule" not in note(f"play {CARD}", fine)
    assert "house rule" not in note("withdraw", fine, played={1: [CARD]})


@pytest.mark.parametrize(
    ("move", "rule", "ending"),
    [
        ("withdraw", {"when": "won(monk)", "do": "discard 1"}, "; discards 1 card"),
        ("withdraw", {"when": "chance < 0.01", "do": "score 5"}, "; perhaps scores 5 points"),
        ("withdraw", {"when": "chance < 0.99", "do": "score 5"}, "; perhaps scores 5 points"),
        (f"play {CARD}", {"do": "pay 1 to the next rival"}, "; pays 1 point to seat 2"),
    ],
)
def test_a_house_rule_is_foretold_as_surely_as_the_seat_can(move, rule, ending):
    rule = rule | {"on": move.split()[0]}
    assert note(move, rule, played={1: [CARD]}).endswith(f"{ending} (house rule 1)")


def test_no_note_tells_what_lies_on_top_of_the_deck():
    rules = [{"on": "play", "do": "draw 1"}]
    rules += [{"on": "play", "when": "cards(white) > 0", "do": "score 1"}]
    white, red = (note(f"play {CARD}", *rules, deck=[top]) for top in ("white:monk", CARD))
    assert white == red
    assert "draws 1 card (house rule 1)" in white and "; scores" not in white


def test_a_good_on_a_fortress_also_raises_the_province_tile_that_comes_with_it():
    """The palace 1 and its rice 1; the first tile's rice then scores 2 in place of 1."""
    game = position(played={1: [CARD]}, tiles={"A2": "rice"})
    game.move("withdraw")
    assert Outlook(game.state).note(read_move("build A2")) == "scores 3; takes the rice tile"
