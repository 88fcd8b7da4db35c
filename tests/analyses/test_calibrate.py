"""`calibrate` finds the players who made a sheet, and says when it cannot."""

import re
from functools import cache
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from pypdf import PdfReader

import tajsim
from tajsim.analyses.playtests.fit import differences
from tajsim.analyses.playtests.games import RealGame
from tajsim.analyses.playtests.measures import MEASURES, Simulated, measure_sums, real_measures
from tajsim.analyses.playtests.people import people_table
from tajsim.analyses.playtests.verdict import judge
from tajsim.simcore.edition import load_edition
from tajsim.simcore.runs.arm import Arm
from tajsim.simcore.runs.games import Games, play_games
from tajsim.strategies.loading import load, resolve

PUBLISHED = Path(__file__).parents[2] / "examples/playtests/published.csv"
CHEAP = ("random", "greedy", "expert")


@cache
def played(name, players=4, games=1000):
    arm = Arm.seated(resolve([name]) * players, name=name, edition=load_edition())
    return play_games(Games(arm, 0, games), 99, load)


def sheet_of(name, games):
    tables = [pd.DataFrame(played(name, players, games // 2)["score"]) for players in (3, 5)]
    return pd.concat(tables).rename(columns=lambda seat: f"seat {seat + 1}")


def calibrate(sheet, *strategies, **options):
    return tajsim.calibrate(sheet, *strategies or CHEAP, games=400, seed=1, jobs=1, **options)


def test_the_measures_of_one_game():
    game = RealGame(row=1, scores=(40, 52, 43), seated=True, sources={"goods": 60})
    found = pd.Series(real_measures([game])[0], MEASURES).dropna().to_dict()
    assert found == {
        **{"mean_score": 45, "spread": 12, "winning_margin": 9},
        **{"seat_1": -5, "seat_2": 7, "seat_3": -2, "points_goods": 20},
    }


def test_who_started_gives_the_first_seat_alone():
    game = RealGame(row=1, scores=(40, 52, 43), seated=False, starter=1)
    found = pd.Series(real_measures([game])[0], MEASURES).dropna().to_dict()
    assert found == {"mean_score": 45, "spread": 12, "winning_margin": 9, "seat_1": 7}


def test_each_persons_games_wins_and_lead():
    games = [
        RealGame(row=1, scores=(51, 44, 47), seated=False, people=("Ann", "Bob", "Cy")),
        RealGame(row=2, scores=(61, 61, 49, 30), seated=False, people=("ann", "Bob", "", "Di")),
    ]
    table = people_table(games, least_deviation=1).set_index("person")
    assert table[["games", "wins", "lead"]].T.to_dict("list") == {
        **{"Ann": [2, 1.5, 2], "Bob": [2, 0.5, -3.5]},
        **{"Cy": [1, 0, -4], "Di": [1, 0, -31]},
    }
    # Leads of 4 and 0 have a standard error of 2, and Student's t with 1 degree is tan(0.475π).
    assert table.loc["Ann", "lead_high"] == pytest.approx(2 + 2 * np.tan(0.475 * np.pi))
    assert table.loc["Ann", "even_share"] == pytest.approx(7 / 24)
    assert table.loc["Cy", "high"] > 0.75


def test_peoples_intervals_cover_the_truth():
    scores, chance = played("greedy")["score"], np.random.default_rng(1)
    ranked = np.sort(scores)
    # Seats are shuffled, so each person's truth is the mean over all seats.
    truth = (scores.mean() - ranked[:, -1].mean()) + (ranked[:, -1] - ranked[:, -2]).mean() / 4
    tables = []
    for _ in range(200):
        rows = chance.permuted(scores[chance.integers(1000, size=8)], axis=1).tolist()
        games = [RealGame(row=1, scores=row, seated=False, people=tuple("ABCD")) for row in rows]
        tables.append(people_table(games, least_deviation=np.ptp(scores, axis=1).mean() / 2))
    found = pd.concat(tables)
    assert ((found["lead_low"] < truth) & (truth < found["lead_high"])).mean() > 0.93
    assert ((found["low"] < 1 / 4) & (found["high"] > 1 / 4)).mean() > 0.93


def test_what_is_left_out_is_told_and_put_back(command):
    Path("s.csv").write_text("Date,Ann,Bob,Cy\n5 Jan,51,44,47\n12 Jan,58,61,49\n6 Feb,10,8,6")
    playing = ("calibrate", "s.csv", "greedy", "--games", 30)
    assert re.search(r"row 4 +6 Feb +its mean is 8", command(*playing).out)
    found = command(*playing, "--json").json
    assert [list(each.values())[:2] for each in found["left_out"]] == [["row 4", "6 Feb"]]
    assert found["measures"][0]["real"] == pytest.approx(310 / 6)
    found = command(*playing, "--keep", "row 4", "--json").json
    assert (found["left_out"], found["real_games"], found["people"][0]["wins"]) == ([], 3, 2)


@pytest.mark.parametrize("name", CHEAP)
def test_it_finds_who_made_the_sheets(name):
    run = calibrate(sheet_of(name, 60))
    assert (run.closest, run.verdict, run.possible, run.more_games) == (name, "fits", [name], 0)
    seats = run.measures.drop_duplicates("measure").set_index("measure")["real_games"]
    assert (seats["seat_3"], seats["seat_4"]) == (60, 30)


def test_the_stored_games_of_a_run_are_a_sheet_of_the_same_means(tmp_path):
    own = tajsim.simulate("greedy", games=400, seed=1, jobs=1, run=tmp_path / "r").games
    run = calibrate(own, "greedy")
    assert set(run.measures["measure"]) == set(MEASURES) - {"seat_5"}
    assert run.measures["estimate"].abs().max() < 1e-9
    assert run.measures["real"][0] == pytest.approx(own["score"].mean())


def test_none_fits_until_the_edition_is_the_one_that_was_played(command):
    (sheet_of("greedy", 60) + 30).to_csv("s.csv", index=False)
    told = command("calibrate", "s.csv", *CHEAP, "--games", 400, "--seed", 1).out
    assert told.startswith("None fits")
    assert "The closest is greedy" in told
    gift = {"rules.starting_points": [30] * 5}
    assert calibrate("s.csv", set=gift).possible == ["greedy"]


def test_one_game_settles_nothing_and_a_twin_never_can():
    run = calibrate(sheet_of("expert", 2).head(1))
    assert (run.verdict, len(run.possible)) == ("too few to tell", 3)
    assert (run.measures["high"] - run.measures["low"] > 20).all()
    twin = resolve(["expert"])[0].model_copy(update={"name": "twin"})
    run = calibrate(sheet_of("expert", 8), "expert", twin)
    assert (run.verdict, run.more_games) == ("too few to tell", None)


def drawn(name, games, chance):
    scores = played(name)["score"][chance.integers(1000, size=games)].tolist()
    return real_measures([RealGame(row=1, scores=each, seated=False) for each in scores])


def simulated(name):
    return {4: Simulated.of(measure_sums([played(name)]), 4)}


def test_intervals_from_eight_games_cover_even_against_a_steadier_player():
    chance, expert = np.random.default_rng(1), simulated("expert")
    truth = simulated("random")[4].mean - expert[4].mean
    found = [differences({4: drawn("random", 8, chance)}, expert) for _ in range(600)]
    for measure, true in zip(MEASURES[:3], truth, strict=False):
        low, high = np.array([each[measure].bounds() for each in found]).T
        assert np.mean((low <= true) & (true <= high)) > 0.93


def test_the_games_that_it_asks_for_usually_settle_it():
    chance, players = np.random.default_rng(1), {name: simulated(name) for name in CHEAP}
    verdicts = []
    for _ in range(60):
        first = drawn("expert", 4, chance)
        facts = judge({4: first}, players).facts
        if facts["more_games"] and facts["possible"][0] == "expert":
            both = np.concatenate([first, drawn("expert", facts["more_games"], chance)])
            verdicts.append(judge({4: both}, players).facts["verdict"])
    assert len(verdicts) > 30
    assert verdicts.count("fits") > 0.7 * len(verdicts)


def test_the_published_games_from_a_stored_run_without_their_file(command):
    Path("s.csv").write_bytes(PUBLISHED.read_bytes())
    playing = ("calibrate", "s.csv", "greedy", "expert", "--games", 200)
    first = command(*playing, "--seed", 1, "--run", "a", "--json").json
    # The tables' means are 172/3, 148/3, 165/3, 163/3, 215/4, 173/4, 150/4 and 163/5.
    assert first["measures"][0]["real"] == pytest.approx((216 + 134.5 + 32.6) / 8)
    assert (first["closest"], first["real_games"]) == ("expert", 8)
    Path("s.csv").write_text(PUBLISHED.read_text().replace("68", "69"))
    command(*playing, "--seed", 2, "--run", "b")
    Path("s.csv").unlink()
    assert command("analyse", "a", "--json").json == first
    assert "score sheets differ" in command("analyse", "a", "b").refusal()


def test_its_tables_never_replace_the_sheet(command):
    Path("measures.csv").write_bytes(PUBLISHED.read_bytes())
    command("calibrate", "measures.csv", "greedy", "--games", 30, "--out", ".")
    assert Path("measures.csv").read_bytes() == PUBLISHED.read_bytes()
    assert Path("playtests-scores.png").exists()


def test_a_report_of_a_run_gains_the_playtests_under_its_edition(command, monkeypatch):
    monkeypatch.setattr("tajsim.analyses.playtests.calibration.LADDER", ("random", "greedy"))
    (sheet_of("greedy", 60) + 30).assign(Pizzas=3).to_csv("s.csv", index=False)
    gift = ("--set", "rules.starting_points=[30,30,30,30,30]")
    command("calibrate", PUBLISHED, "random", "--games", 30, *gift, "--run", "r")
    assert "--playtests FILE" in command("report", "r", "--ignore", "row 2").refusal()
    reporting = ("report", "r", "--playtests", "s.csv", "--ignore", "row 2", "--json")
    found = command(*reporting).json["playtests"]
    assert (found["closest"], found["verdict"], found["real_games"]) == ("greedy", "fits", 59)
    assert [each["where"] for each in found["left_out"]] == ["column F", "row 2"]
    text = " ".join(" ".join(page.extract_text() for page in PdfReader("report.pdf").pages).split())
    assert "the group plays most like greedy" in text
    assert "column F Pizzas" in text
