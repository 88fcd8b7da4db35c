"""`tajsim play` as a process, and a person at it in a browser."""

import json
import re
import signal
from contextlib import contextmanager
from urllib.parse import urlsplit

import pytest
from browsing import costliest, headline, out_of_sight, resize, tab, titles, watched  # noqa: F401
from running import started

import tajsim

MERCY = "house_rules=[{on='withdraw', when='cards_played >= 1', do='take back 1'}]"
FINE = "house_rules=[{on='withdraw', when='cards_played = 0', do='score -2'}]"
TURNS = ("play", "withdraw")
SCREENS = [(1093, 530, ".seat, #court"), (390, 720, ".news li"), (1366, 650, ".news li, .seat")]


@pytest.fixture
def page(watched):  # noqa: F811
    watched.set_default_timeout(120_000)  # the judge may have to be compiled
    return watched


@contextmanager
def serving(folder, *arguments, port=0):
    options = ("--port", port, "--jobs", 1, "--json")
    with started("play", *arguments, *options, cwd=folder) as process:
        line = process.stdout.readline()
        assert line, process.communicate()
        yield json.loads(line)["url"], process


def settled(page):
    page.wait_for_selector("body:not([aria-busy])")
    return page


def press(page, key):
    page.keyboard.press(key)
    return settled(page)


def deciding(page):
    return page.get_attribute("body", "data-deciding")


def bid_once_or_choose_the_first(page):
    has_bid = page.locator(".moving .played").count() > 0
    leaves = deciding(page) == "withdraw" or (deciding(page) == "play" and has_bid)
    press(page, "w" if leaves else "1")


def test_a_whole_game_by_the_keyboard_ends_in_its_review(page, tmp_path):
    with serving(tmp_path, "greedy", "random", "--seat", 2, "--seed", 3) as (url, _):
        page.goto(url)
        after_a_rivals_withdrawal = 0
        while deciding(page):
            last = page.evaluate("shown.steps.at(-1)")
            if last["seat"] != 2 and "bid" in last:
                assert page.locator(f"#seat-{last['seat']} .played").count() == 0
                assert page.inner_text(f"#seat-{last['seat']} .status") == "withdrawn"
                after_a_rivals_withdrawal += 1
            bid_once_or_choose_the_first(page)
        assert after_a_rivals_withdrawal
        page.wait_for_selector(".list button")
        record = json.loads((tmp_path / "game-1.json").read_text())
        assert page.locator(".score").all_inner_texts() == list(map(str, record["scores"]))
        assert page.locator("#graph .trace").count() == 1
        assert page.locator("#graph .mistake").count() == page.locator(".list button").count()
        assert page.locator("#seat-1 .back, #seat-3 .back").count() > 0

        # The page's costliest move is the one that `review` finds in the saved record.
        worst = costliest(tajsim.review(record, seat=2, seed=3, jobs=1)).iloc[0]
        result = headline(page)
        page.locator(".list button").first.click()
        assert f"step={worst.event}&" in page.url
        assert worst.reason in page.inner_text("#move")
        page.locator(".wrong .again").first.click()
        assert page.locator(".rating").count() == 0
        page.locator(".option").first.click()
        assert "tried" in page.inner_text("#choices") or "played" in page.inner_text("#choices")
        press(page, "Escape").go_back()
        page.wait_for_function(
            "(text) => document.querySelector('#move h2').innerText === text", arg=result
        )
        page.set_viewport_size({"width": 390, "height": 720})
        page.evaluate("scrollTo(0, 0)")
        assert out_of_sight(page, "#move > h2, .news li") == []


def test_clicks_hint_undo_reload_back_and_a_restart(page, tmp_path):
    options = ("greedy", "--players", 2, "--set", MERCY, "--judge", "master@1")
    with serving(tmp_path, *options, "--seed", 1) as (url, process):
        (tmp_path / "notebook.html").write_text(f'<a href="{url}">Play</a>')
        page.goto((tmp_path / "notebook.html").as_uri())
        page.click("a")
        page.wait_for_selector("#hint")
        opening = page.inner_html("main")
        assert "take back 1 card" in page.inner_text("#move")
        page.click("#hint")
        page.wait_for_selector(".option.best")
        ratings = page.locator(".rating").all_inner_texts()
        assert len(ratings) == page.locator(".option").count()
        assert all(re.fullmatch(r"(best|−?[\d.]+ points)\s+\S+% to win", text) for text in ratings)
        assert press(page, "End").locator(".rating").count() == len(ratings)
        page.locator("#seat-1 .hand .open:not(.white)").first.click()
        assert titles(settled(page), "#seat-1 .played .card")
        page.click("#undo")
        assert settled(page).inner_html("main") == opening

        press(press(page, "1"), "w")
        while deciding(page) == "build":
            page.locator("#board .open").first.click()
            settled(page)
        assert "House rule 1: seat 1 takes back" in page.inner_text("#move")
        assert page.locator("#seat-1 .hand .card").count() >= 6
        page.locator("#display .card").first.click()
        drafting = settled(page).inner_html("main")
        assert "Draft 1 card" in drafting
        page.reload()
        assert page.inner_html("main") == drafting
        page.goto("about:blank")
        page.go_back()
        assert page.inner_html("main") == drafting
        assert press(page, "ArrowLeft").locator("#choices").is_hidden()
        assert press(page, "End").inner_html("main") == drafting

        with started("play", "--out", "game-1.json", "--port", 0, cwd=tmp_path) as second:
            assert "another tajsim play" in second.communicate()[1]
        process.send_signal(signal.SIGINT)
        assert process.wait() == 130
    assert "does not answer" in press(page, "1").inner_text("#notice")
    advice = tajsim.advise(tmp_path / "game-1.json", judge="master@1", effort=0.1, seed=1, jobs=1)
    assert len(advice.moves) == page.locator(".option").count()

    with serving(tmp_path, *options, port=urlsplit(url).port):
        assert deciding(press(page, "1")) == "play"
        assert page.locator("#notice").is_hidden()
        assert press(page, "u").inner_html("main") == drafting
    assert [path.name for path in tmp_path.glob("*.json")] == ["game-1.json"]

    with serving(tmp_path, *options, "--seat", 2, port=urlsplit(url).port):
        with page.expect_navigation():
            page.keyboard.press("1")
        assert page.evaluate("DATA.viewer") == 2


