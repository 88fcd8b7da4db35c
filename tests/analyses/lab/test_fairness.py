"""`fairness`: sources that cannot matter, sources made to matter, and a model with known shares."""

import tomllib
from itertools import pairwise

import numpy as np
import pytest
import statsmodels.api as sm

import tajsim
from tajsim.analyses.lab.fairness.features import setup_features
from tajsim.analyses.lab.fairness.sources import rotation_sums
from tajsim.analyses.stats.shares import variance_shares
from tajsim.simcore.edition import load_edition, load_setup
from tajsim.simcore.runs.games import Games, play_games
from tajsim.strategies.loading import load

EQUAL_TILES = [f"tiles.bonus.{tile}=0" for tile in ("tea", "spice", "jewel", "card")]
EQUAL_TILES += ["tiles.bonus.+2=15"]


def shares_of(run):
    return run.sources.set_index("source")


@pytest.fixture(scope="module")
def five_greedy(tmp_path_factory):
    folder = tmp_path_factory.mktemp("fairness") / "run"
    return tajsim.fairness("greedy", players=5, games=40_000, seed=1, jobs=1, run=folder)


def test_tiles_that_are_all_alike_get_an_interval_that_covers_zero():
    run = tajsim.fairness("greedy", set=EQUAL_TILES, games=30_000, seed=1, jobs=1)
    shares = shares_of(run)
    assert list(shares.index) == ["seat", "province_order", "bonus_tiles", "hands", "rest"]
    assert shares["share"].sum() == pytest.approx(1)
    # Replays alone would give it about a tenth, if their bias were left in.
    assert shares.loc["bonus_tiles", "low"] <= 0 < shares.loc["bonus_tiles", "high"] < 0.03


def test_what_a_setup_pins_has_no_share(five_greedy):
    setup = tomllib.loads(five_greedy.files["most-fair-setup.toml"])
    run = tajsim.fairness("greedy", setup=setup, games=400, seed=1, jobs=1)
    assert (shares_of(run).loc[["province_order", "bonus_tiles"]] == 0).all(axis=None)
    assert run.setups.empty
    assert run.features.empty


def test_a_seat_that_always_wins_has_the_whole_share():
    run = tajsim.fairness("random", set="rules.starting_points=[0,0,500]", games=900, seed=1)
    assert list(run.seats["win_rate"]) == [0, 0, 1, 0]
    assert list(run.sources["share"]) == pytest.approx([1, 0, 0, 0, 0])
    assert (run.best_seat, run.verdict) == (3, "unfair")


def test_hands_that_settle_the_game_have_the_whole_share():
    """Nobody draws or plays a white card, and each of those is worth more than all else."""
    rules = {"cards_drafted": 0, "display_shortfall": 0, "pass_cards": 0, "end_white_points": 900}
    rules["bans"] = [{"seat": seat, "ban": "white"} for seat in (1, 2, 3)]
    rules["starting_points"] = [0, 300, 600]  # so that no tie is left for play to break
    run = tajsim.fairness(
        "random",
        players=3,
        set=[*EQUAL_TILES],
        edition={"extends": "standard", "rules": rules},
        games=6000,
        seed=1,
        jobs=1,
    )
    shares = shares_of(run)
    assert shares.loc[["seat", "hands"], "share"].sum() == pytest.approx(1, abs=0.03)
    white = run.hands.set_index("feature").loc["white_cards"]
    assert white.points_low < 900 + 10
    assert white.points_high > 900 - 10
    assert white.clear


def test_the_seats_share_is_the_variance_of_the_seat_means(five_greedy):
    games = five_greedy.games
    held = [number for number, arm in enumerate(five_greedy.arms, 1) if arm.name.endswith("held")]
    wins = games[games["arm"].isin(held)]
    expected = wins.groupby("seat")["win"].mean().var(ddof=0) / wins["win"].var(ddof=0)
    assert shares_of(five_greedy).loc["seat", "share"] == pytest.approx(expected, abs=0.001)


