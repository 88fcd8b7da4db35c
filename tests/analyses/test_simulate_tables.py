"""simulate's tables and `run.estimate`, against pandas and statsmodels on the stored rows."""

import numpy as np
import pytest
import statsmodels.api as sm

import tajsim
from tajsim.simcore.words import SOURCES

LINEUPS = {
    "rotated": (["greedy", "random", "random", "random"], "rotate"),
    "fixed": (["random", "greedy", "random"], "fixed"),
}


@pytest.fixture(scope="module", params=LINEUPS)
def run(request, tmp_path_factory):
    lineup, seating = LINEUPS[request.param]
    folder = tmp_path_factory.mktemp("tables") / "run"
    return tajsim.simulate(
        *lineup, games=3000, seating=seating, seed=4, jobs=1, detail="visits", run=folder
    )


def clustered(values, deals, weights=1.0):
    """The mean and its 95% interval, with errors clustered by deal."""
    model = sm.WLS(np.asarray(values, float), np.ones(len(values)), weights=weights)
    fit = model.fit(cov_type="cluster", cov_kwds={"groups": np.asarray(deals)}, use_t=True)
    return [fit.params[0], *fit.conf_int()[0]]


def assert_rate(found, wins, deals):
    """A rate's interval is lopsided, and a little wider for the half win that joins the data."""
    rate, low, high = found
    assert rate == pytest.approx(wins.mean()) and low < rate < high
    if min(wins.sum(), (1 - wins).sum()) > 200:
        _, their_low, their_high = clustered(wins, deals)
        assert 0.99 < (high - low) / (their_high - their_low) < 1.1


def test_win_rates_are_over_the_seats_taken(run):
    assert sorted(run.win_rates.strategy) == ["greedy", "random"]
    for row in run.win_rates.itertuples():
        rows = run.games[run.games.strategy == row.strategy]
        assert row.seats_taken == len(rows)
        assert_rate((row.win_rate, row.low, row.high), rows.win, rows.deal)
        score = [row.mean_score, row.score_low, row.score_high]
        assert score == pytest.approx(clustered(rows.score, rows.deal))


def test_seats(run):
    assert len(run.seats) == run.players
    for row in run.seats.itertuples():
        rows = run.games[run.games.seat == row.seat]
        assert_rate((row.win_rate, row.low, row.high), rows.win, rows.deal)


@pytest.mark.parametrize(
    ("factor", "columns"),
    [
        ("seat", ["seat"]),
        ("neighbours", ["neighbours", "seat"]),
        ("white_cards", ["start_white"]),
        ("longest_colour", ["start_longest_colour"]),
        ("elephants", ["start_elephants"]),
    ],
)
def test_setup_fairness(run, factor, columns):
    groups = dict(list(run.games.merge(run.deals, on=["arm", "deal"]).groupby(columns)))
    table = run.setup_fairness[run.setup_fairness.factor == factor]
    assert len(table) == len(groups)
    for row in table.itertuples():
        rows = groups[(row.value, row.seat)[: len(columns)]]
        assert row.seats_taken == len(rows)
        assert row.win_rate == pytest.approx(rows.win.mean())
        if 0 < row.win_rate < 1:
            assert_rate((row.win_rate, row.low, row.high), rows.win, rows.deal)


def test_scoring(run):
    assert len(run.scoring) == 2 * len(SOURCES)
    for row in run.scoring.itertuples():
        rows = run.games[run.games.strategy == row.strategy]
        expected = clustered(rows[f"points_{row.source}"], rows.deal)
        assert [row.mean, row.low, row.high] == pytest.approx(expected)


def test_a_tied_winner_is_partly_a_winner_and_partly_one_of_the_others(run):
    games = run.games
    assert games.win.between(0, 1, inclusive="neither").any()
    assert len(run.winners) == 2 * len(SOURCES)
    for row in run.winners.itertuples():
        share = games.win if row.group == "winners" else 1 - games.win
        rows = games[share > 0]
        expected = clustered(rows[f"points_{row.source}"], rows.deal, share[share > 0])
        assert [row.mean, row.low, row.high] == pytest.approx(expected)


def test_style_and_play_by_visit(run):
    visits = run.visits.assign(
        passes=lambda rows: rows.cards_played == 0,
        tokens=lambda rows: rows.prizes.str.count("vizier|general|monk|princess"),
        province_tiles=lambda rows: rows.prizes.str.count("elephant"),
    )
    visits["palaces"] = visits.tokens + visits.prizes.str.count("mogul")
    means = visits.groupby(["strategy", "visit"]).mean(numeric_only=True)
    assert (len(run.by_visit), len(run.style)) == (2 * 2 * 12, 2 * 5)
    for row in run.by_visit.itertuples():
        assert row.mean == pytest.approx(means.loc[(row.strategy, row.visit), row.measure])
    for row in run.style.itertuples():
        assert row.mean == pytest.approx(means.loc[row.strategy, row.measure].sum())


def test_estimate_of_a_mean_has_statsmodels_clustered_interval(run):
    for rows, metric in ((run.games, "points_hand"), (run.visits, "hand_size")):
        found = run.estimate(rows[metric], by="strategy")
        assert len(found) == 2
        for row in found.itertuples():
            own = rows[rows.strategy == row.strategy]
            expected = clustered(own[metric], own.deal)
            assert [row.estimate, row.low, row.high] == pytest.approx(expected)


def test_estimate_of_a_rate_over_some_rows(run):
    rows = run.games[run.games.start_white > 0]
    (found,) = run.estimate(rows.points_goods > 15).itertuples()
    assert_rate((found.estimate, found.low, found.high), rows.points_goods > 15, rows.deal)


def test_an_interval_is_cut_off_at_0_only_if_the_value_cannot_be_negative():
    fine = {"on": "game_ends", "do": "score -21"}
    luck = {"on": "game_ends", "when": "chance < 0.5", "do": "score 40"}
    edition = {"extends": "standard", "house_rules": [fine, luck]}
    covered = 0
    for seed in range(1, 41):
        scoring = tajsim.simulate("random", games=50, seed=seed, edition=edition, jobs=1).scoring
        is_signed = scoring["source"].isin(["start", "house"])
        assert (scoring["low"][~is_signed] >= 0).all()
        covered += (
            scoring["low"][is_signed].sum() <= -21 + 40 / 2 <= scoring["high"][is_signed].sum()
        )
    # At 95%, fewer than 34 of 40 has a chance of 0.3%.
    assert covered >= 34
