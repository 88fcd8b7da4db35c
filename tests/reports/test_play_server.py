"""A game in play, through the server's own test client."""

import json
import random
import re

import pytest

import tajsim
from tajsim.analyses.match import Match
from tajsim.analyses.review.rating import Judge
from tajsim.analyses.review.reading import pick_record
from tajsim.reports.play.server import application, listening, users_key
from tajsim.reports.play.sitting import Sitting
from tajsim.simcore.edition import load_edition
from tajsim.simcore.engine import steps
from tajsim.simcore.engine.state import Stream
from tajsim.simcore.handles import new_handle
from tajsim.simcore.outputs import state_folder
from tajsim.strategies.loading import resolve


class Browser:
    def __init__(self, out, match=None):
        match = match or Match(load_edition(), resolve(["greedy", "random"]), 2, 987654321)
        self.sitting = Sitting(match, out, Judge(), 1)
        self.client = application(self.sitting, "key", {"ticket"}).test_client()
        self.game = self.sitting.game()

    def post(self, action, headers=(), **more):
        asked = {"at": self.game["live"]["at"], **more}
        answer = self.client.post(f"/key/{action}", json=asked, headers=dict(headers))
        self.game = (answer.get_json(silent=True) or {}).get("game", self.game)
        return answer

    def play(self, moves):
        for _ in range(moves):
            legal = [option["move"] for option in self.game["live"]["options"]]
            move = random.Random(str(legal)).choice(legal)
            assert self.post("move", move=move).status_code == 200


@pytest.fixture
def browser(tmp_path):
    return Browser(tmp_path / "game.json")


def saved(browser):
    return pick_record(browser.sitting.out.read_text(), "record", None)


def test_the_moves_offered_are_the_engines_and_no_other_is_taken(browser):
    game, made = tajsim.Game(3, seed=987654321), 0
    for _ in range(12):
        browser.play(1)
        for move in saved(browser)["play"]["moves"][made:]:
            game.apply(move)
            made += 1
        offered = [option["move"] for option in browser.game["live"]["options"]]
        assert sorted(offered) == sorted(map(str, game.legal_moves()))
    before = saved(browser)
    for move in ("build Agra", "play red:monk+monk", "resign", None):
        assert browser.post("move", move=move).status_code == 400
    assert browser.post("review").status_code == 400
    assert saved(browser) == before


def test_nothing_that_the_page_is_sent_depends_on_a_hidden_card(browser):
    """At every step so far, all that the seat cannot see is dealt again."""
    browser.play(10)
    page, match = browser.client.get("/key/").text, browser.sitting.match
    assert "987654321" not in page
    game, hand = match.so_far(), match.position.hand(0)
    for position in (match.position, *(each.position for each in game.snapshots)):
        steps.redeal(*position.copy().records, 1, new_handle(Stream), position.secrets)
    assert match.position.hand(0) != hand
    for event in game.events:
        if event.get("seat") != 2 and "drawn" in event:
            event["drawn"][:] = ["white:princess"] * len(event["drawn"])
    assert browser.client.get("/key/").text == page


def test_undo_returns_to_each_earlier_decision_and_the_rivals_answer_as_before(browser):
    seen = []
    for _ in range(8):
        seen.append(browser.game)
        browser.play(1)
    last = saved(browser)
    for game in reversed(seen):
        browser.post("undo")
        assert json.dumps(browser.game, sort_keys=True) == json.dumps(game, sort_keys=True)
    assert browser.post("undo").status_code == 400
    browser.play(8)
    assert saved(browser) == last


def test_a_restart_at_any_decision_goes_on_with_the_same_game(browser, tmp_path):
    restarted, kinds = Browser(tmp_path / "other.json"), set()
    for _ in range(14):
        browser.play(1)
        restarted.play(1)
        restarted = Browser(restarted.sitting.out, Match.resumed(saved(restarted), "record"))
        kinds.add(restarted.game["live"]["options"][-1]["action"])
        assert saved(restarted) == saved(browser)
    assert kinds >= {"play", "build", "draft"}
    assert restarted.post("undo").status_code == 200