def since_own_turn(folder, seat):
    events = json.loads((folder / "game-1.json").read_text())["events"]
    own = [n for n, e in enumerate(events) if e["type"] in TURNS and e["seat"] == seat]
    return events[own[-1] :] if own else None


def test_five_players_see_all_the_news_to_the_last_move(page, tmp_path):
    """Seat 3 passes each time, for a fine, so a whole visit's moves come at once."""
    options = ("--players", 5, "--seat", 3, "--seed", 5, "--judge", "master@1")
    rules = ("--set", FINE, "--set", "rules.visits=4")
    with serving(tmp_path, "expert", *options, *rules) as (url, _):
        page.goto(url)
        assert "loses 2 points (house rule 1)" in page.inner_text(".option:first-child")
        page.click("#edition")
        assert deciding(press(press(page, "w"), "Escape")) == "play"
        longest = 0
        while deciding(page):
            news = since_own_turn(tmp_path, 3)
            if deciding(page) == "play" and news:
                assert page.locator(".news li").count() == len(news)
                longest = max(longest, len(news))
                for width, height, more in SCREENS:
                    resize(page, width, height)
                    assert out_of_sight(page, f"{more}, #hint, .option:first-child") == []
                    assert page.evaluate("document.documentElement.scrollWidth") <= width
            if deciding(page) == "draft":
                assert page.inner_text(".news").count("2 points") == 1
            press(page, "w" if deciding(page) == "play" else "1")
        assert longest > 12
        page.wait_for_selector("#summarise")
        news = since_own_turn(tmp_path, 3)
        assert page.locator(".news li").count() == len(news) > 4
        assert out_of_sight(page, "#move h2, .news li") == []


def test_another_page_in_the_browser_can_neither_read_nor_move(tab, tmp_path):  # noqa: F811
    (tmp_path / "other.html").write_text("<title>another page</title>")
    with serving(tmp_path, "greedy", "--seed", 1) as (url, _):
        tab.goto(url)
        body = json.dumps({"at": tab.evaluate("shown.game.live.at"), "move": "withdraw"})
        tab.goto((tmp_path / "other.html").as_uri())
        outcomes = tab.evaluate(
            """([url, body, headers]) => Promise.allSettled([
                fetch(url),
                fetch(url + "move", { method: "POST", body, mode: "no-cors" }),
                fetch(url + "move", { method: "POST", body, headers }),
            ]).then(all => all.map(one => one.status))""",
            [url, body, {"Content-Type": "application/json"}],
        )
    assert outcomes == ["rejected"] * 3
    assert json.loads((tmp_path / "game-1.json").read_text())["play"]["moves"] == []


def test_a_choice_is_made_on_the_page_which_shows_only_ones_own_secret(page, tmp_path):
    rule = "{on='withdraw', choose=['score 2 + goods(goal)', 'draw 1; add 1 to pot']}"
    counters = "counters={pot={of='table'}, goal={deal=['tea', 'rice'], secret=true}}"
    options = ("--set", f"house_rules=[{rule}]", "--set", counters, "--judge", "master@1")
    with serving(tmp_path, "greedy", "--players", 2, "--seed", 1, *options) as (url, _):
        page.goto(url)
        assert page.locator("#seat-1 .counter").inner_text() in ("goal: tea", "goal: rice")
        assert page.locator("#seat-2 .counter").count() == 0
        assert deciding(press(page, "w")) == "choose"
        assert "Option 2: draw 1 card and add 1 to the pot" in page.inner_text("#choices")
        page.click("#hint")
        page.wait_for_selector(".option.best")
        assert deciding(press(page, "2")) == "draft"
        assert page.inner_text("#visit .counter") == "pot: 1"
