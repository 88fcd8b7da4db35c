"""The replay page in a browser: its address, its keys, and small screens."""

from pathlib import Path

import pytest
from browsing import go_to, headline, out_of_sight, tab, titles, watched  # noqa: F401

import tajsim

SCHOLAR = Path(__file__).parents[1] / "examples" / "editions" / "scholar.toml"


@pytest.fixture(scope="module")
def stored(tmp_path_factory):
    folder = tmp_path_factory.mktemp("viewer")
    gifts = {"rules.gifts": [{"seat": 2, "visit": 2, "special": "scholar"}]}
    options = {"players": 5, "edition": SCHOLAR, "set": gifts, "run": folder / "run"}
    tajsim.simulate("greedy", games=3, seed=1, jobs=1, **options)
    records = tajsim.replay(folder / "run", "1-3", html=folder / "games.html")
    return (folder / "games.html").as_uri(), records[0]["events"]


@pytest.fixture
def page(watched, stored):  # noqa: F811
    watched.goto(stored[0])
    return watched


def test_a_reload_and_back_keep_the_game_the_step_and_the_seat(page):
    def seen():
        menus = [page.input_value(menu) for menu in ("#game", "#viewer")]
        return menus, page.inner_html("main")

    page.select_option("#game", "2")
    page.select_option("#viewer", "3")
    go_to(page, 40)
    chosen = seen()
    assert page.url.endswith("#game=3&step=40&seat=3")
    assert page.locator("#seat-1 .back").count() > 0
    page.reload()
    assert seen() == chosen
    page.goto("about:blank")
    page.go_back()
    assert seen() == chosen
    page.select_option("#game", "0")
    page.go_back()
    page.wait_for_function("document.getElementById('game').value === '2'")
    assert seen() == chosen


def test_a_wrong_address_shows_the_nearest_that_there_is(page, stored):
    page.goto("about:blank")
    page.goto(stored[0] + "#game=9&step=99999&seat=x")
    assert " wins with " in headline(page) or " tie with " in headline(page)
    assert page.input_value("#game") == page.input_value("#viewer") == "0"


def test_the_arrows_step_while_a_menu_has_the_focus(page):
    page.focus("#viewer")
    page.select_option("#viewer", "2")
    page.keyboard.press("ArrowDown")
    assert headline(page).startswith("Visit 1:")
    assert page.input_value("#viewer") == "2"


def test_a_visit_can_be_picked_and_its_gift_belongs_to_it(page):
    page.click("#visits [aria-label='Visit 2']")
    assert headline(page).startswith("Visit 2:")
    page.keyboard.press("ArrowLeft")
    assert "is given" in headline(page)
    assert page.inner_text("#visit").startswith("Visit 2 ")


def test_the_edition_is_told_and_a_cards_rule_shows_on_a_tap_and_on_focus(page):
    assert "“scholar”" in page.inner_text("#edition")
    assert "No colour card." in page.inner_text("#move")
    page.click("#visits [aria-label='Visit 2']")
    for reach in (page.click, page.focus):
        page.click("#visit")
        assert page.locator("#tip").is_hidden()
        reach("#seat-2 .special")
        assert "draws 2" in page.inner_text("#tip")
    page.click("#edition")
    assert "No colour card." in page.inner_text("#rules")


def test_a_withdrawal_keeps_its_cards_in_sight_and_marks_its_chain(page, stored):
    events = list(enumerate(stored[1], 1))
    step, event = next((n, e) for n, e in events if e.get("prizes"))
    go_to(page, step)
    assert titles(page, f"#seat-{event['seat']} .played .card")
    go_to(page, step + 1)
    assert not titles(page, f"#seat-{event['seat']} .played .card")
    chains = []
    for step in [n for n, e in events if e.get("palaces")][-12:]:
        go_to(page, step)
        chains.append(page.locator("#board .chain").count() > 0)
        assert chains[-1] == ("connections" in page.inner_text("#move"))
    assert any(chains)


@pytest.mark.parametrize(("width", "height"), [(1366, 650), (1093, 530)])
def test_five_bids_and_the_move_are_in_sight_at_once(page, stored, width, height):
    page.set_viewport_size({"width": width, "height": height})
    for step in range(12, len(stored[1]), 9):
        go_to(page, step)
        assert out_of_sight(page, ".seat, #court, #move > h2, #move > p, #next") == []


def test_a_phone_shows_the_whole_move_or_the_whole_board_with_the_move_named(page, stored):
    page.set_viewport_size({"width": 390, "height": 720})
    for step in range(len(stored[1]) - 8, len(stored[1]) + 2):
        go_to(page, step)
        page.evaluate("scrollTo(0, 0)")
        assert out_of_sight(page, "#move > h2, #move > p, #move tr, #next") == []
        page.evaluate("document.getElementById('board').scrollIntoView()")
        assert out_of_sight(page, "#board, #headline, #next") == []
        assert page.inner_text("#headline") == headline(page)
    assert page.locator("#move tr").count() > 5
    assert page.locator(".name").evaluate_all(
        "all => all.every(name => name.scrollWidth <= name.clientWidth)"
    )
