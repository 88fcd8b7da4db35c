"""Verdicts and checks, on intervals that are written down, not played."""

import numpy as np
import pandas as pd
import pytest

from tajsim.analyses.lab.measures import estimates
from tajsim.analyses.lab.variants import Variant
from tajsim.analyses.stats.intervals import Estimate
from tajsim.analyses.study.checks import Checks
from tajsim.analyses.study.claims import Leader, Measured, Plans, Seats
from tajsim.analyses.study.judging import Finding, overall
from tajsim.analyses.study.remedies import Change, remedies
from tajsim.simcore.edition import load_edition
from tajsim.simcore.runs.games import Games, play_games
from tajsim.strategies.loading import load, resolve

GREEDY, RANDOM, EXPERT = resolve(["greedy", "random", "expert"])
TABLE = (load_edition(), 4, GREEDY)
SEATS = Seats(*TABLE, ("1", "2"))


def between(low, high):
    effect = Estimate((low + high) / 2, low, high)
    size = Estimate(abs(effect.estimate), max(low, -high, 0), max(high, -low))
    return Measured(effect, size, {})


def finding(low, high, claim=SEATS, deals=10_000):
    return Finding(claim, between(low, high), deals)


@pytest.mark.parametrize(
    ("low", "high", "verdict"),
    [
        (0.031, 0.05, "present"),
        (0.01, 0.029, "within"),
        (0.02, 0.04, "undecided"),
        (-0.3, 0.3, "undecided"),
        (-0.2, -0.1, "undecided"),
    ],
)
def test_a_verdict_needs_the_whole_interval_on_one_side_of_the_limit(low, high, verdict):
    assert finding(low, high).verdict == verdict


@pytest.mark.parametrize(
    ("found", "check", "by_search", "by_doubt"),
    [
        ((0.08, 0.1), (0.001, 0.2), "confirms", "confirms"),
        ((0.08, 0.1), (-0.001, 0.2), "inconclusive", "inconclusive"),
        ((0.08, 0.1), (-0.2, -0.001), "contradicts", "contradicts"),
        ((0.08, 0.1), (0.005, 0.02), "confirms", "contradicts"),
        ((0.02, 0.04), (0.005, 0.02), "confirms", "confirms"),
        ((0.02, 0.04), (-0.02, -0.01), "contradicts", "contradicts"),
        ((0.0, 0.01), (-0.02, 0.029), "confirms", "confirms"),
        ((0.0, 0.01), (-0.02, 0.031), "inconclusive", "inconclusive"),
        ((0.0, 0.01), (0.031, 0.1), "contradicts", "contradicts"),
    ],
)
def test_what_a_check_says(found, check, by_search, by_doubt):
    assert finding(*found).by_search(between(*check)) == by_search
    assert finding(*found).by_doubt(between(*check)) == by_doubt


def test_a_variant_that_does_harm_is_confirmed_by_harm():
    harm = finding(-0.1, -0.08, Change(*TABLE, changed=TABLE[0], fault=SEATS))
    assert harm.verdict == "present"
    assert harm.by_search(between(-0.2, -0.01)) == "confirms"
    assert harm.by_search(between(0.01, 0.2)) == "contradicts"


def test_one_failure_decides_and_only_all_checks_confirm():
    assert overall(["confirms", "confirms"]) == "confirms"
    assert overall(["confirms", "not run"]) == "inconclusive"
    assert overall(["confirms", "inconclusive", "contradicts"]) == "contradicts"
    assert overall(["not run"]) == overall([]) == "not run"


def test_the_deals_to_resolve_an_effect_follow_the_textbook_formula():
    error = 0.7 / np.sqrt(10_000)
    found = finding(0.06 - 1.96 * error, 0.06 + 1.96 * error)
    assert found.deals_to_resolve == pytest.approx(((1.96 + 0.84) * 0.7 / 0.06) ** 2, abs=1)


class Recorder:
    def __init__(self):
        self.trials = []

    def play(self, *trials):
        self.trials += trials


