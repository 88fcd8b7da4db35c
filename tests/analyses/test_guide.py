"""`guide`: rules that say what they do and gain what they say, and pages for any edition."""

import re
import threading
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numpy as np
import pytest
from pypdf import PdfReader

import tajsim
from tajsim.analyses.guide.proof import prove
from tajsim.analyses.guide.proposals import propose
from tajsim.analyses.guide.setting import Setting
from tajsim.analyses.guide.staying import staying_table
from tajsim.analyses.guide.tips import FACTS, Clause, Tip, actions_in
from tajsim.analyses.guide.watching import NO_MOVE, PER_POINT, Checklist, Sighting, watch_games
from tajsim.analyses.lab.seating import built_in
from tajsim.simcore.conditions.parsing import parse_condition
from tajsim.simcore.edition import load_edition
from tajsim.simcore.engine.state import DRAFT, TURN
from tajsim.strategies.scripts.actions import parse_action

ACTIONS = actions_in(load_edition())
EDITIONS = Path(__file__).parents[2] / "examples/editions"
QUICK = "master@1:effort=0"


def clause(fact, is_floor, limit):
    return Clause(next(each for each in FACTS[TURN] if each.script == fact), is_floor, limit)


def tip(phase, action, *clauses):
    return Tip(phase, next(each for each in ACTIONS[phase] if each.script == action), clauses)


def setting(size, master=QUICK, **rules):
    edition, pool = load_edition(None, rules), ThreadPoolExecutor(1)
    return Setting(edition, 4, built_in(master)[0], 1, size, pool, threading.Event())


@pytest.mark.parametrize(
    ("given", "script", "words"),
    [
        (("visit", False, 5), "visit <= 5", "it is visit 5 or earlier"),
        (("visit", True, 5), "visit >= 5", "it is visit 5 or later"),
        (("hand_size", True, 1), "hand_size >= 1", "you hold at least 1 card"),
        (("hand_size", False, 0), "hand_size <= 0", "you hold no cards"),
        (("leading(elephant)", False, 0), "not leading(elephant)", "you do not lead"),
        (("lead(elephant)", True, 1), "lead(elephant) >= 1", "you show at least 1 more elephant "),
        (("lead(elephant)", True, 0), "lead(elephant) >= 0", "you show no fewer elephants"),
        (("lead(elephant)", True, -2), "lead(elephant) >= -2", "you show at most 2 fewer"),
        (("lead(elephant)", False, 0), "lead(elephant) <= 0", "you show no more elephants"),
        (("lead(elephant)", False, -2), "lead(elephant) <= -2", "you show at least 2 fewer"),
    ],
)
def test_a_clause_means_the_same_to_a_script_and_to_a_person(given, script, words):
    assert clause(*given).script == script
    assert clause(*given).words.startswith(words)


def test_every_fact_and_action_is_in_the_script_language_at_its_own_decision():
    for phase, (facts, actions) in enumerate(zip(FACTS, ACTIONS, strict=True)):
        assert all(parse_condition(Clause(fact, True, 1).script, ()) for fact in facts)
        assert {parse_action(action.script, ()).phase for action in actions} == {phase}


def test_a_rule_that_is_planted_in_the_ratings_is_the_first_proposed():
    planted = tip(TURN, "pass", clause("visit", True, 3), clause("rivals_in", False, 1))
    seen, random = np.zeros(4000, Sighting.dtype), np.random.default_rng(1)
    seen["facts"], seen["gains"] = random.integers(0, 5, seen["facts"].shape), NO_MOVE
    visit, rivals = (seen["facts"][:, FACTS[TURN].index(each.fact)] for each in planted.clauses)
    fits = (visit >= 3) & (rivals <= 1)
    seen["gains"][:, ACTIONS[TURN].index(planted.action)] = np.where(fits, 2, -1) * PER_POINT
    ((points, found, _),) = propose(seen, 100, (), ACTIONS[TURN], TURN, range(len(FACTS[0])), 0)
    assert found == planted
    assert points == pytest.approx(2 * fits.sum() / 100, abs=0.1)
    assert planted.sentence == (
        "If it is visit 3 or later and you have at most 1 rival still in, "
        "pass rather than start a bid."
    )


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ("--out guide.toml", "must end in .pdf"),
        ("--players 6", "players"),
        ("--games 0", "games"),
        ("--judge greedy", "cannot judge"),
        ("--out mine.pdf", "mine.toml"),
    ],
)
def test_bad_input_is_refused_before_any_play(command, arguments, cause):
    Path("mine.toml").write_text("# my own work")
    assert cause in command("guide", *arguments.split()).refusal()
    assert [each.name for each in Path().iterdir()] == ["mine.toml"]


