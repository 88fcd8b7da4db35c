"""The five plans are recognisable, and sound."""

import layout
import numpy as np
import pytest
from deciding import Seated
from playing import arm_of

import tajsim
from tajsim.simcore.engine.chance import STREAMS
from tajsim.simcore.position import Position
from tajsim.strategies.definition import Definition
from tajsim.strategies.loading import resolve, with_values
from tajsim.strategies.plans.tilting import departures, tilted

PLANS = ("merchant", "builder", "courtier", "hoarder", "brawler")
SIGNATURES = {
    "goods": "merchant",
    "connections": "builder",
    "tokens": "courtier",
    "special": "courtier",
    "passes": "hoarder",
    "cards_played": "brawler",
}


@pytest.fixture(scope="module")
def all_five():
    return tajsim.simulate(*PLANS, games=2400, seed=1, jobs=1)


@pytest.fixture(scope="module")
def five_masters():
    specs = (f"master-{plan}:effort=0" for plan in PLANS)
    return tajsim.simulate(*specs, games=1200, seed=1, jobs=1)


def has_clearly_the_most(run, measure, plan):
    rows = run.scoring[run.scoring.source == measure]
    rows = (rows if len(rows) else run.style[run.style.measure == measure]).set_index("strategy")
    return rows.low[plan] > rows.high.drop(plan).max()


@pytest.mark.parametrize(("measure", "plan"), SIGNATURES.items())
def test_each_plan_has_clearly_the_most_of_its_own_thing(all_five, measure, plan):
    assert has_clearly_the_most(all_five, measure, plan)


# Every master prizes the points card, so the courtier stands out by its tokens alone.
@pytest.mark.parametrize("measure", [each for each in SIGNATURES if each != "special"])
def test_so_has_each_at_masters_strength(five_masters, measure):
    assert has_clearly_the_most(five_masters, measure, f"master-{SIGNATURES[measure]}:effort=0")


def test_each_departs_from_master_on_about_one_turn_in_six():
    box, differs = arm_of(["random"] * 4).box, []
    games = [Position(box, 1, [deal] * len(STREAMS)) for deal in range(12)]
    names = ["master", *(f"master-{plan}" for plan in PLANS)]
    players = [Seated(games[0], f"{name}:effort=0,whim=0") for name in names]
    for game in games:
        while not layout.over(game):
            if layout.between_visits(game):
                layout.go_on(game)
                continue
            usual, *others = (str(player.move(game)) for player in players)
            if usual.startswith(("play", "withdraw")):
                differs.append([move != usual for move in others])
            game.apply(usual)
    assert np.mean(differs, axis=0) == pytest.approx([1 / 6] * len(PLANS), abs=0.035)
    usual, *others = resolve(f"{name}:effort=0,whim=0" for name in names)
    counted = departures(usual, others, box, 1, range(12)).sum(axis=0)
    assert list(counted) == [len(differs), *np.sum(differs, axis=0)]


def test_a_masters_whims_and_guesses_are_no_departure_and_a_larger_tilt_departs_more():
    (master,) = resolve(["master@1"])
    others = [tilted(master, "merchant", size) for size in (0, 0.5, 8)]
    turns, none, slight, extreme = departures(master, others, arm_of(["random"] * 4).box, 1, [1])[0]
    assert 0 == none < slight < extreme < turns


def test_a_tilt_starts_from_the_players_own_tastes():
    (player,) = resolve(["expert:card_taste=2,pass_bonus=-1"])
    player = with_values(player, {"pass_bonus": 3}, 5)
    values = Definition.of(tilted(player, "hoarder", 2)).values
    assert values(4) == pytest.approx({"card_taste": 2 * 1.15**2, "pass_bonus": -1 + 2 * 0.7})
    assert values(5)["pass_bonus"] == pytest.approx(3 + 2 * 0.7)


def test_every_rule_of_every_plan_fires(all_five):
    assert set(all_five.rules.strategy) == set(PLANS)
    assert (all_five.rules.per_game > 0.05).all()


@pytest.mark.parametrize("players", [3, 4, 5])
@pytest.mark.parametrize("plan", PLANS)
def test_each_plan_beats_a_table_of_greedy(plan, players):
    run = tajsim.simulate(plan, *["greedy"] * (players - 1), games=600, seed=1, jobs=1)
    assert run.win_rates.set_index("strategy").low[plan] > 1 / players