@pytest.mark.parametrize(
    ("games", "topics"), [(20, []), (500, ["leader"]), (5000, ["leader", "seats", "strength"])]
)
def test_search_plays_only_what_its_budget_can_resolve(games, topics):
    # These take about 1,070 and 50 games.
    findings = [finding(0.0463, 0.0737), finding(0.19, 0.21, Leader(*TABLE))]
    findings.append(finding(0.0, 0.1, Plans(*TABLE, rivals=(RANDOM,))))
    trials = searched(findings, games, EXPERT)
    assert [trial.label for trial in trials] == [f"search/{topic}" for topic in topics]


def searched(findings, games, *searches):
    """The checks that a budget of that many games of the weakest search buys."""
    work, runner = games * 4 * searches[0].cost, Recorder()
    checks = Checks(searches=searches, doubts=(), fresh_work=0, search_work=work, doubt_work=0)
    checks.challenge(runner, findings)
    assert sum(trial.work for trial in runner.trials) <= work
    return runner.trials


@pytest.mark.parametrize(
    ("games", "players"),
    [(1200, ["weak", "weak"]), (7000, ["strong", "weak"]), (60_000, ["strong", "strong"])],
)
def test_each_check_takes_the_strongest_search_that_leaves_room_for_the_others(games, players):
    weak, strong = (
        EXPERT.model_copy(update={"name": name, "cost": cost})
        for name, cost in (("weak", 100), ("strong", 1000))
    )
    findings = [finding(0.19, 0.21, Leader(*TABLE)), finding(0.0463, 0.0737)]
    trials = searched(findings, games, weak, strong)[:2]
    assert [trial.arms[0].lineup[0].name for trial in trials] == players
    assert all(t.deals >= f.deals_to_resolve for t, f in zip(trials, findings, strict=True))


def test_a_plan_is_curbed_only_by_a_variant_that_does_no_other_harm():
    # For each variant: greedy's win rate, which was 0.4; random's; the change in the seats' gap.
    outcomes = {
        "mild": (0.35, 0.2, 0.0),
        "best": (0.3, 0.3, 0.0),
        "crowns another": (0.1, 0.5, 0.0),
        "spoils the seats": (0.25, 0.25, 0.1),
    }
    rows = [
        (name, metric, before, after, after - before - 0.01, after - before + 0.01)
        for name, (own, other, gap) in outcomes.items()
        for metric, before, after in (
            ("plan_greedy_win_rate", 0.4, own),
            ("plan_random_win_rate", 0.2, other),
            ("seat_spread", 0.0, gap),
        )
    ]
    effects = pd.DataFrame(rows, columns=["variant", "metric", "baseline", "value", "low", "high"])
    variants = [Variant(name=name, edition=TABLE[0]) for name in outcomes]
    dominant = [finding(0.14, 0.16, Plans(*TABLE, rivals=(RANDOM,)))]
    (curb,) = remedies(dominant, (), variants, effects)
    assert curb.subject == ("greedy", "best")
    assert not list(remedies(dominant, (), variants, effects.iloc[6:]))


def test_beside_a_far_stronger_player_a_plan_like_its_rivals_has_an_even_share():
    rivals = (RANDOM.model_copy(update={"name": "rival"}),)
    claim = Plans(TABLE[0], 4, RANDOM, rivals=rivals)
    (arm,) = claim.arms(TABLE[0], GREEDY, name="plans")
    sums = claim.reduce([play_games(Games(arm, 0, 1500), 1, load)])
    rate = claim.measure(estimates(sums["moments"])).values["rate"]
    # A third of 6,000 games, times 3/4, has a standard error of at most 0.0046.
    assert rate.estimate == pytest.approx(0.25, abs=0.015)
    assert rate.high - rate.low < 0.025


@pytest.mark.parametrize("rivals", [1, 2, 4, 11])
@pytest.mark.parametrize("search", [None, EXPERT])
def test_every_rival_of_the_best_plan_sits_equally_often_in_each_place(rivals, search):
    others = tuple(RANDOM.model_copy(update={"name": f"r{n}"}) for n in range(rivals))
    (arm,) = Plans(*TABLE, rivals=others).arms(TABLE[0], search, name="plans")
    for place in np.array(arm.tables).T[1:]:
        assert len(set(np.bincount(place, minlength=rivals + 1)[1 : rivals + 1])) == 1
