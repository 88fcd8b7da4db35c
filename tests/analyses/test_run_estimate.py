"""A run in a notebook, and the user's own metrics."""

import pickle
from pathlib import Path

import pandas as pd
import pytest
from commands import KEPT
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
        (lambda run: run.games.groupby("seat").score.max(), "must keep the index"),
        (lambda run: run.games.query("seat == 3").merge(run.deals).win, "rows=TABLE"),
        (lambda run: run.games.query("seat == 3").merge(run.deals).players, "rows=TABLE"),
        (lambda run: run.games.query("seat == 3").reset_index().score[5:] > 9, "rows=TABLE"),
        (lambda run: run.games.sort_values("score").merge(run.deals).win, "rows=TABLE"),
        (lambda run: run.visits.merge(run.deals).cards_played, "rows=TABLE"),
        (lambda run: run.games.set_index("game").score, "at most one value for each game"),
        (lambda run: "scor", "did you mean 'score'"),
        (lambda run: "strategy", "must be numbers"),
        (lambda run: [1, 2], "one value for each of the 900 rows"),
        (lambda run: run.games.score / 0, "no infinite one"),
    ],
)
def test_a_metric_that_does_not_fit_the_rows_is_refused(run, metric, cause):
    with pytest.raises(tajsim.InputError, match=cause):
        run.estimate(metric(run))


def test_a_merged_table_is_named_with_its_columns(run):
    last = run.games.query("seat == 3").merge(run.deals)
    for metric in ("score", last.score):
        (found,) = run.estimate(metric, by="seat", rows=last).itertuples()
        assert (found.seat, found.rows) == (3, 300)
        expected = t_interval(last.groupby("deal")["score"].mean())
        assert (found.low, found.high) == pytest.approx(expected)
    with pytest.raises(tajsim.InputError, match="`by` must keep the index"):
        run.estimate("score", by=last.neighbours)


def test_rows_keep_their_labels_through_filtering_and_sorting(run):
    games, merged = run.games, run.games.merge(run.deals)
    expected = (games.score[games.seat == 3] > 20).mean()
    for rows in (games[games.seat == 3], games.sort_values("score").query("seat == 3")):
        found = run.estimate(rows.score > 20, by="seat")
        assert (found.seat.tolist(), found.estimate[0]) == ([3], pytest.approx(expected))
    assert run.estimate(merged.score[merged.seat == 3], by="seat").seat.tolist() == [3]
    assert run.estimate(games.head(30).score > 20).rows[0] == 30


def test_a_value_for_each_game_counts_once_in_its_deal(run):
    by_game = run.games.groupby("game")
    best = by_game.score.max()
    expected = t_interval(best.groupby(by_game.deal.first()).mean())
    for metric in (best, best.tolist(), run.games.groupby(["arm", "game"]).score.max()):
        (found,) = run.estimate(metric).itertuples()
        assert (found.rows, found.observations) == (300, 100)
        assert (found.low, found.high) == pytest.approx(expected)
    tied = by_game.win.max() < 1
    assert run.estimate(best, by=tied).estimate.tolist() == pytest.approx(
        best.groupby(tied).mean().tolist()
    )
    with pytest.raises(tajsim.InputError, match="each game, but seat has several"):
        run.estimate(best, by="seat")


def test_the_running_score_ends_at_the_final_one(run):
    visits = run.visits
    assert visits.query("visit == 12").score.tolist() == run.games.score.tolist()
    first = visits.query("visit == 1")
    assert first.score.tolist() == first.filter(like="points_").sum(axis=1).tolist()


def test_a_run_of_the_first_release_has_the_running_score_too():
    kept = tajsim.load(KEPT / "run")
    last = kept.visits.groupby(["game", "seat"]).score.last()
    assert last.tolist() == kept.games.score.tolist()


def test_a_run_finds_its_games_from_another_folder_and_after_pickling(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    run = tajsim.simulate("random", games=5, seed=1, run="r")
    assert run.folders == [Path("r")]
    pickled = pickle.dumps(run)
    monkeypatch.chdir(tmp_path / "r")
    for each in (run, pickle.loads(pickled)):
        assert len(each.games) == 20
        assert each.to_json() == run.to_json()
        assert tajsim.replay(each, 1)[0]["scores"] == each.games.score[:4].tolist()


def test_pooled_runs_keep_their_deals_apart(run, tmp_path):
    tajsim.simulate("greedy", "random", "random", games=30, seed=2, run=tmp_path)
    both = tajsim.load(*run.folders, tmp_path)
    found = both.estimate("win", by="strategy")
    assert found["observations"].tolist() == [110, 110]
    pd.testing.assert_series_equal(found["low"], both.win_rates["low"])
    assert both.estimate(both.games.groupby(["seed", "game"]).score.max()).rows[0] == 330
    with pytest.raises(tajsim.InputError, match="stands for several deals"):
        both.estimate(both.games.groupby("game").score.max())


def test_a_run_without_a_folder_says_how_to_keep_its_games():
    with pytest.raises(tajsim.InputError, match='pass run="FOLDER"'):
        _ = tajsim.simulate("random", games=1, seed=1).games


def test_points_that_happened_never_to_be_negative_are_not_taken_for_a_rate(run):
    points = (run.games.game == 1) * 1.0
    (found,) = run.estimate(points).itertuples()
    assert found.low == pytest.approx(t_interval(points.groupby(run.games.deal).mean())[0])
    assert found.low < 0
