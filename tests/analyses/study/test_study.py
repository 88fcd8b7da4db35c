"""Whole studies. Four `random` win .248 to .252 each, so theirs is a fair game."""

import re
from itertools import combinations

import pytest
from studies import headline, played, sentences

import tajsim
from tajsim.reports.page_one.answers import answers
from tajsim.reports.page_one.remedies import handicap

HEAD_START = ["rules.starting_points=[0,6,0,0,0]"]


@pytest.fixture(scope="module")
def fair(tmp_path_factory):
    folder = tmp_path_factory.mktemp("fair")
    (folder / "gift.toml").write_text("[rules]\nstarting_points = [0, 0, 8, 0, 0]\n")
    return played(folder, {"budget": 700_000}, variant=folder / "gift.toml")


@pytest.fixture(scope="module")
def planted(tmp_path_factory):
    folder = tmp_path_factory.mktemp("planted")
    return played(folder, {"budget": 300_000}, set=HEAD_START, run=folder / "run")


def test_a_fair_game_is_called_fair(fair):
    seats = sentences(fair)[1]
    best = re.fullmatch(r"The seats are fair: the .*best, seat \d, wins ([\d.]+)% .*", seats)
    assert float(best[1]) == pytest.approx(25, abs=1.2)
    assert "fix" not in fair.subjects


def test_a_planted_head_start_changes_page_one_and_is_undone(planted):
    told = sentences(planted)
    best = re.match(r"The seats are not fair: the best, seat 2, wins ([\d.]+)%", told[0])
    assert float(best[1]) > 35
    assert re.match("(Give|Start) .* from [\\d.]+ to [\\d.]+ percentage points", told[5])
    fix = planted.headline_values.query("topic == 'fix'").set_index("name")["estimate"]
    gap = headline(planted, "seats")["estimate"]
    assert fix["before"] == pytest.approx(gap, abs=0.02)
    assert "players.4" in planted.files["seat-fix.toml"]
    assert fix["after"] < fix["before"] / 3
    assert headline(planted, "seats")["firm"]


@pytest.mark.parametrize(
    ("rules", "words"),
    [
        ({"starting_points": [0, 1, 0, 0]}, "give seat 2 a head start of 1 point"),
        ({"starting_points": [2, 0, 2, 0]}, "give seats 1 and 3 a head start of 2 points each"),
        (
            {"starting_points": [0, 1, 3]},
            "give seats 2 and 3 a head start of 1 and 3 points respectively",
        ),
        ({"starting_points": [0, 0, 0]}, "start every seat on 0 points"),
        (
            {"extra_cards": [0, 0, 1], "tie_break": [3, 1]},
            "deal seat 3 one extra card, and break ties in favour of seat 3, then seat 1",
        ),
    ],
)
def test_a_handicap_is_told_as_a_rule(rules, words):
    assert handicap(list(rules), rules) == words


def test_page_one_has_five_to_seven_sentences_with_numbers(fair, planted):
    for told in map(sentences, (fair, planted)):
        assert 5 <= len(told) <= 7
        assert all(re.search(r"\d", each) and not re.search(r"\.\s", each) for each in told)


def test_every_sentence_of_page_one_has_an_interval_around_a_figure(fair, planted):
    figures = r"([\d.]+)(?:%| percentage points?)?(?: of games)? \((−?[\d.]+) to ([\d.]+)\)"
    for sentence in (*sentences(fair)[:6], *sentences(planted)[:6]):
        found = re.findall(figures, sentence)
        assert found, sentence
        for value, low, high in found:
            assert float(low.replace("−", "-")) <= float(value) <= float(high), sentence
    # The variant widens the gap, and the fix narrows it.
    assert "a rise of" in sentences(fair)[0]
    assert "a fall of" in sentences(planted)[5]


def test_a_far_better_strategy_dominates(fair):
    assert re.match("One plan dominates: .*greedy", sentences(fair)[2])


def test_a_variant_shows_its_change_and_side_effects(fair):
    assert sentences(fair)[0].startswith("The variant “gift” makes the seats less fair")
    effects = fair.variant_effects.set_index("metric")
    assert effects.loc["mean_score", "estimate"] == pytest.approx(8 / 4)
    assert effects.loc["seat_3_win_rate", "clear"]
    assert not effects.loc["decisions", "clear"]


def test_a_finding_is_firm_only_with_both_checks(fair, planted):
    for run in (fair, planted):
        for row in run.headlines.itertuples():
            checks = run.checks[
                (run.checks["topic"] == row.topic) & (run.checks["check"] != "fresh")
            ]
            confirmed = (checks["result"] == "confirms").all()
            assert row.firm == (confirmed and row.verdict != "undecided")
    assert not fair.headlines["firm"].all()


def test_a_remedy_is_qualified_when_the_second_opinion_denies_its_fault(planted, monkeypatch):
    assert "only" not in sentences(planted)[5]
    denied = planted.headlines.copy()
    denied.loc[denied["topic"] == "seats", "search"] = "contradicts"
    monkeypatch.setitem(planted.tables, "headlines", denied)
    assert sentences(planted)[5].startswith("For players like “random” only, ")


def test_another_player_can_contradict_a_finding(planted):
    # `expert` beats `greedy`, and `random` in its place loses to it.
    skill = headline(planted, "skill")
    assert (skill["verdict"], skill["search"], skill["firm"]) == ("present", "contradicts", False)
    assert "it depends on who plays, since “random” contradicts it" in answers(planted)[2].standing


def test_no_check_shares_deals_with_the_survey_or_another_check(planted):
    ranges = {}
    for label, outcome in planted._outcomes.items():
        stage = label.partition("/")[0]
        stage = stage if stage in ("fresh", "search", "robustness") else "survey"
        spans = {(arm.first_deal, arm.first_deal + outcome.deals) for arm in outcome.arms}
        ranges.setdefault(stage, set()).update(spans)
    assert len(ranges) == 4
    for mine, theirs in combinations(ranges.values(), 2):
        assert all(b <= c or d <= a for a, b in mine for c, d in theirs)


def test_the_course_of_a_game_adds_up(planted):
    early = planted.province_early
    assert early.groupby("province")["win_rate"].sum().to_numpy() == pytest.approx(1)
    assert early["province"].nunique() == 11
    wins = planted.lead_wins.set_index(["place", "visit"])["win_rate"]
    assert wins["last", 12] < wins["last", 1] < 0.25 < wins["first", 1] < wins["first", 12]
    # Nobody has a palace elsewhere in the first visit, and the capital's is never that.
    best = planted.province_connections.nlargest(1, "mean")["province"].item()
    assert best == planted.arms[0].edition.capital_province


def test_a_stored_study_is_analysed_and_resumed_to_the_same_result(planted):
    (folder,) = planted.folders
    assert tajsim.analyse(folder).to_json() == planted.to_json()
    for chunk in sorted((folder / "games").rglob("*.parquet"))[::25]:
        chunk.unlink()
    assert tajsim.resume(folder, jobs=1).to_json() == planted.to_json()
