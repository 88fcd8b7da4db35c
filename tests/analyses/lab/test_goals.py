"""Goals as they are typed and judged, and the catalogue of changes."""

from pathlib import Path

import numpy as np
import pytest

from tajsim.analyses.lab.catalogue import (
    applied,
    built_in_catalogue,
    choices,
    read_catalogue,
    sentences,
)
from tajsim.analyses.lab.goals import Goal
from tajsim.analyses.lab.measures import all_measures
from tajsim.analyses.lab.seating import built_in
from tajsim.analyses.lab.sweep import tables_of
from tajsim.analyses.stats.moments import moment_sums
from tajsim.simcore.edition import load_edition
from tajsim.simcore.errors import InputError

STANDARD = load_edition()


@pytest.fixture(scope="module")
def panels():
    lineup, pair = built_in("random") * 4, built_in("greedy", "random")
    return tables_of(lineup, (), pair, all_measures(STANDARD), edition=STANDARD)


@pytest.mark.parametrize(
    ("text", "meaning"),
    [
        ("Seats", ("seat_spread", "<=", 0.03, False)),
        ("seats <= 5%", ("seat_spread", "<=", 0.05, False)),
        ("decisions<=-25%", ("decisions", "<=", -0.25, True)),
        ("length ≤ −25 %", ("decisions", "<=", -0.25, True)),
        ("length>200", ("decisions", ">=", 200, False)),
        ("luck", ("skill", ">=", 0.35, False)),
        ("luck<=+5%", ("skill", ">=", -0.05, True)),
        ("catch up>=0.7", ("leader_after_4_wins", "<=", 0.3, False)),
        ("drama=0.1", ("drama", "=", 0.1, False)),
    ],
)
def test_a_goal_is_read(panels, text, meaning):
    goal = Goal.read(text, panels)
    assert (goal.metric, goal.sense, pytest.approx(goal.target), goal.is_relative) == meaning


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("length<=25%", "a sign"),
        ("luck<=0%", "a sign"),
        ("seats<=3", "3% or 0.03"),
        ("length<=-150%", "more than 100%"),
        ("length<=", "must be a number"),
        ("drama", "needs a bound"),
        ("plans", "cannot be measured"),
    ],
)
def test_an_unclear_goal_is_refused(panels, text, cause):
    with pytest.raises(InputError, match=cause):
        Goal.read(text, panels)


def test_an_edition_right_on_a_relative_bound_is_seldom_called_met_or_missed(panels):
    """The baseline's own error counts: against its estimate alone, 1 in 8 would pass."""
    goal, chance, verdicts = Goal.read("length<=-25%", panels), np.random.default_rng(1), []
    for _ in range(400):
        before, after, ones = chance.normal(200, 40, 100), chance.normal(150, 20, 100), np.ones(100)
        sums = [moment_sums(np.column_stack([before, ones, x, ones])) for x in (before, after)]
        verdicts.append(goal.result(panels[0], STANDARD, {"decisions": np.array(sums)}, 1).verdict)
    assert 2 <= verdicts.count("met") <= 20
    assert 2 <= verdicts.count("missed") <= 20


def offered(edition=STANDARD, **options):
    return choices(built_in_catalogue(), edition, 4, **options)


def test_every_change_of_the_catalogue_can_be_dealt_and_has_one_sentence_of_its_own():
    said, changes = set(), [each for each in offered().changes if each.name != "rules.visits=13"]
    for change in changes:
        (text,) = sentences(STANDARD, applied(STANDARD, 4, [change]), 4, built_in_catalogue())
        assert not {"{", "_"} & set(text), text
        said.add(text)
    assert len(said) == len(changes) > 60


def test_what_an_edition_has_altered_can_be_put_back():
    rule = {"on": "withdraw", "do": "score toll"}
    changes = {"specials.points.points": 30, "house_rules": [rule], "parameters.toll": 8}
    names = {each.name for each in offered(STANDARD.altered(changes)).changes}
    assert {"specials.points.points=2", "parameters.toll=4", "no house rule 1"} <= names


def test_the_search_is_narrowed_and_changes_are_forbidden():
    def keys(**options):
        found = offered(**options)
        return {each.key for each in found.changes}, set(found.handicaps)

    assert keys(vary=["visits", "bid-cap"]) == ({"rules.visits", "house_rules.bid-cap"}, set())
    assert keys(vary="handicaps", forbid=["tie_break"]) == (
        set(),
        {"starting_points", "extra_cards"},
    )
    left, _ = keys(vary="specials.points", forbid=["components"])
    assert left == {"specials.points.tokens", "specials.points.returns"}
    left, handicaps = keys(forbid=["house_rules", "specials", "handicaps"])
    assert ({key.partition(".")[0] for key in left}, handicaps) == ({"rules"}, set())


def test_a_users_catalogue_adds_to_the_built_in_one(command):
    command("new", "catalogue", "mine.toml")
    assert read_catalogue("mine.toml", STANDARD, 4).changes == built_in_catalogue().changes
    Path("mine.toml").write_text(
        '[[changes]]\nname = "tip"\nrule = { on = "withdraw", do = "score {new}" }\n'
        'values = [1, 7]\nsay = "Withdrawing pays {new point}."\n'
    )
    goal = ("--goal", "mean_score>=+100%", "--vary", "tip", "--catalogue", "mine.toml")
    found = command("rebalance", "random", *goal, "--games", 300, "--seed", 1, "--json").json
    assert found["rules"] == ["Withdrawing pays 7 points."]


@pytest.mark.parametrize(
    ("entry", "cause"),
    [
        ('key = "rules.vists"\nby = [1]', "rules.visits"),
        ('key = "rules.visits"\nvalues = [40]', "visits"),
        ('key = "rules.visits"\nbye = [1]', "'by'"),
        ('name = "x"\nrule = { on = "withdraw", do = "scor 1" }', "scor"),
        ('name = "x"\nrule = { on = "withdraw", do = "score {new}" }', "values"),
        ('KEY = "specials.*.pionts"\nby = [1]', "points'"),
        ('name = "baseline"\nrule = { on = "withdraw", do = "score 1" }', "name"),
        ('name = "x"', "either a key"),
    ],
)
def test_an_entry_that_cannot_work_is_refused(tmp_path, entry, cause):
    (tmp_path / "mine.toml").write_text(f"[[changes]]\n{entry}\n")
    with pytest.raises(InputError, match=rf"changes\[1\].*{cause}"):
        read_catalogue(tmp_path / "mine.toml", STANDARD, 4)
