"""Whole studies. Four `random` win .248 to .252 each, so theirs is a fair game."""

import re
from itertools import combinations

import pytest
from studies import answer, headline, played

import tajsim
from tajsim.analyses.run import parts_of
from tajsim.reports.page_one import editions
from tajsim.reports.page_one.answers import answers
from tajsim.reports.page_one.remedies import recommended, tried
from tajsim.reports.pdf.study import study_document
from tajsim.reports.pdf.typeset import typeset

HEAD_START = ["rules.starting_points=[0,12,0,0,0]"]
SNOWBALL = '{on=visit_ends,when="rank = 1",do="score 20"}'
# Without playouts, so that they are quick. The deeper master and the twin are as they ship.
MASTERS = {"player": "master:effort=0", "checker": None, "budget": 50_000}
VARIANTS = {
    "a.toml": 'name = "gift"\n[rules]\nstarting_points = [0, 0, 8, 0, 0]\n',
    "b.toml": 'name = "brief"\n[rules]\nvisits = 9\n',
    "idle.toml": "[players.3.rules]\npass_cards = 2\n",
}


@pytest.fixture(scope="module")
def compared(tmp_path_factory):
    folder = tmp_path_factory.mktemp("compared")
    for name, text in VARIANTS.items():
        (folder / name).write_text(text)
    return played(folder, {"budget": 300_000}, variant=[folder / name for name in VARIANTS])


@pytest.fixture(scope="module")
def planted(tmp_path_factory):
    folder = tmp_path_factory.mktemp("planted")
    return played(folder, MASTERS, set=HEAD_START, run=folder / "run")


@pytest.fixture(scope="module")
def unchecked(tmp_path_factory):
    return played(tmp_path_factory.mktemp("unchecked"), {"budget": 30_000}, set=HEAD_START)


@pytest.mark.slow
def test_a_fair_game_is_called_fair_and_gets_no_fix(compared):
    assert answer(compared, "seats").verdict == "The seats are fair"
    assert "fix" not in compared.subjects


@pytest.mark.slow
def test_a_planted_head_start_is_found_firm_and_undone(planted):
    seats, (fix, *_) = answer(planted, "seats"), recommended(planted)
    assert (seats.verdict, seats.standing) == ("The seats are not fair", "Firm.")
    assert seats.evidence.startswith("Seat 2 leads")
    assert re.match("Give|Start", fix.verdict)
    gaps = planted.headline_values.query("topic == 'fix'").set_index("name")["estimate"]
    assert gaps["before"] == pytest.approx(headline(planted, "seats")["estimate"], abs=0.05)
    ends = planted.headline_values.query("topic == 'fix'").set_index("name")
    assert ends.loc["after", "high"] < ends.loc["before", "low"]
    assert "players.4" in planted.files["seat-fix.toml"]


@pytest.mark.slow
def test_unfair_seats_with_another_number_of_players_are_checked_and_mended(tmp_path):
    keys = MASTERS | {"budget": 30_000, "players": [4, 3]}
    run = played(tmp_path, keys, set=["players.3.rules.starting_points=[0,15,0]"])
    assert headline(run, "seats_3")["firm"]
    fix = next(each for each in recommended(run) if each.topic == "fix_3")
    assert fix.verdict.startswith("With three players, ")
    assert "3 players" in "".join(answer(run, "seats")[1:3])
    saved = run.files["seat-fix.toml"]
    assert ("players.3" in saved, "players.4" in saved) == (True, False)
    assert study_document(run).sections


@pytest.mark.slow
def test_a_fault_of_the_player_and_not_of_the_game_is_contradicted_by_the_twin(tmp_path):
    script = 'format = 1\nextends = "master:effort=0"\n[[rules]]\nwhen = "seat = 1"\ndo = "pass"\n'
    (tmp_path / "sulky.toml").write_text(script)
    run = played(tmp_path, MASTERS | {"player": "sulky.toml", "budget": 60_000})
    said = run.checks.query("topic == 'seats'").set_index("role")["result"]
    assert (headline(run, "seats")["verdict"], said["twin"]) == ("present", "contradicts")
    assert not headline(run, "seats")["firm"]
    assert "fix" not in run.subjects


