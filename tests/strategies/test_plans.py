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


@pytest.fixture(scope="module")
def five_masters():
    specs = (f"master-{plan}:effort=0" for plan in PLANS)
    return tajsim.simulate(*specs, games=1200, seed=1, jobs=1)


@pytest.mark.parametrize(("measure", "plan"), SIGNATURES.items())
@pytest.mark.parametrize(
    ("table", "name"), [("all_five", "{}"), ("five_masters", "master-{}:effort=0")]
)
def test_each_plan_has_clearly_the_most_of_its_own_thing(request, table, name, measure, plan):
    run, plan = request.getfixturevalue(table), name.format(plan)
    scoring, style = run.scoring, run.style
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
