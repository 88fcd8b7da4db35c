"""`whatif`: planted effects, and each metric worked out again from the stored games."""

from itertools import pairwise

import pandas as pd
import pytest
from scipy import stats

import tajsim
from tajsim.reports.blocks import Grid
from tajsim.reports.views.effects import label
from tajsim.reports.views.whatif import in_brief
from tajsim.strategies.definition import Definition
from tajsim.strategies.loading import with_values

GAMES = 600


def effects_of(run, variant=None):
    rows = run.effects if variant is None else run.effects[run.effects["variant"] == variant]
    return rows.set_index("metric")


@pytest.fixture(scope="module")
def stored(tmp_path_factory):
    folder = tmp_path_factory.mktemp("whatif") / "run"
    vary = "rules.connection_points=1,3"
    return tajsim.whatif("greedy", vary=vary, games=GAMES, seed=1, jobs=1, run=folder)


def games_of(run, name):
    (number,) = (n for n, arm in enumerate(run.arms, 1) if arm.name == name)
    return run.games[run.games["arm"] == number]


@pytest.mark.parametrize("lineup", [["greedy"], ["expert"], ["greedy", "random", "expert"]])
def test_a_point_for_every_seat_moves_scores_by_exactly_1_and_nothing_else(lineup):
    vary = "rules.starting_points=[1,1,1,1,1]"
    effects = effects_of(tajsim.whatif(*lineup, vary=vary, games=120, seed=2, jobs=1))
    moved = ["mean_score", "points_start"]
    assert list(effects.loc[moved, "estimate"]) == [1, 1]
    assert (effects["value"] - effects["baseline"] == effects["estimate"]).all()
    assert (effects.drop(moved)["estimate"] == 0).all()
    assert set(effects.index[effects["clear"]]) == set(moved)
    assert (effects["low"] == effects["high"]).all()


def test_a_change_that_happens_to_show_nothing_keeps_its_interval():
    run = tajsim.whatif("greedy", vary="rules.palace_limit=40", games=40, seed=1, jobs=1)
    row = effects_of(run).loc["seat_1_win_rate"]
    assert row["low"] < row["estimate"] == 0 < row["high"]


@pytest.mark.parametrize("players", [3, 4])
def test_a_key_that_is_overridden_for_this_many_players_is_pointed_out(command, players):
    options = ("--set", "players.4.rules.pass_cards=2", "--vary", "rules.pass_cards=0")
    done = command("whatif", "greedy", "--games", 10, "--players", players, *options)
    assert done.status == 0
    assert ("players.4.rules.pass_cards overrides" in " ".join(done.err.split())) == (players == 4)
    assert not any(line.endswith(" ") for line in done.out.splitlines())


def test_a_variant_equal_to_the_baseline_shows_nothing(stored):
    same = effects_of(stored, "rules.connection_points=1")
    assert (same[["estimate", "low", "high"]] == 0).all(axis=None)
    assert not same["clear"].any()


def test_a_planted_head_start_is_found():
    vary = "rules.starting_points=[0,1000,0,0]"
    effects = effects_of(tajsim.whatif("greedy", vary=vary, games=200, seed=1, jobs=1))
    assert effects.loc["mean_score", "estimate"] == 250
    certain = ["seat_2_win_rate", "seat_spread", "leader_after_4_wins", "leader_after_8_wins"]
    assert (effects.loc[certain, "value"] == 1).all()
    assert effects.loc[certain, "clear"].all()
    assert list(effects.loc[["lead_changes", "ties"], "value"]) == [0, 0]
    # Each plan, and the expert, sits in seat 2 as often as in any other.
    assert effects.loc[["skill", "plan_merchant_win_rate"], "value"].tolist() == [0.25, 0.25]


def test_every_arm_plays_the_games_asked_for_on_common_deals(stored):
    seats = stored.games.groupby(["variant", "table"]).size()
    assert (len(seats), set(seats)) == (3 * 5, {4 * GAMES})
    before, after = (games_of(stored, name) for name in ("baseline", "rules.connection_points=3"))
    for column in ("deal", "start_white", "start_elephants"):
        assert list(before[column]) == list(after[column])


