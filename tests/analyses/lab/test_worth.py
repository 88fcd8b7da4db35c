"""`worth`: gifts of known value, and beliefs in games that were altered to settle them."""

import re
from pathlib import Path
from types import SimpleNamespace

import numpy as np
import pandas as pd
import pytest

import tajsim
from tajsim.analyses.lab.variants import grid
from tajsim.analyses.lab.whatif import WhatIf
from tajsim.analyses.lab.worth import beliefs
from tajsim.analyses.lab.worth.beliefs import BELIEFS
from tajsim.analyses.request import Request
from tajsim.analyses.stats.moments import Joint
from tajsim.reports.views.worth import beliefs_finding, gifts_finding
from tajsim.simcore.edition import load_edition
from tajsim.strategies.loading import resolve

MANUAL = Path(__file__).parents[3] / "docs" / "balance.md"
# The points card settles the game, and connections score nothing.
SETTLED = ["specials.points.points=200", "rules.connection_points=0"]


@pytest.fixture(scope="module")
def run():
    return tajsim.worth("greedy", seat=2, visit=12, set=SETTLED, games=14_000, seed=1, jobs=1)


def component(run, name):
    return run.components.set_index("component").loc[name]


def test_a_point_is_worth_exactly_a_point_to_its_seat_and_nothing_to_others(run):
    effects = run.effects[run.effects["variant"] == "one point"].set_index("metric")["estimate"]
    assert [effects[f"seat_{seat}_score"] for seat in (1, 2, 3, 4)] == [0, 1, 0, 0]
    assert component(run, "one point").points == 1
    assert component(run, "one point").win_rate >= 0


def test_a_gift_comes_at_the_chosen_visit(run):
    """In the last visit, the points card can be played only once."""
    assert component(run, "the points card").points_low > 50
    assert component(run, "the points card").points <= 201


def test_a_seat_that_may_not_play_special_cards_loses_its_wins(run):
    ban = run.effects.set_index(["variant", "metric"]).loc["no special cards", "seat_2_win_rate"]
    assert ban.value < 0.01
    assert ban.clear


def test_a_user_gets_the_same_figure_from_whatif_and_an_edition_key(run):
    games = 14_000 * 0.65 / (1 + len(run.components))
    vary = "rules.gifts=[{seat=2,visit=12,good=tea}]"
    own = tajsim.whatif("greedy", vary=vary, set=SETTLED, games=np.ceil(games), seed=1, jobs=1)
    row, expected = (
        own.effects.set_index("metric").loc["seat_2_win_rate"],
        component(run, "one tea"),
    )
    assert (row.estimate, row.low, row.high) == (expected.win_rate, expected.low, expected.high)


def test_beliefs_that_the_rules_settle_get_the_right_verdicts(run):
    found = dict(zip(BELIEFS, run.beliefs["verdict"], strict=True))
    assert len(found) == 9
    assert found["points_card"] == "supported"
    assert found["connections"] == "contradicted"


def test_a_belief_about_a_card_that_the_edition_lacks_does_not_apply():
    run = tajsim.worth("greedy", set="specials.colour.tokens=0", games=1, seed=1, jobs=1)
    found = dict(zip(BELIEFS, run.beliefs["verdict"], strict=True))
    assert found.pop("colour_card") == "does not apply"
    assert set(found.values()) == {"undecided"}
    assert "the colour card" not in set(run.components["component"])


@pytest.mark.parametrize(
    ("belief", "values", "expected"),
    [
        ("goods", [0.3, 0.1, 0.35, 0.15, 0.1], 0.3 - 0.35),
        ("points_card", [[0.3, 0.3, 0.4], [0.5, 0.2, 0.3], [0.2, 0.5, 0.3], [0.1, 0.3, 0.6]], 0.2),
        ("connections", [9, 8, 9, 8, 5, 6, 5, 6], 3),
        ("colour_card", [[0.3, 0.6, 0.1], [0.5, 0.1, 0.4], [0.4, 0.3, 0.3]], 0.4 - 0.3),
        # Play goes clockwise, so the seat after the rich one has it on the right.
        ("rich_rival", [[0.5, 0.3, 0.2], [0.2, 0.5, 0.3], [0.3, 0.2, 0.5]], 0.3 - 0.2),
    ],
)
def test_each_beliefs_metric_is_the_one_in_the_manual(belief, values, expected):
    values = np.ravel(values).astype(float)
    found = BELIEFS[belief].statistic(Joint(values, 1e-6 * np.eye(len(values)), 1e5), 3, 0.95)
    assert found.estimate == pytest.approx(expected)
    assert found.low < expected < found.high


