"""A review's page in a browser, held against the tables that `review` returns."""

import pytest
from browsing import costliest, go_to, out_of_sight, resize, tab, watched  # noqa: F401

import tajsim

QUICK = {"judge": "master@1", "effort": 0.1, "seed": 1, "jobs": 1}


@pytest.fixture(scope="module")
def reviews(tmp_path_factory):
    """Of `random` in three games, in another seat each time; and of every seat of the first."""
    folder, found = tmp_path_factory.mktemp("reviews"), {}
    run, hidden = folder / "run", {"rules.remember_drafts": False}
    tajsim.simulate("random", "greedy", "greedy", games=3, seed=1, jobs=1, set=hidden, run=run)
    for name, options in {"many": {"game": "1-3", "player": "random"}, "one": {"game": 1}}.items():
        page = folder / f"{name}.html"
        found[name] = page.as_uri(), tajsim.review(run, html=page, **options, **QUICK)
    return found


def opened(page, reviews, name):
    address, review = reviews[name]
    page.goto(address)
    return review, costliest(review)


def test_practice_goes_through_every_games_mistakes_and_a_reload_gives_nothing_away(
    watched,  # noqa: F811
    reviews,
):
    page = watched
    review, mistakes = opened(page, reviews, "many")
    assert mistakes.game.nunique() == mistakes.seat.nunique() == 3
    summary = " ".join(page.inner_text("#summary").split())
    for row in review.habits.itertuples():
        assert f"{row.habit.capitalize()} {row.moves} {row.points:.1f} (" in summary
    for row in review.seats.itertuples():
        assert f"Game {row.game} {row.grade} {row.points:.1f} (" in summary
    assert f"{review.players.points[0]:.1f} points lost a game" in summary

    page.keyboard.press("Enter")
    for number, row in enumerate(mistakes.head(4).itertuples(), 1):
        if number == 3:
            page.reload()
        assert page.url.endswith(f"#game={row.game}&step={row.event}&seat={row.seat}")
        assert page.inner_text("#move h2").startswith(f"Position {number} of {len(mistakes)}")
        assert page.locator(".rating, .verdict").count() == 0
        move = row.best if number > 1 else row.move
        if move.startswith("play") and len(cards := move.split()) == 3:
            page.click(f".extras [data-key='{cards[2]}']")
        page.click(f".option[data-key='{move}']")
        assert row.reason in page.inner_text("#move")
        tally = page.inner_text("#tally")
        page.keyboard.press("n")
    lost, in_games = mistakes.points.iloc[0], mistakes.points.head(4).sum()
    assert f"3 of 4 right, and lost {lost:.1f} points where the game lost {in_games:.1f}" in tally


def test_practice_at_one_habit_ends_in_the_summary_on_a_phone(watched, reviews):  # noqa: F811
    page = watched
    resize(page, 390, 720)
    counts = opened(page, reviews, "many")[1].habit.value_counts()
    page.locator("#summary tr", has_text=counts.index[-1]).locator("button").click()
    for _ in range(counts.iloc[-1]):
        page.locator(".option").first.click()
        assert f"Habit: {counts.index[-1]}." in page.inner_text("#move")
        assert out_of_sight(page, "#onward, #choices .verdict, #move h2") == []
        page.click("#onward")
    assert f" of {counts.iloc[-1]} right" in page.inner_text("#summary")
    assert page.evaluate("byId('summary').scrollWidth <= innerWidth")


def test_a_seats_view_has_its_mistakes_alone_and_the_graph_falls_by_their_losses(
    watched,  # noqa: F811
    reviews,
):
    page = watched
    _, mistakes = opened(page, reviews, "one")
    assert page.locator(".list button").count() == len(mistakes)
    assert page.locator("#graph .trace").count() == 3
    own = mistakes.query("seat == 1").sort_values("event")
    assert 0 < len(own) < len(mistakes)

    page.select_option("#viewer", "1")
    assert page.locator(".list .badge").all_inner_texts() == ["1"] * len(own)
    assert page.locator("#graph .trace").count() == 1
    for event in own.event:
        page.keyboard.press("m")
        assert f"step={event}&" in page.url

    labels = page.locator("#graph .chance")
    low, _, high = labels.evaluate_all("all => all.map(one => Number(one.getAttribute('y')))")
    unit = int(labels.last.text_content().removesuffix("%")) / 100 / (low - high)
    falls = page.locator("#graph .fall").evaluate_all(
        "all => all.map(({ points }) => points[1].y - points[0].y)"
    )
    assert sorted(unit * fall for fall in falls) == pytest.approx(sorted(own.loss), abs=1e-3)


def test_the_keys_retry_the_chosen_mistake_of_two_and_stay_in_the_try(watched, reviews):  # noqa: F811
    page = watched
    opened(page, reviews, "one")
    for _ in range(8):
        page.keyboard.press("Tab")
        if page.evaluate("document.activeElement.id") == "next":
            break
    else:
        pytest.fail("the step buttons are too many Tabs away")

    # A withdrawal and its first draft are made the only mistakes.
    step = page.evaluate(
        """() => {
            const { decisions } = shown.game.review;
            const pass = decisions.find((one) => one.made === "withdraw" && one.options.length > 1
                && one.options[0].note.startsWith("passes"));
            for (const one of decisions) {
                one.verdict = one.step === pass.step && one.part < 2 ? "mistake" : "";
            }
            return pass.step;
        }"""
    )
    go_to(page, step - 1)
    for question in ("Play or withdraw", "Draft 2 cards"):
        for key in ("m", "t", "ArrowDown", "ArrowRight", "End"):
            page.keyboard.press(key)
        assert page.inner_text("#choices h2") == question
        assert page.locator(".rating").count() == 0
        page.keyboard.press("Enter")
        assert page.locator(".rating").count() > 0
        page.keyboard.press("Escape")
