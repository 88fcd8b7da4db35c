"""The lab, played by `master`."""

import pytest

import tajsim
from tajsim.analyses.lab.budget import MASTER_WORK, budget
from tajsim.analyses.lab.seating import PLANS, is_master
from tajsim.analyses.loading import stored_experiment
from tajsim.reports.blocks import describe

MASTER_PLANS = [f"{plan} by master@1" for plan in PLANS]
SMALL = {"players": 3, "seed": 1, "jobs": 1}


def others_in(run):
    return {each.name for arm in run.arms for each in arm.lineup if not is_master(each)}


def test_whatif_has_masters_at_every_table_and_a_hasty_one_a_step_below():
    run = tajsim.whatif("master@1", vary="rules.pass_cards=2", games=150, **SMALL)
    assert (run.plans, run.skill) == (MASTER_PLANS, ["master@1", "hasty master@1"])
    assert not others_in(run)
    assert run.effects.set_index("metric").loc["skill", "baseline_low"] > 1 / 3
    assert "master@1 against hasty master@1" in str(describe(run))
    assert "master@1 has not learnt these rules" in str(describe(run))
    experiment = stored_experiment(run._sources[0][0].manifest)
    sized = experiment.extended(budget(None, experiment, experiment.lineup))
    assert sized.work() == pytest.approx(MASTER_WORK, rel=0.06)


def test_worth_tests_every_belief_with_masters():
    run = tajsim.worth("master", games=120, **SMALL)
    assert not others_in(run)
    assert "does not apply" not in set(run.beliefs["verdict"])
    assert "expert" not in str(describe(run))
    assert run.untrained == []


def test_the_plans_think_as_hard_as_the_line_up():
    run = tajsim.fairness("master:effort=0.25,adapt=0.01", set="rules.visits=6", games=60, **SMALL)
    assert "first practised the edition in force, in 320 games" in str(describe(run))
    (field,) = (arm for arm in run.arms if arm.name == "plans")
    assert len(field.lineup) == 5
    assert {each.definition["weights"]["effort"] for each in field.lineup} == {0.25}
