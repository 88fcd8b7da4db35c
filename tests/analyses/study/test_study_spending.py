"""Where a study's games go."""

from itertools import count
from types import SimpleNamespace

import numpy as np
import pytest

from tajsim.analyses.lab.budget import Need, OpenQuestion, best_buys, cost_of, settle
from tajsim.analyses.lab.checks import Checks
from tajsim.analyses.lab.judging import Finding
from tajsim.analyses.lab.questions import QUESTIONS
from tajsim.analyses.lab.seating import built_in
from tajsim.analyses.lab.sweep import SkillLevel
from tajsim.analyses.stats.moments import Joint
from tajsim.analyses.study.sizing import QUICK_SHARES, SHARES
from tajsim.simcore.edition import load_edition
from tajsim.simcore.runs.arm import Arm
from tajsim.simcore.runs.trial import Outcome, Trial


def table(label, player, players=4):
    arm = Arm.seated((player,) * players, name=label, edition=load_edition())
    return Trial(label, (arm,), 100, None)


def deals_after(work, wanted, stored=()):
    """Each trial has its need until it has that many deals, each of which costs 1."""
    player, deals = built_in("random")[0].model_copy(update={"cost": 0.25}), dict(stored)

    def play(*trials):
        deals.update({each.label: max(each.deals, deals.get(each.label, 0)) for each in trials})
        return [Outcome(each.arms, (), deals[each.label], {}) for each in trials]

    def inquiry(name, need, enough):
        return OpenQuestion(
            [table(name, player)], lambda seen: need if seen[name].deals < enough else Need.NONE
        )

    questions = [inquiry(name, *each) for name, each in wanted.items()]
    assert settle(SimpleNamespace(play=play), questions, lambda _: work) == sum(deals.values())
    return list(deals.values())


WANTED = {"easy": (Need.NOW, 100), "hard": (Need.NOW, 700), "fair": (Need.NOW, 300)}


@pytest.mark.parametrize(
    ("work", "deals"),
    [(1e9, [100, 800, 400]), (1100, [100, 600, 400]), (800, [100, 350, 350]), (0, [100] * 3)],
)
def test_games_go_to_what_is_open_and_stop_when_nothing_is_or_the_work_is_spent(work, deals):
    assert deals_after(work, WANTED) == deals


def test_a_resumed_round_ends_where_an_unbroken_one_does():
    assert deals_after(800, WANTED, {"easy": 100, "hard": 200, "fair": 200}) == deals_after(
        800, WANTED
    )


@pytest.mark.parametrize("shares", [SHARES, QUICK_SHARES])
def test_the_shares_make_up_the_budget(shares):
    assert sum(shares.values()) == pytest.approx(1)


@pytest.mark.parametrize(("work", "chosen"), [(0, [0, 0]), (5, [0, 2]), (11, [2, 1]), (99, [2, 2])])
def test_work_goes_where_it_gains_most(work, chosen):
    dear = np.array([0, 5, 10]), np.array([0, 0.05, 0.9])
    cheap = np.array([0, 1, 4]), np.array([0.1, 0.9, 0.95])
    assert best_buys([dear, cheap], work) == chosen


SEATS, CARDS = (0.2625, 0.25, 0.25, 0.2375), (0.26, 0.25, 0.25, 0.24)


def checked(work, luck=0.0, stop_after=None, stored=None):
    """The games of each check, whose rates are exactly its finding's, but for the cards' `luck`."""
    (player,) = built_in("random")
    level = SkillLevel(player=player.model_copy(update={"cost": 0.25}))
    played, rounds = {} if stored is None else stored, count(1)

    def rates(shares, games):
        shares = np.array(shares)
        return Joint(shares, (np.diag(shares) - np.outer(shares, shares)) / games, games)

    class Exact(Finding):
        def rates_in(self, outcomes):
            shift = luck * np.array([-1, 0, 0, 1]) * (self.topic == "cards")
            return rates(self.rates.values + shift, sum(each.games for each in outcomes))

    def play(*trials):
        for each in trials:
            deals = max(each.deals, played[each.label].deals if each.label in played else 0)
            played[each.label] = Outcome(each.arms, (), deals, {})
        if next(rounds) == stop_after:
            raise KeyboardInterrupt
        return [played[each.label] for each in trials]

    findings = [
        Exact(QUESTIONS[topic], 4, "abcd", rates(shares, games), games)
        for topic, shares, games in (("seats", SEATS, 100_000), ("cards", CARDS, 20_000))
    ]
    checks = Checks(others={"deeper": level, "twin": level}, doubts=())
    done = checks.play(SimpleNamespace(play=play), findings, level, load_edition(), lambda _: work)
    assert done == sum(each.games for each in played.values()) <= work
    said = {f.topic: checks.standing(f, checks.rows(f, played))["search"] for f in findings}
    return said, {label: each.games for label, each in played.items()}


def test_checks_finish_what_they_can_afford():
    # A gap's error is 0.71 / √games. The cards' 0.02 must stay under 0.06, which takes 1,200 games
    # for each check; the seats' 0.025 under 0.04, which takes 8,600. An even split ends neither.
    assert checked(4_000)[0] == {"seats": "inconclusive", "cards": "confirms"}
    said, games = checked(1e6)
    assert set(said.values()) == {"confirms"}
    assert sum(games.values()) < 150_000


def test_a_checks_size_does_not_follow_its_luck():
    lucky, unlucky = checked(4_000, luck=0.001), checked(4_000, luck=-0.01)
    assert (lucky[0]["cards"], unlucky[0]["cards"]) == ("confirms", "inconclusive")
    assert lucky[1] == unlucky[1]


def test_resumed_checks_end_where_unbroken_ones_do():
    stored = {}
    with pytest.raises(KeyboardInterrupt):
        checked(30_000, stop_after=3, stored=stored)
    assert checked(30_000, stored=stored) == checked(30_000)


def test_only_a_masters_seat_costs_more_at_a_larger_table():
    def costs(name):
        three, four, five = (cost_of(table(name, *built_in(name), n)) for n in (3, 4, 5))
        return three / four, five / four

    assert costs("expert") == pytest.approx((0.75, 1.25))
    assert costs("master") == pytest.approx((0.5, 1.9), abs=0.12)
