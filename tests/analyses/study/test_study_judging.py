"""Verdicts, checks and trends, on rates that are written down, not played."""

from types import SimpleNamespace

import numpy as np
import pandas as pd
import pytest
from scipy.linalg import block_diag

from tajsim.analyses.lab.checks import Checks
from tajsim.analyses.lab.judging import ENOUGH_GAMES, Finding, overall, trend
from tajsim.analyses.lab.questions import QUESTIONS
from tajsim.analyses.lab.remedies import Remedy
from tajsim.analyses.stats.intervals import Estimate
from tajsim.analyses.stats.moments import Joint, moment_sums
from tajsim.analyses.study.ranking import ranking, with_clear_gaps
from tajsim.simcore.edition import load_edition
from tajsim.simcore.runs.trial import Outcome

FAIR, UNFAIR = (0.25, 0.25, 0.25, 0.25), (0.29, 0.25, 0.25, 0.21)


def rates(shares, games):
    """As from that many games, each with one winner."""
    shares = np.array(shares)
    return Joint(shares, (np.diag(shares) - np.outer(shares, shares)) / games, games)


def finding(shares, games=100_000, topic="seats"):
    return Finding(QUESTIONS[topic], 4, "abcd"[: len(shares)], rates(shares, games), games)


@pytest.mark.parametrize(
    ("shares", "games", "verdict"),
    [
        (UNFAIR, 100_000, "present"),
        (FAIR, 100_000, "within"),
        ((0.265, 0.25, 0.25, 0.235), 100_000, "undecided"),
        (UNFAIR, 100, "undecided"),
        (FAIR, 100, "undecided"),
    ],
)
def test_a_verdict_needs_the_whole_interval_on_one_side_of_the_limit(shares, games, verdict):
    found = finding(shares, games)
    assert (found.verdict, found.is_fault) == (verdict, verdict == "present")


@pytest.mark.parametrize(
    ("found", "check", "games", "result"),
    [
        (UNFAIR, UNFAIR, 10_000, "confirms"),
        (UNFAIR, UNFAIR, 100, "inconclusive"),
        (UNFAIR, FAIR, 10_000, "contradicts"),
        (UNFAIR, UNFAIR[::-1], 10_000, "contradicts"),
        (FAIR, FAIR, 10_000, "confirms"),
        (FAIR, FAIR, 100, "inconclusive"),
        (FAIR, UNFAIR, 10_000, "contradicts"),
    ],
)
def test_what_a_check_says(found, check, games, result):
    assert finding(found).check(rates(check, games)) == result


@pytest.mark.parametrize("found", [FAIR, UNFAIR])
def test_enough_games_decide_a_check_wherever_its_gap_lies(found):
    for gap in np.arange(0, 0.06, 0.002):
        check = rates((0.25 + gap / 2, 0.25, 0.25, 0.25 - gap / 2), ENOUGH_GAMES)
        assert finding(found).check(check) != "inconclusive"


def test_picking_the_best_and_worst_of_fair_seats_seldom_shows_a_gap():
    draws = np.random.default_rng(1).multinomial(2000, FAIR, 300) / 2000
    # One in twenty would be 15, with a standard deviation of 3.8.
    assert sum(finding(shares, 2000).figure.low > 0 for shares in draws) <= 28


@pytest.mark.parametrize(
    ("said", "versions", "firm"),
    [
        ({"deeper": "confirms", "twin": "confirms"}, "confirms", True),
        ({"deeper": "confirms", "twin": "inconclusive"}, "confirms", False),
        ({"deeper": "not run", "twin": "confirms"}, "confirms", False),
        ({"deeper": "confirms", "twin": "confirms"}, "inconclusive", False),
        ({"checker": "confirms"}, "confirms", False),
        ({"deeper": "confirms", "twin": "confirms", "checker": "contradicts"}, "confirms", False),
    ],
)
def test_only_both_masters_and_the_versions_make_a_finding_firm(said, versions, firm):
    rows = [{"check": "search", "role": role, "result": result} for role, result in said.items()]
    rows.append({"check": "versions", "result": versions})
    checks = Checks(others={}, doubts=())
    assert checks.standing(finding(UNFAIR), rows)["firm"] == firm
    rows.append({"check": "robustness", "case": "more roads", "result": "contradicts"})
    standing = checks.standing(finding(UNFAIR), rows)
    assert (standing["firm"], standing["depends_on"]) == (False, "more roads")


def test_one_failure_decides_and_only_all_checks_confirm():
    assert overall(["confirms", "confirms"]) == "confirms"
    assert overall(["confirms", "not run"]) == "inconclusive"
    assert overall(["confirms", "inconclusive", "contradicts"]) == "contradicts"
    assert overall(["not run"]) == overall([]) == "not run"


def test_games_stop_early_only_on_a_result_beyond_doubt():
    # The gap of 0.08 must clear 0.02, and a game's variance is 0.49. That takes 523 games at
    # 95%, and 1,300 at 99.8%.
    found = finding(UNFAIR)
    assert found.check(rates(UNFAIR, 1000)) == "confirms"
    assert found.settled_check(rates(UNFAIR, 1000)) is None
    assert found.settled_check(rates(UNFAIR, 1600)) == "confirms"
    at_the_limit = (0.265, 0.25, 0.25, 0.235)
    assert not finding(at_the_limit, 20_000).is_settled()
    assert finding(at_the_limit, ENOUGH_GAMES).is_settled()