def test_a_page_that_is_out_of_date_moves_nothing_and_is_brought_up_to_date(browser):
    old = browser.game
    browser.play(1)
    new, browser.game = browser.game, old
    assert browser.post("move", move="withdraw").status_code == 409
    assert browser.game == new


def test_a_move_that_cannot_be_saved_is_not_made(browser):
    browser.sitting.out.mkdir()
    answer = browser.post("move", move="withdraw")
    assert (answer.status_code, browser.game["live"]["canUndo"]) == (500, False)
    assert "cannot save the game" in answer.json["error"]


def test_an_undo_that_cannot_be_saved_is_not_made(browser):
    browser.play(3)
    before = browser.game
    browser.sitting.out.unlink()
    browser.sitting.out.mkdir()
    assert browser.post("undo").status_code == 500
    assert browser.game == before


@pytest.mark.parametrize("place", ["/", "/kez/", "/é/"])
def test_whoever_lacks_the_printed_address_sees_and_moves_nothing(browser, place):
    asked = {"at": browser.game["live"]["at"], "move": "withdraw"}
    for answer in (browser.client.get(place), browser.client.post(f"{place}move", json=asked)):
        assert answer.status_code == 403 and "/key/" not in answer.text
    assert not browser.sitting.match.can_undo


def test_the_ticket_on_the_browsers_command_line_works_once(browser):
    assert browser.client.get("/ticket").location == "/key/"
    assert browser.client.get("/ticket").status_code == 403


def test_the_key_outlives_a_restart_and_is_the_users_alone(monkeypatch, tmp_path):
    key = users_key()
    assert users_key() == key
    assert (state_folder() / "play-key").stat().st_mode & 0o077 == 0
    monkeypatch.setenv("XDG_STATE_HOME", str(tmp_path))
    assert users_key() != key


def test_a_link_on_another_page_opens_the_game(browser):
    link = {"Sec-Fetch-Site": "cross-site", "Sec-Fetch-Dest": "document"}
    assert browser.client.get("/key/", headers=link).status_code == 200


def test_each_line_up_goes_on_with_its_own_game(command, monkeypatch):
    monkeypatch.setattr(Judge, "rate_moves", lambda *_, **__: None)  # nothing here needs a hint

    def record_for(rival):
        def stop(url, path):
            raise StopIteration(path.name)

        with pytest.raises(StopIteration) as stopped:
            tajsim.play(rival, port=0, jobs=1, announce=stop)
        return stopped.value.value

    found = [record_for(rival) for rival in ("greedy", "random", "greedy")]
    assert found == ["game-1.json", "game-2.json", "game-1.json"]


@pytest.mark.parametrize(
    "headers",
    [
        {"Origin": "http://other.test"},
        {"Origin": "http://localhost:81"},
        {"Origin": "null"},
        {"Sec-Fetch-Site": "cross-site"},
        {"Sec-Fetch-Site": "same-site"},
        {"Host": "other.test"},
    ],
)
def test_another_page_is_refused(browser, headers):
    assert browser.post("move", headers, move="withdraw").status_code in (400, 403)
    page = browser.client.get("/key/", headers=headers)
    assert page.status_code in (400, 403)
    assert not re.search("red:|green:", page.text)
    assert not browser.sitting.match.can_undo


def test_a_form_cannot_move_nor_a_frame_show_the_page(browser):
    body = json.dumps({"at": browser.game["live"]["at"], "move": "withdraw"})
    assert browser.client.post("/key/move", data=body, content_type="text/plain").status_code == 415
    assert (
        "frame-ancestors 'none'" in browser.client.get("/key/").headers["Content-Security-Policy"]
    )


def test_it_listens_on_the_loopback_address_and_names_a_port_that_is_taken():
    with listening(0) as first:
        host, port = first.getsockname()
        assert host == "127.0.0.1"
        with pytest.raises(tajsim.InputError, match=f"cannot listen on port {port}"):
            listening(port)