@pytest.mark.slow
def test_nothing_is_firm_or_recommended_if_the_player_is_unfit(tmp_path, monkeypatch):
    monkeypatch.setattr("tajsim.analyses.adapting.courses.cache_root", lambda: tmp_path)
    monkeypatch.setattr("tajsim.analyses.adapting.exams._FIT_MARGIN", -1)
    keys = MASTERS | {"player": "master:effort=0,adapt=0.01"}
    run = played(tmp_path, keys, set=[*HEAD_START, "rules.visits=6"])
    seats = headline(run, "seats")
    assert (seats["search"], seats["robustness"], seats["firm"]) == ("confirms", "confirms", False)
    assert "is not fit for rules.visits=6" in study_document(run).front[0].text
    assert "fix" not in [each.topic for each in recommended(run)]


@pytest.mark.slow
def test_a_verdict_that_a_check_contradicts_is_not_told_as_a_fact(planted, monkeypatch):
    checks = planted.checks.copy()
    checks.loc[(checks["topic"] == "seats") & (checks["role"] == "twin"), "result"] = "contradicts"
    monkeypatch.setitem(planted.tables, "checks", checks)
    monkeypatch.setitem(planted.tables, "headlines", planted.headlines.assign(firm=False))
    seats = answer(planted, "seats")
    assert (seats.verdict, seats.is_fault) == ("The seats may be unfair", False)
    assert seats.standing.startswith("Not firm: the twin finds ")


@pytest.mark.slow
def test_a_studys_own_checker_earns_no_firm_and_no_recommendation(unchecked):
    seats = headline(unchecked, "seats")
    assert (seats["verdict"], seats["search"]) == ("present", "confirms")
    assert not unchecked.headlines["firm"].any()
    assert answer(unchecked, "seats").standing.startswith("Not firm: no master checked it")
    assert headline(unchecked, "fix")["verdict"] == "present"
    # `random` ignores the scores, so their means give the whole head start away.
    gaps = unchecked.headline_values.query("topic == 'fix'").set_index("name")["estimate"]
    assert gaps["after"] < gaps["before"] / 3
    assert recommended(unchecked)[0].verdict.startswith("Look first at the seats")


@pytest.mark.slow
def test_another_player_can_contradict_a_finding(unchecked):
    # `expert` beats `greedy`, and `random` in its place loses to it.
    skill = headline(unchecked, "skill")
    assert (skill["player"], skill["verdict"]) == ("expert", "present")
    assert answer(unchecked, "skill").standing == "Not firm: “random” disagrees."


@pytest.mark.parametrize(
    ("topic", "changed"),
    [
        ("seats", {"search": "contradicts"}),
        ("fix", {"verdict": "undecided", "estimate": -0.01, "low": -0.03, "high": 0.01}),
        ("fix", {"robustness": "contradicts"}),
    ],
)
@pytest.mark.slow
def test_only_a_change_that_helped_and_is_needed_is_recommended(
    planted, monkeypatch, topic, changed
):
    table = planted.headlines.copy()
    table.loc[table["topic"] == topic, list(changed)] = list(changed.values())
    monkeypatch.setitem(planted.tables, "headlines", table)
    assert "fix" not in [each.topic for each in recommended(planted)]
    assert tried(planted)[0].verdict.startswith("Not recommended")
    assert ("widens" in tried(planted)[0].evidence) == ("estimate" in changed)


@pytest.mark.slow
@pytest.mark.parametrize(
    ("planted", "fault", "remedy", "file", "words"),
    [
        ("specials.points.points=30", "cards", "trim", "card-fix.toml", "points card"),
        (f"house_rules=[{SNOWBALL}]", "leader", "brake", "leader-fix.toml", "drop this rule"),
    ],
)
def test_a_fault_of_the_rules_gets_the_remedy_that_rebalance_finds(
    tmp_path, planted, fault, remedy, file, words
):
    keys = {"player": "greedy", "checker": "greedy", "strategies": ["greedy"], "budget": 25_000}
    run = played(tmp_path, keys, set=[planted])
    assert headline(run, fault)["verdict"] == headline(run, remedy)["verdict"] == "present"
    assert words in next(each for each in tried(run) if each.topic == remedy).verdict
    assert "gifts" not in run.files[file]
    assert study_document(run).sections


