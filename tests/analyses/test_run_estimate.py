"""A run in a notebook, and the user's own metrics."""

import pandas as pd
import pytest
from scipy import stats

import tajsim


@pytest.fixture(scope="module")
def run(tmp_path_factory):
    folder = tmp_path_factory.mktemp("run")
    tajsim.simulate("greedy", "random", "random", games=300, seed=1, detail="visits", run=folder)
    return tajsim.load(folder)


def t_interval(by_deal):
    return stats.t.interval(0.95, len(by_deal) - 1, by_deal.mean(), stats.sem(by_deal))


def test_a_deal_is_one_observation(run):
    found = run.estimate("score", by="strategy").set_index("strategy").loc["random"]
    by_deal = run.games.query("strategy == 'random'").groupby("deal")["score"].mean()
    assert (found["rows"], found["observations"]) == (600, 100)
    assert (found["low"], found["high"]) == pytest.approx(t_interval(by_deal))


def test_a_metric_may_cover_some_rows_of_the_visits(run):
    early = run.visits.query("visit == 2 and game <= 9")
    (found,) = run.estimate(early["cards_played"]).itertuples()
    expected = t_interval(early.groupby("deal")["cards_played"].mean())
    assert (found.low, found.high) == pytest.approx(expected)


def test_a_rate_that_was_never_seen_still_has_width(run):
    (found,) = run.estimate(run.games.score > 1000).itertuples()
    assert found.estimate == found.low == 0
    assert 0.02 < found.high < 0.06  # about 3 in 100 deals


def test_a_column_of_the_deals_can_group_the_games_once_merged(run):
    neighbours = run.games.merge(run.deals, how="left")["neighbours"]
    found = run.estimate("score", by=neighbours)
    assert found["observations"].tolist() == run.deals.groupby("neighbours").size().tolist()


@pytest.mark.parametrize(
    ("metric", "cause"),
    [
        (lambda run: run.deals.neighbours > 3, "a value for each deal"),
        (lambda run: run.games.groupby("game").score.max(), "must keep the index"),
        (lambda run: "scor", "did you mean 'score'"),
        (lambda run: "strategy", "must be numbers"),
        (lambda run: [1, 2], "one value for each of the 900 rows"),
        (lambda run: run.games.score / 0, "no infinite one"),
    ],
)
def test_a_metric_that_does_not_fit_the_rows_is_refused(run, metric, cause):
    with pytest.raises(tajsim.InputError, match=cause):
        run.estimate(metric(run))


def test_pooled_runs_keep_their_deals_apart(run, tmp_path):
    tajsim.simulate("greedy", "random", "random", games=30, seed=2, run=tmp_path)
    both = tajsim.load(*run.folders, tmp_path)
    found = both.estimate("win", by="strategy")
    assert found["observations"].tolist() == [110, 110]
    pd.testing.assert_series_equal(found["low"], both.win_rates["low"])


def test_a_run_without_a_folder_says_how_to_keep_its_games():
    with pytest.raises(tajsim.InputError, match='pass run="FOLDER"'):
        _ = tajsim.simulate("random", games=1, seed=1).games
