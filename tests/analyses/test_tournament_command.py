from collections import Counter
from itertools import combinations_with_replacement, permutations
from types import SimpleNamespace

import numpy as np
import pytest
from running import assert_same_rows, chunks_of

import tajsim
from tajsim.analyses.tournament import Tournament
from tajsim.analyses.tournament.schedule import schedule
from tajsim.analyses.tournament.standings import field_sums
from tajsim.reports.views.tournament import crowding_sentence
from tajsim.simcore.edition import load_edition
from tajsim.simcore.engine.tally import SCORE, WIN
from tajsim.simcore.runs.games import Games
from tajsim.simcore.runs.sums import as_sums
from tajsim.simcore.runs.trial import Outcome, Outcomes
from tajsim.strategies.loading import resolve

pytestmark = pytest.mark.filterwarnings("error::RuntimeWarning")


def neighbours(tables, distance):
    return Counter((t[seat], t[seat - distance]) for t in tables for seat in range(len(t)))


@pytest.mark.parametrize("players", [3, 4, 5])
@pytest.mark.parametrize("size", [2, 3, 4, 5])
def test_a_small_fields_schedule_is_whole_and_favours_nobody(size, players):
    tables = schedule(size, players)
    mixed = {
        each for each in combinations_with_replacement(range(size), players) if len({*each}) > 1
    }
    assert {tuple(sorted(table)) for table in tables} == mixed
    for distance in range(1, players):
        met = neighbours(tables, distance)
        assert len({met[pair] for pair in permutations(range(size), 2)}) == 1


@pytest.mark.parametrize(("size", "players"), [(8, 5), (12, 4), (20, 3)])
def test_a_sampled_schedule_gives_equal_seats_and_nearly_equal_neighbours(size, players):
    tables = schedule(size, players)
    for length in (size, 7 * size, len(tables)):
        assert len(set(np.bincount(np.ravel(tables[:length])))) == 1
    for distance in range(1, players):
        met = neighbours(tables, distance)
        counts = [met[pair] for pair in permutations(range(size), 2)]
        assert max(counts) - min(counts) <= max(2, 0.05 * min(counts))
    assert {(a, *[b] * (players - 1)) for a, b in permutations(range(size), 2)} <= set(tables)


@pytest.mark.parametrize("size", [3, 60])
def test_with_two_players_each_meets_each_other_equally_often(size):
    assert sorted(schedule(size, 2)) == sorted(permutations(range(size), 2))


def planted(strength, size, players, games):
    """The findings from Plackett-Luce finishing orders, with log strengths `strength(seating)`."""
    (greedy,) = resolve(["greedy"])
    field = [greedy.model_copy(update={"name": f"s{n}"}) for n in range(size)]
    experiment = Tournament.of(field, edition=load_edition(None), players=players, games=games)
    trial = experiment.trial
    played = Games(experiment.arm, 0, trial.deals)
    luck = np.random.default_rng(1).gumbel(size=played.seating.shape)
    places = (strength(played.seating) + luck).argsort(axis=1).argsort(axis=1)
    played.tallies[..., SCORE], played.tallies[..., WIN] = places, 60 * (places == players - 1)
    outcome = Outcome(trial.arms, (1,), trial.deals, as_sums(field_sums([played])))
    found = experiment.findings(Outcomes({trial.label: outcome}))
    return found.facts, found.tables


def test_planted_strengths_give_their_ratings_matchups_and_crowding():
    weights = np.array([4.0, 2.0, 1.0])
    facts, tables = planted(lambda seating: np.log(weights)[seating], 3, 4, 150_000)
    assert tables["ratings"]["rating"].tolist() == pytest.approx(np.log([2, 1, 0.5]), abs=0.02)
    alone = [a / (a + 3 * b) for a, b in permutations(weights, 2)]
    assert tables["matchups"]["win_rate"].tolist() == pytest.approx(alone, abs=0.015)
    crowded = [np.mean([4 / (4 * n + b * (4 - n)) for b in (2, 1)]) for n in (1, 2, 3, 4)]
    first = tables["crowding"].query("strategy == 's0'")
    assert first["followers"].tolist() == [0, 1, 2, 3]
    assert first["win_rate"].tolist() == pytest.approx(crowded, abs=0.01)
    assert first["by_strength"].tolist() == pytest.approx(crowded, abs=0.01)
    assert tables["equilibrium"]["share"].tolist() == [1, 0, 0]
    assert (facts["equilibria"], facts["stability"]) == (1, 1)


