"""The special cards, tension and decisions, against planted effects and against mathematics."""

import json
from collections import Counter
from itertools import combinations
from pathlib import Path
from types import SimpleNamespace

import numpy as np
import pytest
from running import chunks_of, editing_manifest
from scipy import stats

import tajsim
from tajsim.analyses.lab import measures, tension
from tajsim.analyses.lab.cards import dealt_out
from tajsim.analyses.lab.measures import MEASURES, POINTS, Measure, Metric
from tajsim.reports.blocks import charts
from tajsim.simcore.edition import load_edition


def whatif(*strategies, **options):
    return tajsim.whatif(*strategies, **{"seed": 1, "jobs": 1} | options)


def effects_of(run):
    return run.effects.set_index("metric")


def test_a_new_measure_is_one_entry_and_leaves_stored_runs_alone(command, monkeypatch):
    options = ("whatif", "greedy", "--vary", "rules.palace_limit=1", "--games", 40, "--seed", 1)
    before = command(*options, "--run", "old", "--json").json
    palaces = Measure(
        Metric("palaces", POINTS, "palaces built", "the palaces built"),
        lambda games: (games["palaces"].sum(axis=1), games.arm.players),
    )
    monkeypatch.setitem(MEASURES, "palaces", palaces)
    chunks_of("old")[0].unlink()
    assert command("resume", "old", "--json").json == before
    assert "palaces built" in command(*options, "--run", "new", "--all").out
    assert effects_of(tajsim.analyse("new")).loc["palaces", "value"] == 1
    with editing_manifest("new") as manifest:
        manifest["options"]["measures"].append("elegance")
    Path("new/results.json").unlink()  # with which it would still open
    assert "lacks the measure 'elegance'" in command("analyse", "new").refusal()


def test_every_metric_has_its_words():
    for measure in MEASURES.values():
        for metric in filter(None, (measure.metric, measure.spread)):
            found = measures.metric_of(metric.key.format("x"), ("a", "b"))
            assert (found.unit, found.better) == (metric.unit, metric.better)
            assert "{" not in found.label + found.subject


@pytest.mark.parametrize("players", [2, 3, 4, 5])
def test_every_special_card_is_dealt_to_every_seat_and_beside_every_other_alike(players):
    edition = load_edition(None, {"rules.gifts": [{"seat": 1, "special": "points"}]})
    dealings = [each.rules_for(players).gifts for each in dealt_out(edition, players)]
    pairs = Counter((gift.seat, gift.special) for gifts in dealings for gift in gifts)
    assert set(pairs) == {(seat + 1, card) for seat in range(players) for card in edition.specials}
    cards = (sorted(gift.special for gift in gifts) for gifts in dealings)
    meetings = Counter(pair for dealt in cards for pair in combinations(dealt, 2))
    assert len(meetings) == 6
    assert len(set(pairs.values())) == len(set(meetings.values())) == 1
    for gifts in dealings:
        assert len({gift.seat for gift in gifts}) == len({gift.special for gift in gifts})
        assert len(gifts) == min(players, 4)


@pytest.mark.parametrize("players", [3, 4, 5])
def test_a_card_that_wins_the_game_alone_is_found_and_a_seat_is_not_taken_for_one(players):
    # No card can change hands, so the first holder of the points card keeps it.
    kept = {"rules.bans": [{"seat": s + 1, "ban": "princess"} for s in range(5)]}
    vary = "specials.points.points=1000"
    start = {"rules.starting_points": [0, 300]}
    effects = effects_of(whatif("greedy", vary=vary, set=kept | start, players=players, games=40))
    cards = effects[effects["table"] == "cards"]
    assert cards["baseline"].tolist() == pytest.approx([1 / players] * 4 + [0])
    assert cards.loc["card_points_win_rate", "value"] == 1
    if players > 3:
        assert cards.loc["card_spread", "value"] == 1


def test_a_variant_with_other_cards_has_their_strengths_and_its_own_gap(command):
    scholar = {"colour": {"tokens": 0}, "scholar": {"won_with": "monk", "tokens": 2, "draw": 2}}
    variants = [
        {"name": "scholar", "specials": scholar},
        {"name": "fewer", "specials": {"colour": {"tokens": 0}}},
        {"name": "none", "replace": ["specials"], "specials": {}},
    ]
    run = whatif("greedy", variant=variants, games=80, run="run")
    cards = run.cards.groupby("variant")["card"].agg(set).to_dict()
    shared = {"mogul", "elephant", "points"}
    assert cards == {
        "baseline": {*shared, "colour"},
        "scholar": {*shared, "scholar"},
        "fewer": shared,
    }
    rows = run.effects.query("table == 'cards'").set_index(["variant", "metric"])["value"]
    assert len(rows) == 2 * 4
    for name in ("scholar", "fewer"):
        rates = run.cards[run.cards["variant"] == name].set_index("card")["win_rate"]
        assert rows[name, "card_spread"] == pytest.approx(np.ptp(rates))
        assert rows[name, "card_points_win_rate"] == pytest.approx(rates["points"])
    for flag in ([], ["--all"]):
        header = command("analyse", "run", *flag).out.split("with each card\n")[1].splitlines()[0]
        assert set(header.split()) == {"Edition", *run.cards["card"]}