@pytest.mark.slow
def test_each_answer_has_a_short_verdict_a_picture_and_an_interval(compared, planted):
    figures = r"([\d.]+)(?:%| percentage points?) \((−?[\d.]+) to ([\d.]+)\)"
    for each in (*answers(compared), *answers(planted)):
        assert len(each.verdict.split()) <= 8
        assert all(
            each.picture.least <= mark.low <= each.picture.most for mark in each.picture.marks
        )
        ((value, low, high),) = re.findall(figures, each.evidence)
        assert float(low.replace("−", "-")) <= float(value) <= float(high)


@pytest.mark.slow
def test_a_far_better_strategy_dominates(planted):
    plans = answer(planted, "plans")
    assert (plans.verdict, "greedy" in plans.evidence) == ("One plan dominates", True)
    assert not plans.firm


@pytest.mark.slow
def test_a_planted_dominant_plan_is_found_on_its_curve_and_curbed(tmp_path):
    # `expert` does not see house rules, so only its tilt makes it collect the reward.
    reward = '{on=withdraw,when="cards_played = 0",do="score 6"}'
    keys = {"player": "expert", "checker": "expert", "strategies": None, "budget": 50_000}
    run = played(tmp_path, keys, set=[f"house_rules=[{reward}]"])
    plans, verdicts = answer(run, "plans"), run.plan_verdicts.set_index("plan")["verdict"]
    assert (plans.verdict, "“hoarder”" in plans.evidence) == ("One plan dominates", True)
    assert list(verdicts.index[verdicts == "dominant"]) == ["hoarder"]
    assert headline(run, "plans")["search"] == "confirms"
    assert run.plan_curves.groupby("plan")["followed"].is_monotonic_increasing.all()
    assert headline(run, "curb")["verdict"] == "present"
    assert "drop this rule" in next(each for each in tried(run) if each.topic == "curb").verdict
    assert typeset(study_document(run)).pdf


@pytest.mark.slow
def test_the_ladder_shows_each_finding_for_each_player(planted):
    seats = planted.ladder.query("topic == 'seats'").set_index("player")
    assert (
        list(seats.index)
        == planted.rungs
        == ["greedy", "expert", "master:effort=0", "master:effort=4"]
    )
    assert seats.loc["master:effort=0", "estimate"] == headline(planted, "seats")["estimate"]
    totals = planted.rates.query("topic in ('seats', 'cards')").groupby(["topic", "player"])
    assert totals["estimate"].sum().to_numpy() == pytest.approx(1)


@pytest.mark.slow
def test_a_finding_is_firm_only_if_both_masters_and_the_versions_agree(unchecked, planted):
    for run in (unchecked, planted):
        for row in run.headlines.query("topic != 'variant'").itertuples():
            own = run.checks[run.checks["topic"] == row.topic]
            agreed = (
                own[own["check"].isin(("search", "versions"))]["result"] == "confirms"
            ).sum() == 3
            stands = row.verdict != "undecided" and "contradicts" not in set(own["result"])
            assert row.firm == (agreed and stands)


@pytest.mark.slow
def test_editions_are_named_worded_and_ranked(compared):
    table = compared.editions.set_index("edition")
    assert set(table.index) == {"standard", "gift", "brief", "idle"}
    assert list(table["rank"]) == [1, 2, 3, 4]
    assert (table.loc["gift", "rank"], table.loc["gift", "worse"][:11]) == (4, "seat_spread")
    assert table.loc["idle", "score"] == 0
    assert table.loc["standard", "rank"] < table.loc["idle", "rank"]
    places = {each.name: each for each in editions.places(compared, compared.editions)}
    assert places["brief"].changes == "12 → 9 visits"
    assert places["idle"].changes == "The same game, with 4 players."
    assert "not adapted" in editions.opening(compared).text