def test_the_thresholds_are_those_that_the_manual_fixed():
    rows = [line.strip("| ").split(" | ") for line in MANUAL.read_text("utf-8").splitlines()]
    rules = {row[0]: row[-1] for row in rows}
    for belief in BELIEFS.values():
        if belief.below:
            assert (rules[belief.claim], belief.threshold) == ("below half the even share", 0.5)
        else:
            assert float(re.sub("^above ", "", rules[belief.claim])) == belief.threshold


@pytest.mark.parametrize(("option", "value"), [("--seat", 5), ("--visit", 13), ("--visit", 0)])
def test_a_seat_or_visit_that_the_game_lacks_is_refused(command, option, value):
    assert option[2:] in command("worth", option, value).refusal()


@pytest.mark.parametrize(
    ("second", "words"), [(0.05, "more than any other gift"), (0.09, "1 other gift may do as much")]
)
def test_a_gift_is_called_the_best_only_if_it_is_clear_of_the_rest(second, words):
    rates = pd.Series([0.10, second])
    ends = {"win_rate": rates, "low": rates - 0.01, "high": rates + 0.01}
    gifts = pd.DataFrame({"component": ["tea", "rice"], "kind": "good", "clear": True, **ends})
    assert words in gifts_finding(SimpleNamespace(components=gifts, seat=1, visit=1))


def test_a_point_is_worth_exactly_one_to_an_expert_who_does_not_look_at_the_scores():
    """So it is through these three weights that `expert` keeps only part of it."""
    blind = "expert:card_lead=0,spoil_leader=0,leader_denial=0"
    vary = "rules.gifts=[{seat=1,points=1}]"
    for player, is_exact in ((blind, True), ("expert", False)):
        arms = WhatIf(
            lineup=tuple(resolve([player] * 4)),
            edition=(edition := load_edition()),
            variants=grid(edition, vary),
            measures=("seat_scores", "mean_score", "decisions"),
            games=200,
        )
        effects = Request({"seed": 1, "jobs": 1}).conduct(arms).effects.set_index("metric")
        assert (effects.loc["mean_score", "estimate"] == pytest.approx(1 / 4)) == is_exact
        assert (effects.loc["decisions", "estimate"] == 0) == is_exact


@pytest.mark.parametrize(
    ("edge", "error", "verdict", "slight"),
    [
        (0.0, 0.005, "undecided", True),
        (0.0, 0.02, "undecided", False),
        (0.015, 0.002, "supported", True),
        (0.05, 0.002, "supported", False),
        (-0.015, 0.002, "contradicted", False),
    ],
)
def test_a_belief_that_is_true_by_a_hair_at_most_is_too_small_to_matter(
    monkeypatch, edge, error, verdict, slight
):
    """The merchant wins `edge` more than the next plan, give or take 2.8 × `error`."""
    rates = Joint(np.array([0.3 + edge, 0.3, 0.1]), error**2 * np.eye(3), 1e6)
    monkeypatch.setattr(beliefs, "estimates", lambda sums: rates)
    trials, outcome = [SimpleNamespace(label="belief goods")], SimpleNamespace(sums={"plans": None})
    table = beliefs.beliefs_table(trials, {"belief goods": outcome}, tuple(resolve(["expert"] * 4)))
    assert (table["verdict"][0], table["slight"][0]) == (verdict, slight)
    told = beliefs_finding(SimpleNamespace(beliefs=table))
    assert ("too small to matter" in told) == (slight and verdict == "undecided")
