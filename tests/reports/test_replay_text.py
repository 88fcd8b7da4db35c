"""A game told for a terminal."""

import pytest
from stories import RULE, STRATEGIES, awkward_game, example_game

from tajsim.reports.replay import replay_page, tell_game
from tajsim.simcore.errors import InputError


def told(record):
    return " ".join(tell_game(record).split())


def test_every_move_is_told_within_the_width_of_a_terminal():
    record = example_game()
    text = tell_game(record)
    kinds = [event["type"] for event in record["events"]]
    for kind, words in [("visit", "\nVisit "), ("play", " plays "), ("special", " hands in ")]:
        assert text.count(words) == kinds.count(kind)
    assert text.count(" withdraws ") == 3 * 12
    assert max(map(len, text.splitlines())) <= 100
    assert text.endswith("Seat 1 wins with 73 points.")


@pytest.mark.parametrize(
    "passage",
    [
        "Visit 1: province G, whose tile shows rice.",
        "Seat 1 withdraws and wins the general and mogul. "
        "Builds the general's palace on G3 and takes its card tile. Builds the crown palace on G1. "
        "Draws white elephant from the deck. Scores 1 point, and now has 1. "
        "Drafts violet monk+elephant, violet mogul+elephant.",
        "Builds the princess's palace on G1. Takes the province tile: rice. Scores 2 points",
        "Seat 2 plays violet princess+elephant with white mogul.",
        "Seat 3 hands in 2 general tokens for the special card “elephant”, taken from seat 1.",
        "on Agra and takes the Taj Mahal.",
        "For the cards in hand, seat 1 scores 5, seat 2 scores 8",
    ],
)
def test_the_example_in_the_words_of_the_game(passage):
    assert passage in told(example_game())


@pytest.mark.parametrize(
    "passage",
    [
        f"Seat 2 ({STRATEGIES[1]}) starts on 3 and is dealt",
        "Seat 1 is given the special card “<u>bazaar</u>”.",
        "Seat 3 is given a good: rice. Scores 1 point, and now has 1. Seat 3 is given nothing",
        f"Draws white general from the deck. Scores 1 point, and now has 1. Why (turn): {RULE}",
        "Seat 2 withdraws without playing. Draws white mogul from the deck.",
        "Has no palace to build for the monk.",
        "seat goods palaces bonus special hand start score strategy 1 3 1 10 1 3 0 18 </script>",
    ],
)
def test_gifts_reasons_and_sources_are_told(passage):
    assert passage in told(awkward_game())


def test_a_tie_stands_unless_the_record_breaks_it():
    tied = {**example_game(), "scores": [73, 55, 73]}
    assert tell_game(tied).endswith("Seats 1 and 3 tie with 73 points.")
    broken = tell_game({**tied, "wins": [0, 0, 1]})
    assert broken.endswith("Seat 3 wins with 73 points, on the tie-break.")


def test_a_name_cannot_steer_the_terminal():
    text = tell_game({**example_game(), "strategies": ["\x1b[2Jwipe", "b", "c"]})
    assert "\x1b" not in text
    assert r"\x1b[2Jwipe" in text


def test_no_name_reaches_the_page_as_markup():
    page = replay_page([awkward_game()])
    assert page.count("</script>") == 2
    assert not any(markup in page for markup in ("<b>", "<u>", "<i>", "<img", "<!--"))


def test_a_page_needs_a_game():
    with pytest.raises(InputError, match="at least one game"):
        replay_page([])