@pytest.mark.slow
def test_a_comparison_leads_with_its_largest_change(compared, monkeypatch):
    assert re.match("“gift” raises the gap .* seats", editions.largest_change(compared).verdict)
    assert headline(compared, "variant")["high"] < 0
    effects = compared.variant_effects
    assert effects.query("variant == 'gift' and metric == 'mean_score'")[
        "estimate"
    ].item() == pytest.approx(2)
    obvious = effects.query("variant == 'brief' and metric == 'mean_score'")
    monkeypatch.setitem(compared.tables, "variant_effects", obvious)
    assert editions.largest_change(compared).verdict.startswith("“brief” lowers the mean score")


@pytest.mark.slow
def test_setting_the_pages_leaves_the_runs_tables_as_they_were(compared):
    before = compared.to_json()
    titles = [section.title for section in study_document(compared).sections]
    assert titles[:2] == ["The editions in detail", "The game as it is"]
    assert compared.to_json() == before
    assert parts_of(compared)["worth"].components is compared.worth_components


@pytest.mark.slow
def test_no_check_or_remedy_shares_deals_with_the_findings_or_another_check(planted):
    ranges = {}
    for label, outcome in planted._outcomes.items():
        stage = label.partition("/")[0]
        stage = stage if re.match("fresh|deeper|twin|robustness", stage) else "findings"
        spans = {(arm.first_deal, arm.first_deal + outcome.deals) for arm in outcome.arms}
        ranges.setdefault(stage, set()).update(spans)
    assert len(ranges) == 4 + len(planted.doubts)
    for mine, theirs in combinations(ranges.values(), 2):
        assert all(b <= c or d <= a for a, b in mine for c, d in theirs)


@pytest.mark.slow
def test_the_course_of_a_game_adds_up(planted):
    early = planted.province_early
    assert early.groupby("province")["win_rate"].sum().to_numpy() == pytest.approx(1)
    assert early["province"].nunique() == 11
    wins = planted.lead_wins.set_index(["place", "visit"])["win_rate"]
    assert wins["last", 12] < wins["last", 1] < 0.25 < wins["first", 1] < wins["first", 12]
    # Nobody has a palace elsewhere in the first visit, and the capital's is never that.
    best = planted.province_connections.nlargest(1, "mean")["province"].item()
    assert best == planted.arms[0].edition.capital_province


def test_a_shorter_game_has_its_own_course(tmp_path):
    run = played(tmp_path, {"budget": 3000, "players": 2}, set=["rules.visits=6"])
    assert (run.early_visit, run.lead_wins["visit"].max()) == (2, 6)
    # Each game has two early provinces, and the capital's is never one.
    games = headline(run, "seats")["games"]
    assert run.province_early.query("seat == 1")["games"].sum() == 2 * games
    assert len(run.province_connections) == 12


@pytest.mark.slow
def test_a_stored_study_is_analysed_and_resumed_to_the_same_result(planted):
    (folder,) = planted.folders
    assert tajsim.analyse(folder).to_json() == planted.to_json()
    for chunk in sorted((folder / "games").rglob("*.parquet"))[::25]:
        chunk.unlink()
    assert tajsim.resume(folder, jobs=1).to_json() == planted.to_json()


@pytest.mark.slow
def test_retuning_adapts_the_players_to_each_edition_and_the_page_says_so(tmp_path):
    # It passes for most of the game, which any tuning puts right.
    script = 'format = 1\nextends = "greedy"\n[parameters]\nwait = { value = 9, least = 0 }\n'
    (tmp_path / "idle.toml").write_text(script + '[[rules]]\nwhen = "visit < wait"\ndo = "pass"\n')
    (tmp_path / "b.toml").write_text(VARIANTS["b.toml"])
    keys, variant = {"player": "idle.toml"}, tmp_path / "b.toml"
    run = played(tmp_path, keys, variant=variant, retune_games=6000)
    assert editions.opening(run).text.endswith("The players were adapted to each edition.")
    assert run.arguments[-2:] == ["--retune-games", "6000"]
