"""`replay` on real stored games: one seat's view, a script's reasons, and pages."""

import json
import re
from pathlib import Path

import pytest

import tajsim

SLEEPER = """format = 1
extends = "greedy"
[[rules]]
when = "visit < 4"
do = "pass"
why = "Sleep in"
"""


@pytest.fixture(scope="module")
def run(tmp_path_factory):
    folder = tmp_path_factory.mktemp("replay")
    (folder / "sleeper.toml").write_text(SLEEPER)
    seats = ["greedy", folder / "sleeper.toml", "random"]
    tajsim.simulate(*seats, seating="fixed", games=120, seed=4, jobs=1, run=folder / "run")
    return folder / "run"


def steps_of(page):
    data = re.search(r'type="application/json">(.*?)</script>', Path(page).read_text("utf-8"))
    return json.loads(data[1])["games"][0]["steps"]


def test_every_turn_of_a_script_has_a_reason_which_only_its_seat_learns(command, run):
    (record,) = tajsim.replay(run, 1)
    turns = [e for e in record["events"] if e.get("seat") == 2 and e["type"] != "special"]
    for view in ([], ["--seat", 2]):
        text = command("replay", run, "--game", 1, *view).out
        assert text.count("Why (turn): Sleep in") == 3
        assert text.count("Why (turn): nothing in its script") == len(turns) - 3
    assert "Why" not in command("replay", run, "--game", 1, "--seat", 1).out


def test_a_seat_is_told_no_card_that_a_rival_was_dealt_or_drew(command, run):
    (record,) = tajsim.replay(tajsim.load(run), 2)
    text = command("replay", run, "--game", 2, "--seat", 3).out
    assert re.findall(r"Seat (\d) \(\w+\) is dealt 6 cards", text) == ["1", "2"]
    draws = [event["seat"] == 3 for event in record["events"] if event.get("drawn")]
    assert [word.isalpha() for word in re.findall(r"Draws (\w+)", text)] == draws
    assert len(set(draws)) == 2


@pytest.mark.parametrize("deal", [1, 2, 3])
def test_a_seats_page_holds_exactly_the_cards_that_the_engine_lets_it_know(run, tmp_path, deal):
    (record,) = tajsim.replay(run, deal, html=tmp_path / "page.html", seat=1)
    steps = steps_of(tmp_path / "page.html")
    game, shown, events = tajsim.Game(3, seed=4, deal=deal), steps[0]["changes"], record["events"]
    for event, step in zip(events, steps[1:], strict=False):
        # The engine hands in tokens and turns up the display without waiting to be asked.
        if event["type"] in ("play", "withdraw"):
            view = game.view(1)
            known = [view["hand"], *(seat["known_cards"] for seat in view["seats"][1:])]
            for seat, cards in enumerate(known, 1):
                assert sorted(shown[f"seat{seat}"]["hand"]) == sorted(cards)
            game.apply(" ".join([event["type"], *event.get("cards", ())]))
            for city in event.get("palaces", {}).values():
                game.apply(f"build {city}")
            for card in event.get("drafted", ()):
                game.apply(f"draft {card}")
        shown |= step["changes"]
        assert not step["reasons"]
        assert event.get("seat") == 1 or not re.search("Draws [a-z]", str(step["lines"]))
    assert game.over


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ("--game 1-101 --html page.html", "at most 100 games, not 101"),
        ("--game 1 --html run.json", "must end in .html"),
        ("--game 121 --html page.html", "games are 1 to 120"),
        ("--game 1,000", "games are 1 to 120"),
        ("--game 1,2", "a range K-M"),
        ("--game 9-3", "give it as 3-9"),
        ("--game 1 --seat 4 --html page.html", "seat must be"),
        ("--game 1 --seat 0", "seat must be"),
        ("--game 1 --seat 1 --json", "holds every card"),
    ],
)
def test_bad_input_is_refused_and_writes_nothing(command, run, arguments, cause):
    assert cause in command("replay", run, *arguments.split()).refusal()
    assert not list(Path().iterdir())