def by_game(rows):
    scores = rows.pivot(index="game", columns="seat", values="score")
    top_two = scores.apply(lambda row: row.nlargest(2).tolist(), axis=1, result_type="expand")
    return pd.DataFrame(
        {
            "seat_1_win_rate": rows[rows["seat"] == 1].set_index("game")["win"],
            "mean_score": scores.mean(axis=1),
            "points_goods": rows.groupby("game")["points_goods"].mean(),
            "winning_margin": top_two[0] - top_two[1],
            "ties": top_two[0] == top_two[1],
        }
    ).astype(float)


def test_changes_and_their_intervals_are_those_of_a_paired_t_test(stored):
    name = "rules.connection_points=3"
    before, after = (by_game(games_of(stored, arm)) for arm in ("baseline", name))
    effects = effects_of(stored, name)
    for metric in before:
        row, test = effects.loc[metric], stats.ttest_rel(after[metric], before[metric])
        assert (row.baseline, row.value) == pytest.approx(
            (before[metric].mean(), after[metric].mean())
        )
        assert (row.low, row.high) == pytest.approx(test.confidence_interval(), abs=1e-6)
        bonferroni = test.confidence_interval(1 - 0.05 / len(stored.effects))
        assert (row.adjusted_low, row.adjusted_high) == pytest.approx(bonferroni, abs=1e-6)


def test_plans_and_skill_are_win_rates_for_each_seat_taken(stored):
    effects = effects_of(stored, "rules.connection_points=3")["baseline"]
    plans = games_of(stored, "baseline / plans").groupby("strategy", observed=True)["win"].mean()
    assert len(plans) == 5
    for plan, rate in plans.items():
        assert effects[f"plan_{plan}_win_rate"] == pytest.approx(rate)
    assert effects["plan_spread"] == pytest.approx(plans.max() - plans.min())
    skill = games_of(stored, "baseline / skill")
    assert skill["strategy"].value_counts().to_dict() == {"greedy": 3 * GAMES, "expert": GAMES}
    assert effects["skill"] == pytest.approx(skill.loc[skill["strategy"] == "expert", "win"].mean())


def test_the_course_of_a_game_agrees_with_its_visits(stored, tmp_path):
    same = tajsim.simulate("greedy", games=GAMES, seed=1, detail="visits", run=tmp_path / "run")
    visits, games = same.visits, same.games.set_index(["game", "seat"])
    gained = visits.set_index(["game", "seat", "visit"]).filter(like="points_").sum(axis=1)
    scores = gained.unstack().cumsum(axis=1)
    scores[12] = games["score"]
    ahead = scores == scores.groupby("game").transform("max")
    effects = effects_of(stored, "rules.connection_points=3")["baseline"]
    for visit in (4, 8):
        wins = games["win"][ahead[visit]].groupby("game").mean()
        assert effects[f"leader_after_{visit}_wins"] == pytest.approx(wins.mean())
    changes = 0
    for game in ahead.to_numpy().reshape(GAMES, 4, 12):
        sole_leaders = [seats.argmax() for seats in game.T if seats.sum() == 1]
        changes += sum(first != second for first, second in pairwise(sole_leaders))
    assert effects["lead_changes"] == pytest.approx(changes / GAMES)
    longest = visits.groupby(["game", "visit"])["cards_played"].max()
    assert effects["fight_length"] == pytest.approx(longest.mean())


