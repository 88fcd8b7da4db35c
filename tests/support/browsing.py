"""Chromium, for the tests of the pages."""

import os
import shutil

import pytest

OFFLINE = [
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
    "--no-first-run",
    "--disable-quic",
]


def go_without(reason):
    if os.environ.get("TAJSIM_REQUIRE_BROWSER") == "1":
        pytest.fail(f"{reason}, and TAJSIM_REQUIRE_BROWSER=1")
    pytest.skip(f"the pages are not tested in a browser: {reason}")


@pytest.fixture(scope="module")
def tab():
    names = (
        [name] if (name := os.environ.get("TAJSIM_CHROMIUM")) else ["chromium", "chromium-browser"]
    )
    chromium = next(filter(None, map(shutil.which, names)), None)
    if chromium is None:
        go_without(f"{names[0]} was not found (put it on PATH, or set TAJSIM_CHROMIUM)")
    try:
        from playwright.sync_api import sync_playwright
    except ImportError:
        go_without("playwright is not installed")
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=chromium, args=OFFLINE)
        yield browser.new_page()
        browser.close()


@pytest.fixture
def watched(tab):
    """A tab in which no test may cause an error."""
    faults = []

    def note(error):
        faults.append(error)

    tab.on("pageerror", note)
    tab.set_viewport_size({"width": 1366, "height": 700})
    tab.goto("about:blank")
    yield tab
    tab.remove_listener("pageerror", note)
    assert faults == []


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
