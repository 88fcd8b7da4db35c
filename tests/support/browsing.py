"""Chromium and Firefox, for the tests of the pages."""

import os
import shutil

import pytest

# The names of each on PATH, and how to start it with no traffic of its own.
BROWSERS = {
    "chromium": (
        ["chromium", "chromium-browser"],
        {
            "args": [
                "--disable-background-networking",
                "--disable-component-update",
                "--disable-sync",
                "--no-first-run",
                "--disable-quic",
            ]
        },
    ),
    "firefox": (
        ["firefox"],
        {
            "channel": "moz-firefox",  # the stock browser, through WebDriver BiDi
            "firefox_user_prefs": {
                "network.dns.disabled": True,
                "network.trr.mode": 5,
                "network.proxy.type": 0,
                "network.captive-portal-service.enabled": False,
                # playwright loses track of a page that Back restores whole.
                "browser.sessionhistory.max_total_viewers": 0,
            },
        },
    ),
}


def go_without(reason):
    if os.environ.get("TAJSIM_REQUIRE_BROWSER") == "1":
        pytest.fail(f"{reason}, and TAJSIM_REQUIRE_BROWSER=1")
    pytest.skip(f"the pages are not tested in a browser: {reason}")


@pytest.fixture(scope="module", params=BROWSERS)
def tab(request):
    (names, options), setting = BROWSERS[request.param], f"TAJSIM_{request.param.upper()}"
    names = [os.environ[setting]] if os.environ.get(setting) else names
    program = next(filter(None, map(shutil.which, names)), None)
    if program is None:
        go_without(f"{names[0]} was not found (put it on PATH, or set {setting})")
    try:
        from playwright.sync_api import Error, sync_playwright
    except ImportError:
        go_without("playwright is not installed")
    with sync_playwright() as playwright:
        try:
            browser = getattr(playwright, request.param).launch(executable_path=program, **options)
            page = browser.new_page()
        except Error as error:
            if "unknown command" not in error.message:
                raise
            go_without(f"{program} is too old for playwright")
        yield page
        browser.close()


@pytest.fixture
def watched(tab):
    """A tab in which no test may cause an error."""
    faults = []

    def note(error):
        # Firefox reports so a request that the test before left unanswered.
        if "CORS request did not succeed" not in error.message:
            faults.append(error)

    tab.on("pageerror", note)
    tab.set_viewport_size({"width": 1366, "height": 700})
    tab.goto("about:blank")
    yield tab
    tab.remove_listener("pageerror", note)
    assert not faults, faults


def resize(page, width, height):
    """It waits for a frame, by which the page has been told."""
    page.set_viewport_size({"width": width, "height": height})
    page.evaluate("new Promise(done => requestAnimationFrame(() => requestAnimationFrame(done)))")


def costliest(review):
    """The moves with a verdict, by their loss as the page shows it, and then by points."""
    moves = review.moves[review.moves.verdict != ""]
    shown = moves.assign(tenths=(1000 * moves.loss.round(4) + 0.5) // 1)
    return shown.sort_values(["tenths", "points"], ascending=False)


def go_to(page, event):
    page.locator("#slider").fill(str(event))


def titles(page, selector):
    return page.locator(selector).evaluate_all("found => found.map(one => one.title)")


def headline(page):
    return page.inner_text("#move h2")


def out_of_sight(page, selector):
    """Those of the elements whose top or bottom is scrolled away, cut off or covered."""
    assert page.locator(selector).count()
    return page.locator(selector).evaluate_all(
        """found => found.filter(one => {
            const { left, right, top, bottom } = one.getBoundingClientRect();
            const at = (y) => document.elementFromPoint((left + right) / 2, y);
            return !one.contains(at(top + 2)) || !one.contains(at(bottom - 2));
        }).map(one => one.outerHTML.slice(0, 200))"""
    )
