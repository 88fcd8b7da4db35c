"""The replay page in a browser, used as a reader would use it."""

import pytest
from browsing import go_to, headline, tab, titles, watched  # noqa: F401
from stories import RULE, STRATEGIES, awkward_game, example_game

from tajsim.reports.replay import replay_page

pytestmark = pytest.mark.slow


@pytest.fixture(scope="module")
def pages(tmp_path_factory):
    folder = tmp_path_factory.mktemp("replay")
    for name, records in [("one", [example_game()]), ("two", [example_game(), awkward_game()])]:
        (folder / f"{name}.html").write_text(replay_page(records), encoding="utf-8")
    (folder / "seat.html").write_text(replay_page([awkward_game()], 2), encoding="utf-8")
    return folder


@pytest.fixture
def page(watched, pages):  # noqa: F811
    """The page of both games. No test may make it load anything."""
    loaded = []

    def note(request):
        if not request.is_navigation_request():
            loaded.append(request)

    watched.on("request", note)
    watched.goto((pages / "two.html").as_uri())
    yield watched
    watched.remove_listener("request", note)
    assert loaded == []


def test_buttons_and_keys_step_by_move_and_by_visit(page):
    for button, key, reached in [
        ("next", "ArrowRight", "Seat 2 plays violet princess+elephant"),
        ("previous", "ArrowLeft", "Seat 3 withdraws"),
        ("next-visit", "ArrowDown", "Visit 3:"),
        ("previous-visit", "ArrowUp", "Visit 1:"),
        ("last", "End", "Seat 1 wins with 73 points."),
        ("first", "Home", "The cards are dealt."),
    ]:
        go_to(page, 8)  # the second visit's display
        page.click(f"#{button}")
        assert headline(page).startswith(reached)
        go_to(page, 8)
        page.keyboard.press(key)
        assert headline(page).startswith(reached)
    page.keyboard.press("ArrowLeft")
    assert headline(page) == "The cards are dealt."


def test_the_table_follows_the_first_withdrawal(page):
    assert page.locator("#board .city").count() == 49
    assert page.locator("#board .road").count() == 95
    assert page.locator("#board .bonus").count() == 16
    go_to(page, 5)
    assert page.locator("#board .bonus").count() == 15
    assert page.locator("#board .palace.seat-1").count() == 2
    assert "G1, crown palace of seat 1" in page.locator("#board title").all_text_contents()
    assert page.locator("#display .card").count() == 5 - 2
    assert page.locator("#seat-1 .hand .card").count() == 6 - 1 + 1 + 2
    assert titles(page, "#seat-1 .holdings .count") == ["general tokens: 1"]
    assert titles(page, "#seat-2 .played .card") == ["red vizier+elephant"]
    assert page.locator(".score").all_inner_texts() == ["1", "0", "0"]


def test_the_end_shows_every_palace_and_the_whole_chart(page):
    page.keyboard.press("End")
    built = sum(len(event.get("palaces", ())) for event in example_game()["events"])
    assert page.locator("#board .palace").count() == built
    assert page.locator(".score").all_inner_texts() == ["73", "55", "63"]
    points = page.locator("#chart .trace").evaluate_all("all => all.map(one => one.points.length)")
    assert points == [1 + 12 + 1] * 3


def test_a_seat_sees_of_its_rivals_only_what_they_took_openly(page):
    page.select_option("#game", "1")
    page.select_option("#viewer", "2")
    for event, secret in [(6, "white general"), (8, "white vizier")]:
        go_to(page, event)
        assert "Draws 1 card from the deck." in page.inner_text("#move")
        assert secret not in page.inner_html("main")
        assert page.locator(".why").count() == 0
    assert page.locator("#seat-2 .back").count() == 0
    drafted, backs = ["red vizier+elephant", "green monk+elephant"], ["A card not seen"] * 3
    assert titles(page, "#seat-3 .hand .card") == drafted + backs
    # Seat 3 was dealt that red face too, and nobody can tell which copy it plays.
    go_to(page, 11)
    assert titles(page, "#seat-3 .hand .card") == drafted[1:] + backs
    page.select_option("#viewer", "3")
    assert "red vizier+elephant" in titles(page, "#seat-3 .hand .card")


def test_a_page_for_one_seat_shows_what_that_seats_view_does_and_offers_no_other(page, pages):
    def seen():
        for event in range(1, 13):
            go_to(page, event)
            yield page.inner_html("main")

    page.select_option("#game", "1")
    page.select_option("#viewer", "2")
    expected = list(seen())
    page.goto((pages / "seat.html").as_uri())
    assert list(seen()) == expected
    assert page.locator("#viewer option").all_inner_texts() == ["seat 2's view"]


def test_names_and_reasons_stay_text_on_the_largest_board(page):
    page.select_option("#game", "1")
    go_to(page, 6)
    assert page.locator(".name").all_text_contents() == STRATEGIES
    assert page.inner_text(".why") == f"Why (turn): {RULE}"
    assert "<u>bazaar</u>" in headline(page)
    assert "<i>Rājputāna</i>" in page.inner_text("#visit")
    cities = page.locator(".city-name").all_text_contents()
    assert len(cities) == 64
    assert {"</script>", "$x_1$", "Āgrā", "<b>é</b>", "__proto__"} <= set(cities)
    assert page.locator("b, i, u, img").count() == 0
    assert page.evaluate("window.ran") is None
    go_to(page, 9)  # the special card does not return
    assert page.locator("#seat-1 .hand .special").count() == 0


def test_the_chooser_appears_only_for_several_games(page, pages):
    assert page.locator("#game option").count() == 2
    page.goto((pages / "one.html").as_uri())
    assert page.locator("#game").is_hidden()


@pytest.mark.parametrize(("width", "height"), [(1366, 700), (820, 1100), (360, 640)])
def test_the_page_fits_the_screen_with_its_buttons_in_reach(page, width, height):
    page.set_viewport_size({"width": width, "height": height})
    for game, event in [("0", 67), ("1", 6), ("1", 12)]:
        page.select_option("#game", game)
        go_to(page, event)
        assert page.evaluate("document.documentElement.scrollWidth") <= width
        button = page.locator("#next").bounding_box()
        assert 0 <= button["y"] <= height - button["height"]