@pytest.mark.parametrize("rotations", [1, 4])
def test_shares_agree_with_a_model_whose_shares_are_known(rotations):
    """A sum of independent parts, of which only play differs between the rotations of a deal."""
    rng, shape = np.random.default_rng(3), (3000, 6, rotations, 4)
    seat_means = np.array([-3, -1, 1, 3])  # their variance is 5
    variances = np.array([4, 0, 9])
    sums = []
    for held in range(3):
        outcome = seat_means + 5 * rng.choice([-1, 1], shape)
        for stream, variance in enumerate(variances):
            replays = 1 if stream == held else shape[1]
            outcome = outcome + variance**0.5 * rng.choice([-1, 1], (shape[0], replays, 1, 4))
        sums.append(rotation_sums(outcome))
    found, known = variance_shares(sums, level=0.999), np.array([5, *variances, 25]) / 43
    assert (found.low <= known).all()
    assert (known <= found.high).all()
    assert (found.high - found.low < 0.06).all()


def neighbours_in(order):
    """A city's name begins with its province's, but for Agra's."""
    home = {city: city.replace("Agra", "H")[0] for city in load_edition().board.cities}
    roads = {frozenset(map(home.get, road)) for road in load_edition().board.roads}
    return sum(frozenset(pair) in roads for pair in pairwise(order))


def test_a_starting_hand_is_worth_what_a_regression_says(five_greedy):
    rows = five_greedy.games[five_greedy.games["arm"] == 1]
    hands = sm.add_constant(rows[["start_white", "start_longest_colour", "start_elephants"]] * 1.0)
    fit = sm.OLS(rows["win"] * 1.0, hands).fit(
        cov_type="cluster", cov_kwds={"groups": rows["deal"]}
    )
    found = five_greedy.hands[["estimate", "low", "high"]].to_numpy()
    assert found == pytest.approx(np.column_stack([fit.params, fit.conf_int()])[1:], abs=1e-5)


def test_a_setups_features_are_what_the_board_shows(five_greedy):
    setup = load_setup(tomllib.loads(five_greedy.files["least-fair-setup.toml"]), load_edition())
    arm = five_greedy.arms[0].model_copy(update={"setup": setup})
    (found,) = setup_features(play_games(Games(arm, 0, 1), 1, load))
    order = list(setup.province_order)
    visits = {city: order.index(city[0]) for city in setup.bonus_tiles}
    early = [tile for city, tile in setup.bonus_tiles.items() if visits[city] < 4]
    goods, points = sum(tile in ("tea", "spice", "jewel") for tile in early), early.count("+2")
    for seat, features in enumerate(found):
        started = sum(visit % 5 == seat for visit in visits.values())
        assert list(features) == [neighbours_in(order), goods, points, started]


def test_the_extreme_setups_are_confirmed_on_fresh_deals_and_can_be_played(five_greedy, tmp_path):
    deals = five_greedy.deals
    numbers = [n for n, arm in enumerate(five_greedy.arms, 1) if arm.name.endswith(" fair")]
    confirming = deals["arm"].isin(numbers)
    assert confirming.any()
    assert not set(deals.loc[confirming, "deal"]) & set(deals.loc[~confirming, "deal"])

    spreads = []
    for row in five_greedy.setups.itertuples():
        (file := tmp_path / row.file).write_text(five_greedy.files[row.file])
        rates = tajsim.simulate("greedy", players=5, setup=file, games=6000, seed=9).seats
        spreads.append(np.ptp(rates["win_rate"]))
        assert row.low - 0.02 < spreads[-1] < row.high + 0.02
        assert row.neighbours == neighbours_in(tomllib.loads(file.read_text())["province_order"])
    assert spreads[0] + 0.05 < spreads[1]


@pytest.mark.slow
def test_the_ladder_adds_each_number_of_players_and_strength_on_its_own_budget():
    plain = tajsim.fairness("greedy", games=300, seed=1, jobs=1)
    run = tajsim.fairness("greedy", games=300, ladder_games=300, seed=1, jobs=1)
    assert plain.ladder.empty
    assert run.seats.equals(plain.seats)
    tables = run.ladder.groupby(["players", "strategy"], sort=False)["win_rate"].sum()
    rungs = ("random", "greedy", "expert", "search:playouts=100", "master")
    assert tables.to_dict() == pytest.approx({(n, rung): 1 for n in (3, 4, 5) for rung in rungs})
    assert 300 <= run.facts["games"] - plain.facts["games"] <= 300 + len(tables)
