"""The five plans are recognisable, and sound."""

import pytest

import tajsim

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


@pytest.mark.parametrize(("measure", "plan"), SIGNATURES.items())
def test_each_plan_has_clearly_the_most_of_its_own_thing(all_five, measure, plan):
    scoring, style = all_five.scoring, all_five.style
    rows = scoring[scoring.source == measure]
    rows = (rows if len(rows) else style[style.measure == measure]).set_index("strategy")
    assert rows.low[plan] > rows.high.drop(plan).max()


def test_every_rule_of_every_plan_fires(all_five):
    assert set(all_five.rules.strategy) == set(PLANS)
    assert (all_five.rules.per_game > 0.05).all()


@pytest.mark.parametrize("players", [3, 4, 5])
@pytest.mark.parametrize("plan", PLANS)
def test_each_plan_beats_a_table_of_greedy(plan, players):
    run = tajsim.simulate(plan, *["greedy"] * (players - 1), games=600, seed=1, jobs=1)
    assert run.win_rates.set_index("strategy").low[plan] > 1 / players