def test_a_grid_and_a_file_are_each_tried_on_top_of_the_edition_in_force(command, tmp_path):
    (tmp_path / "mine.toml").write_text('extends = "standard"\nrules.starting_hand = 7\n')
    grid = ["--vary", "rules.pass_cards=0,2", "--vary", "rules.start_player=trailing,leading"]
    options = ["--set", "rules.starting_points=[4]", "--games", 4, "--jobs", 1, "--json"]
    found = command("whatif", "greedy", *grid, "--variant", "mine.toml", *options).json
    assert [row["changes"] for row in found["variants"]] == [
        *(
            f"rules.pass_cards={cards}; rules.start_player={rule}"
            for cards in (0, 2)
            for rule in ("trailing", "leading")
        ),
        "rules.starting_hand=7",
    ]


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ([], "--vary KEY=V1,V2 or --variant FILE"),
        (["--vary", "rules.pass_cards"], "KEY=V1,V2"),
        (["--vary", "rules.pas_cards=2"], "pass_cards"),
        (["--vary", "rules.pass_cards=2,-1"], "variant rules.pass_cards=-1"),
        (["--vary", "rules.starting_hand=7,30"], "the deck has 96"),
        (["--vary", "tiles.bonus.tea=3,4"], "16 bonus tiles for 15 fortresses"),
        (["--vary", "rules.pass_cards=1", "--vary", "rules.pass_cards=2"], "twice"),
        (["--vary", "rules.pass_cards=2", "--variant", "absent.toml"], "absent.toml"),
    ],
)
def test_an_invalid_variant_is_refused_before_any_game(command, tmp_path, arguments, cause):
    assert cause in command("whatif", *arguments, "--games", "1e9", "--run", "run").refusal()
    assert not (tmp_path / "run").exists()


def test_without_retuning_every_effect_is_labelled_unadapted(stored):
    assert set(stored.effects["adaptation"]) == {"unadapted"}
    assert not stored.adapted


@pytest.fixture(scope="module")
def retuned(tmp_path_factory):
    """A player who passes for most of the game, which a little tuning cures."""
    folder = tmp_path_factory.mktemp("retuned")
    (folder / "idle.toml").write_text(
        'format = 1\nextends = "greedy"\n'
        "parameters.start = { value = 10, least = 1, most = 13, step = 4 }\n"
        'rules = [{ when = "visit < start", do = "pass" }]\n'
    )
    lineup = [folder / "idle.toml", "greedy", "greedy"]
    options = {"games": 30, "retune_games": 3000, "seed": 1, "jobs": 1, "run": folder / "run"}
    return tajsim.whatif(*lineup, vary="rules.pass_cards=1,0", **options)


def test_retuning_tunes_the_baseline_and_each_variant_alike(retuned):
    assert (retuned.retuned, retuned.nothing_to_tune) == (["idle"], ["greedy"])
    final = {arm.name: arm for arm in retuned.arms if arm.first_deal == 1}
    starts = {
        name: Definition.of(final[name].lineup[0]).values(3)["start"]
        for name in ("baseline", "rules.pass_cards=1", "rules.pass_cards=0")
    }
    assert max(starts.values()) < 10
    assert starts["baseline"] == starts["rules.pass_cards=1"]
    assert (effects_of(retuned, "rules.pass_cards=1")["estimate"] == 0).all()
    labels = retuned.effects.groupby("table")["adaptation"].agg(set).to_dict()
    assert labels == {"lineup": {"retuned"}, "plans": {"unadapted"}, "skill": {"unadapted"}} | {
        table: {"retuned"} for table in ("cards", "careless")
    }
    careless, careful = final["rules.pass_cards=0 / careless"].lineup
    assert Definition.of(careless).values(3) == Definition.of(careful).values(3)
    assert Definition.of(careful).values(3)["start"] == starts["rules.pass_cards=0"]


def test_a_plan_takes_the_retuned_experts_weights_but_keeps_its_tastes(monkeypatch):
    def tuned(runner, strategy, *, edition, players, **rest):
        values = {"goods_taste": 0.25, "palace": edition.rules.pass_cards}
        return with_values(strategy, values, players)

    monkeypatch.setattr("tajsim.analyses.lab.retuning.tune_strategy", tuned)
    run = tajsim.whatif("expert", vary="rules.pass_cards=2", retune=True, games=4, seed=1, jobs=1)
    for arm in run.arms:
        player = Definition.of(arm.lineup[0]).values(4)
        assert player["palace"] == arm.edition.rules.pass_cards
        assert (player["goods_taste"] > 1) == (arm.lineup[0].name == "merchant")
    assert set(run.effects["adaptation"]) == {"retuned"}