def walks(games, visits, seed):
    """Two players whose gap in points is a normal random walk, of the same length in all."""
    steps = np.random.default_rng(seed).normal(0, 30 / visits**0.5, (games, visits))
    gap = np.rint(steps.cumsum(axis=1)).astype(np.int32)
    win = 30 + 30 * np.sign(gap[:, -1:] * [1, -1])
    rules = SimpleNamespace(starting_points=(0, 0))
    edition = SimpleNamespace(rules_for=lambda players: rules)

    class Played(dict):
        arm = SimpleNamespace(edition=edition, first_deal=1, deals_per_observation=1)
        scores, deals = np.stack([gap, 0 * gap], axis=1), np.arange(1, games + 1)

    return tension.margin_counts(Played(win=win))


def tension_of_a_walk(visits):
    """With a share t played, the chance of winning is Φ(z √(t / (1 − t))) for a normal z."""
    z = stats.norm.ppf((np.arange(20_000) + 0.5) / 20_000)
    t = np.arange(visits)[:, None] / visits
    leader = stats.norm.cdf(np.abs(z) * np.sqrt(t / (1 - t)))
    return {
        tension.decisiveness: (leader * (leader >= 2 / 3)).mean(),
        tension.drama: ((1 - leader) * (2 * leader - 1)).mean(),
    }


@pytest.mark.parametrize("statistic", [tension.decisiveness, tension.drama])
def test_tension_is_that_of_a_random_walk_and_hardly_depends_on_its_length(statistic):
    found = tension.jackknifed(statistic, [walks(20_000, 8, 1), walks(20_000, 16, 2)]).values
    expected = [tension_of_a_walk(visits)[statistic] for visits in (8, 16)]
    # A logistic curve is not quite a normal one.
    assert found == pytest.approx(expected, rel=0.05)
    assert found[0] == pytest.approx(found[1], rel=0.1)


@pytest.mark.parametrize("statistic", [tension.decisiveness, tension.drama])
def test_the_error_of_tension_is_its_scatter_from_run_to_run(statistic):
    joints = [tension.jackknifed(statistic, [walks(600, 4, seed)]) for seed in range(100)]
    scatter = np.std([joint.values[0] for joint in joints], ddof=1)
    error = np.mean([joint.covariance[0, 0] for joint in joints]) ** 0.5
    assert 0.75 < error / scatter < 1.35


def test_a_game_that_is_won_before_it_starts_is_all_decided_and_no_decision_matters():
    effects = effects_of(whatif("greedy", vary="rules.starting_points=[0,1000]", games=400))
    told = ["decisiveness", "drama", "decisions_that_matter"]
    assert effects.loc[told, "value"].tolist() == pytest.approx([1, 0, 0], abs=1e-3)
    assert (effects.loc[told, "baseline_low"] > 0).all()
    assert effects.loc["decisiveness", "baseline_high"] < 0.5


def test_tension_does_not_depend_on_the_size_of_a_point():
    scoring = ("palace", "connection", "taj_mahal", "end_white", "end_special", "end_colour")
    # Without goods or tiles these are all the points, and `random` does not look at them.
    plain = {"tiles.province": [[]] * 12, "specials.points.points": 0, "board.fortresses": ["Agra"]}
    plain |= {f"tiles.bonus.{tile}": 0 for tile in ("tea", "spice", "jewel", "card", '"+2"')}
    tenfold = {f"{key}_points": 10 * (4 if key == "taj_mahal" else 1) for key in scoring}
    effects = effects_of(whatif("random", set=plain, variant={"rules": tenfold}, games=1500))
    assert effects.loc["mean_score", "value"] == pytest.approx(
        10 * effects["baseline"]["mean_score"]
    )
    for metric in ("decisiveness", "drama"):
        assert effects.loc[metric, "value"] == pytest.approx(effects["baseline"][metric], abs=0.015)


def test_decisions_that_matter_are_the_wins_lost_for_each_one_made_at_random(tmp_path):
    run = whatif("expert", vary="rules.pass_cards=2", players=3, games=900, run=tmp_path / "run")
    table = run.games.query("variant == 'baseline' and table == 'careless' and tested")
    assert set(table["strategy"]) == {"careless expert"}
    effects = effects_of(run)["baseline"]
    slips = effects["decisions"] / 3 / 20  # about: a careless player makes a few more or fewer
    lost = 1 - 3 * table["win"].mean()
    assert lost > 0.1
    assert effects["decisions_that_matter"] == pytest.approx(lost / slips, rel=0.05)


@pytest.mark.slow
@pytest.mark.parametrize(
    ("goal", "vary", "chosen"),
    [
        ("cards", "specials.points.points=2,40", "specials.points.points=2"),
        ("card_points_win_rate=0.25", "specials.points.points=2,40", "specials.points.points=2"),
        ("decisiveness=1", "rules.starting_points=[1],[900]", "rules.starting_points=[900]"),
        ("decisions_that_matter=0", "rules.starting_points=[900]", "rules.starting_points=[900]"),
    ],
)
def test_each_is_a_goal_of_rebalance(command, goal, vary, chosen):
    options = {"set": "specials.points.points=30", "seed": 1, "jobs": 1}
    options["games"] = 30_000 if "matter" in goal else 2000
    run = tajsim.rebalance("greedy", goal=goal, vary=vary, run="run", **options)
    assert run.candidates.query("chosen")["variant"].item() == chosen
    assert run.changed
    assert "gifts" not in run.files["rebalanced.toml"]
    assert {"baseline", "fix"} <= set(run.games["variant"].dropna())
    assert command("analyse", "run", "--json").json == json.loads(run.to_json())
    assert run.rules[0] in " ".join(command("analyse", "run").out.split())
    assert [chart.name for chart in charts(run)] == ["candidates"]
