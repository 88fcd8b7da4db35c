"""Where a study's games go."""

from types import SimpleNamespace

import pytest

from tajsim.analyses.lab.budget import Need, OpenQuestion, cost_of, settle
from tajsim.analyses.lab.seating import built_in
from tajsim.analyses.study.sizing import SHARES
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


WANTED = {"easy": (Need.NOW, 100), "hard": (Need.NOW, 700), "doubted": (Need.LATER, 300)}


@pytest.mark.parametrize(
    ("work", "deals"),
    [(1e9, [100, 800, 400]), (1100, [100, 800, 200]), (800, [100, 600, 100]), (0, [100] * 3)],
)
def test_games_go_to_what_is_open_and_stop_when_nothing_is_or_the_work_is_spent(work, deals):
    assert deals_after(work, WANTED) == deals


def test_a_resumed_round_ends_where_an_unbroken_one_does():
    assert deals_after(800, WANTED, {"easy": 100, "hard": 400}) == deals_after(800, WANTED)


def test_the_shares_make_up_the_budget():
    assert sum(SHARES.values()) == pytest.approx(1)


def test_only_a_masters_seat_costs_more_at_a_larger_table():
    def costs(name):
        three, four, five = (cost_of(table(name, *built_in(name), n)) for n in (3, 4, 5))
        return three / four, five / four

    assert costs("expert") == pytest.approx((0.75, 1.25))
    assert costs("master") == pytest.approx((0.5, 1.9), abs=0.12)