def test_effects_have_each_varied_key_as_a_column_and_rows_name_their_variant(tmp_path):
    vary = {"rules.pass_cards": [0, 2], "rules.start_player": ["trailing"]}
    options = {"games": 8, "seed": 1, "jobs": 1, "run": tmp_path / "run", "detail": "visits"}
    tajsim.whatif("greedy", vary=vary, variant={"name": "mine", "rules": {"visits": 3}}, **options)
    run = tajsim.analyse(tmp_path / "run")
    keys = run.effects.drop_duplicates("variant")[list(vary)]
    assert keys.iloc[:2].to_numpy().tolist() == [[0, "trailing"], [2, "trailing"]]
    assert keys.iloc[2].isna().all()
    own = run.games.query("table == 'lineup'").groupby("variant")["score"].mean()
    scores = run.effects.query("metric == 'mean_score'").set_index("variant")["value"]
    assert own[scores.index].tolist() == pytest.approx(scores.tolist())
    last = run.visits.groupby("variant")["visit"].max()
    assert (last["baseline"], last["mine"]) == (12, 3)


def test_the_terminal_leads_with_side_effects_and_has_the_rest_on_request(command, stored):
    """Connections worth 3 plainly raise the points for them. They also spread the scores."""
    brief, full = (command("analyse", stored.folders[0], *flag).out for flag in ([], ["--all"]))
    sentence = " ".join(brief.split("\n\n")[1].split())
    unguessed, plain = sentence.split("As one would expect")
    assert "points for connections" in plain
    assert "points for connections" not in unguessed
    assert "mean score" not in unguessed
    assert "raises" in unguessed or "lowers" in unguessed
    assert "seat 2's win rate" not in brief
    assert all(label(metric, stored.skill) in full for metric in ("seat_2_win_rate", "drama"))
    assert len(brief) < len(full) * 0.6


def test_changes_that_were_picked_for_their_size_get_the_intervals_that_allow_for_it(stored):
    (grid,) = (block for block in in_brief(stored) if isinstance(block, Grid))
    (shown,) = (row[-1] for row in grid.rows if row[0].startswith("points for connections"))
    row = effects_of(stored, "rules.connection_points=3").loc["points_connections"]
    low, high = map(float, shown.rstrip(")").split("(")[1].split(" to "))
    assert low < row.low < row.high < high
    assert (low, high) == pytest.approx((row.adjusted_low, row.adjusted_high), abs=0.05)


def test_a_varied_card_is_rated_even_if_nothing_clearly_changed():
    run = tajsim.whatif("greedy", vary="specials.points.points=3", games=8, seed=1, jobs=1)
    assert not run.effects.query("table == 'cards'")["clear"].any()
    *_, cards, last = in_brief(run)
    assert "points" in cards.headers
    assert [row[0] for row in cards.rows] == ["baseline", "specials.points.points=3"]
    assert "and not show" in last.text


def test_it_says_where_retuning_left_the_players_as_they_were(monkeypatch):
    def tuned(runner, strategy, *, edition, players, **rest):
        gains = edition.rules.pass_cards == 2
        return with_values(strategy, {"palace": 2}, players) if gains else strategy

    monkeypatch.setattr("tajsim.analyses.lab.retuning.tune_strategy", tuned)
    run = tajsim.whatif("expert", vary="rules.pass_cards=0,2", retune=True, games=1, seed=1, jobs=1)
    assert run.gained_nothing == ["baseline", "rules.pass_cards=0"]
    assert "gained nothing under baseline and rules.pass_cards=0," in str(in_brief(run))


def test_a_house_rules_points_are_measured_under_their_own_source():
    variant = {"house_rules": [{"on": "game_ends", "do": "score 2"}]}
    effects = effects_of(tajsim.whatif("greedy", variant=[variant], games=40, seed=1, jobs=1))
    assert list(effects.loc[["points_house", "points_start"], "estimate"]) == [2, 0]


def test_a_change_in_length_is_shown_however_many_others_are_larger(command):
    """One visit fewer is a twelfth off the length, but these sources of points grow ninefold."""
    vary = ("--vary", "rules.visits=11", "--vary", "rules.palace_points=9")
    vary += ("--vary", "rules.connection_points=9", "--vary", "rules.end_white_points=9")
    done = command("whatif", "greedy", *vary, "--games", 300, "--seed", 1, "--jobs", 1)
    assert "decisions a game" in done.out