@pytest.mark.slow
def test_no_action_improves_on_the_move_that_the_ratings_put_first():
    own = setting(1, f"{QUICK},whim=0")
    lists = [Checklist(["visit"], [each.script for each in actions]) for actions in ACTIONS]
    seen = watch_games(own.masters, own.master, lists, 1, range(1, 4), None)
    for phase, actions in enumerate(ACTIONS):
        gains = seen["gains"][seen["phase"] == phase, : len(actions)]
        assert gains.max() == 0 > gains[gains != NO_MOVE].min()


@pytest.mark.slow
def test_only_a_rule_that_gains_is_kept():
    """With the points card worth 10, princesses are worth drafting. Never playing is not wise."""
    good, bad = tip(DRAFT, "draft a princess"), tip(TURN, "pass", clause("visit", True, 7))
    idle = tip(TURN, "withdraw", clause("visit", True, 13))
    proof = prove(setting(0.05, **{"specials.points.points": 10}), (bad, idle, good))
    assert proof.tips == (good,)
    assert proof.rules["gain"][0] == pytest.approx(proof.together["gain"][0])


@pytest.mark.slow
def test_masters_stay_in_more_often_for_higher_stakes():
    table = staying_table(setting(0.04)).query("x == 'points at stake'")
    stays = table.assign(n=table["stays"] * table["turns"]).groupby("x_from")[["n", "turns"]].sum()
    least, *_, most = stays["n"] / stays["turns"]
    assert least + 0.2 < most


@pytest.mark.slow
def test_the_script_wins_what_the_guide_says(command):
    found = command("guide", "--games", 8000, "--judge", QUICK, "--seed", 1, "--json").json
    assert 0 < len(found["rules"]) <= 10
    assert all(0 < rule["low"] < rule["gain"] < rule["high"] for rule in found["rules"])
    assert {row["stage"] for row in found["prices"]} == {"early", "midway", "late"}
    assert all(row["low"] <= row["points"] <= row["high"] for row in found["prices"])
    played = tajsim.simulate("guide.toml", *["greedy"] * 3, games=8000, seed=2, jobs=1)
    rate = played.win_rates.set_index("strategy").loc["guide", "win_rate"]
    assert rate == pytest.approx(found["together"][0]["value"], abs=0.05)
    assert rate > 0.3

    pages = [re.sub(r"\s+", " ", page.extract_text()) for page in PdfReader("guide.pdf").pages]
    assert len(pages) == 4
    assert all(rule["text"] in pages[0] for rule in found["rules"])
    assert len(re.findall(r"Visit \d+: ", pages[1] + pages[2])) == len(found["positions"]) == 5
    assert ["Answers" in page for page in pages] == [False, False, False, True]


@pytest.mark.slow
@pytest.mark.parametrize(
    ("edition", "players", "settings"),
    [
        ("roles", 5, ['name="#panic() *$x$"']),
        ("crown-choice", 2, []),
        ("blind-draft", 3, ["rules.visits=1"]),
    ],
)
def test_any_edition_gets_the_same_pages_on_any_number_of_cores(
    tmp_path, edition, players, settings
):
    options = {"edition": EDITIONS / f"{edition}.toml", "set": settings, "players": players}
    files = [tmp_path / f"{jobs}.pdf" for jobs in (1, 2)]
    for jobs, file in enumerate(files, 1):
        found = tajsim.guide(out=file, games=600, judge=QUICK, seed=1, jobs=jobs, **options)
    assert files[0].read_bytes() == files[1].read_bytes()
    pages = PdfReader(files[0]).pages
    assert 2 <= len(pages) <= 4
    assert found.edition in " ".join(pages[0].extract_text().split())