def test_crowding_is_told_from_mere_strength():
    def sentence(strength):
        facts, tables = planted(strength, 3, 4, 30_000)
        return crowding_sentence(SimpleNamespace(**facts, **tables))

    assert sentence(lambda s: 1.0 * (s == 0)).startswith("No strategy clearly")
    # s0 is the strongest, but only s2 gets in its own way.
    company = sentence(lambda s: (s == 0) - 0.5 * (s == 2) * ((s == 2).sum(axis=1) - 2)[:, None])
    assert company.startswith("s2 gains from having its plan to itself")


def test_a_planted_cycle_gives_an_even_mix():
    cycle = np.array([[0, 1, -1], [-1, 0, 1], [1, -1, 0]]) / 2
    _, tables = planted(lambda s: cycle[s[:, :, None], s[:, None, :]].sum(axis=2), 3, 3, 60_000)
    assert tables["equilibrium"]["share"].tolist() == pytest.approx([1 / 3] * 3, abs=0.02)


def test_a_field_that_punishes_the_odd_one_out_has_several_equilibria():
    facts, tables = planted(lambda s: (s[:, :, None] == s[:, None, :]).sum(axis=2), 2, 3, 6000)
    assert facts["equilibria"] == 3
    assert set(tables["other_equilibria"]["equilibrium"]) == {2, 3}


def test_too_large_a_field_is_cut_to_its_contenders(monkeypatch):
    monkeypatch.setattr("tajsim.analyses.tournament.mix.MOST_CONTENDERS", 2)
    facts, tables = planted(lambda seating: np.array([0, 1, -1, 2])[seating], 4, 3, 6000)
    assert (facts["contenders"], facts["best_reply"]) == (2, "s3")
    assert tables["equilibrium"]["share"].tolist() == [0, 0, 0, 1]
    assert tables["equilibrium"]["high"].tolist() == [1, 0, 1, 1]


def test_the_tables_agree_with_the_stored_games_and_survive_damage(tmp_path, small_chunks):
    whole, broken = tmp_path / "whole", tmp_path / "broken"
    run = tajsim.tournament("greedy", "random", games=600, players=5, seed=1, run=whole)
    rows = run.games.astype({"strategy": str}).groupby("strategy")[["win", "score"]].mean()
    assert run.win_rates[["win_rate", "mean_score"]].to_numpy() == pytest.approx(rows.to_numpy())
    assert tajsim.analyse(whole).to_json() == run.to_json()

    tajsim.tournament("greedy", "random", games=300, players=5, seed=1, run=broken)
    chunks_of(broken)[1].unlink()
    assert 0 < tajsim.analyse(broken).facts["games"] < 300
    assert tajsim.resume(broken, games=600).to_json() == run.to_json()
    assert_same_rows(broken, whole)

    more = tajsim.tournament(["greedy", "random"], games=600, players=5, seed=2, run=tmp_path / "b")
    pooled = tajsim.analyse(whole, *more.folders).win_rates["win_rate"]
    assert list(pooled) == pytest.approx(
        list((run.win_rates.win_rate + more.win_rates.win_rate) / 2)
    )


def test_a_field_of_one_has_exactly_the_even_share(command):
    finished = command("tournament", "greedy", "greedy", "--games", 10, "--json")
    assert "named 2 times" in finished.err
    (row,) = finished.json["win_rates"]
    assert (row["win_rate"], row["low"], row["high"]) == (0.25, 0.25, 0.25)
    assert finished.json["matchups"] == []
    assert finished.json["equilibrium"][0]["share"] == 1


def test_one_game_gives_wide_intervals_even_to_those_who_never_played():
    _, tables = planted(np.zeros_like, 3, 4, 1)
    assert tables["win_rates"]["seats_taken"].tolist() == [4, 12, 0]
    for name in ("win_rates", "ratings", "matchups", "equilibrium"):
        assert (tables[name]["high"] - tables[name]["low"] > 0.5).all(), name