def test_looking_after_each_round_seldom_confirms_what_is_not_so():
    found, draws = finding(UNFAIR), np.random.default_rng(1)
    sizes, confirmed = 1000 * 2 ** np.arange(6), 0
    for _ in range(200):
        wins = draws.multinomial(np.diff(sizes, prepend=0), (0.26, 0.25, 0.25, 0.24)).cumsum(0)
        looks = [rates(each / games, games) for each, games in zip(wins, sizes, strict=True)]
        early = next(filter(None, map(found.settled_check, looks)), None)
        confirmed += (early or found.check(looks[-1])) == "confirms"
    # One look would confirm 5, with a standard deviation of 2.2, and six plain looks about 19.
    assert confirmed <= 12


def test_a_finding_flips_only_where_a_clear_order_is_clearly_reversed():
    assert finding(UNFAIR).reversal(finding(UNFAIR[::-1], 10_000), 3) == ("d", "a")
    assert not finding(UNFAIR).reversal(finding(UNFAIR[::-1], 100), 3)
    assert not finding(UNFAIR).reversal(finding(FAIR, 10_000), 3)
    assert not finding(UNFAIR, 100).reversal(finding(UNFAIR[::-1], 10_000), 3)
    # Here a beats d, and there too. But there b beats c, and here c beats b.
    here, there = finding((0.3, 0.23, 0.26, 0.21)), finding((0.26, 0.3, 0.2, 0.24))
    assert here.reversal(there, 3) == ("b", "c")
    plans = [finding(shares, topic="plans") for shares in (UNFAIR, UNFAIR[::-1])]
    assert plans[0].reversal(plans[1], 3) == ("", "a")


@pytest.mark.parametrize(
    ("figures", "word"),
    [
        ((1, 5, 9), "grows"),
        ((9, 5, 5), "fades"),
        ((1, 2.5, 4), "grows"),
        ((1, 9, 5), "varies"),
        ((1, 2, 1), "steady"),
    ],
)
def test_a_trend_needs_intervals_that_do_not_overlap(figures, word):
    assert trend([Estimate(each, each - 1, each + 1) for each in figures]) == word


def test_a_change_that_only_crowns_another_plan_is_no_help():
    fault = finding((0.4, 0.2, 0.2, 0.2), topic="plans")

    def verdict(after):
        parts = [fault.rates, rates(after, 100_000)]
        both = Joint(
            np.concatenate([p.values for p in parts]),
            block_diag(*(p.covariance for p in parts)),
            100_000,
        )
        return Remedy(fault.question, 4, fault.names, both, 200_000, fault, None, None).verdict

    assert (verdict(FAIR), verdict((0.1, 0.5, 0.2, 0.2))) == ("present", "within")


def test_a_gap_clearly_changes_with_one_of_its_own_rates():
    rows = [
        ("a", "plan_hoarder_win_rate", 0.04, 0.10, True),
        ("a", "plan_spread", 0.03, 0.13, False),
        ("a", "seat_spread", 0.03, 0.13, False),
        ("b", "plan_spread", 0.03, 0.13, False),
        ("c", "plan_hoarder_win_rate", 0.04, 0.10, True),
        ("c", "plan_spread", -0.01, 0.13, False),
    ]
    effects = pd.DataFrame(rows, columns=["variant", "metric", "low", "high", "clear"])
    assert list(with_clear_gaps(effects)["clear"]) == [True, True, False, False, True, False]


def test_only_clear_changes_rank_an_edition_above_or_below_the_game_as_it_is():
    rows = [
        ("lucky", "seat_spread", -0.09, False),
        ("fairer", "seat_spread", -0.03, True),
        ("mixed", "seat_spread", -0.03, True),
        ("mixed", "skill", -0.2, True),
        ("mixed", "mean_score", 30, True),
    ]
    table = ranking("old", pd.DataFrame(rows, columns=["variant", "metric", "estimate", "clear"]))
    assert list(table["edition"]) == ["fairer", "old", "lucky", "mixed"]
    assert list(table["score"]) == pytest.approx([1, 0, 0, -1])
    assert list(table.iloc[-1][["better", "worse"]]) == ["seat_spread", "skill"]


def test_versions_that_list_the_cards_in_another_order_pool_each_card_with_itself():
    """The colour card's holder always wins, in a version where viziers buy it and in the other."""
    swapped = ["specials.colour.won_with=vizier", "specials.mogul.won_with=monk"]
    outcomes = []
    for edition in (load_edition(), load_edition(None, swapped)):
        columns = [each for card in edition.specials for each in (card == "colour", 1)]
        sums = {"cards": moment_sums([2 * columns] * 10)[None]}
        outcomes.append(Outcome((SimpleNamespace(edition=edition),), (), 10, sums))
    assert list(QUESTIONS["cards"].rates(outcomes).values) == [1, 0, 0, 0]
