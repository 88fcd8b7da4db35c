import codecs
from pathlib import Path

import pytest
from studies import study_file

from tajsim import InputError
from tajsim.analyses.lab.seating import is_master
from tajsim.analyses.request import Request
from tajsim.analyses.study import play_study
from tajsim.analyses.study.file import read_study
from tajsim.strategies.plans.tilting import tilted

ROOT = Path(__file__).parents[3]
TEXT = 'players = [5, 3]\nstrategies = ["greedy", "mé.toml:keep=3"]\nbudget = "quick"\n'


@pytest.fixture
def plan(monkeypatch):
    """`play_study` gives the study, and plays nothing."""
    monkeypatch.setattr(Request, "conduct", lambda request, study: study)
    return play_study


@pytest.mark.parametrize(
    "data",
    [
        codecs.BOM_UTF8 + TEXT.replace("\n", "\r\n").encode(),
        TEXT.encode("utf-16"),
        TEXT.replace("budget", " BUDGET ").replace("quick", " Quick ").encode("cp1252"),
    ],
)
def test_a_file_reads_the_same_however_it_was_saved(tmp_path, data):
    (tmp_path / "s.toml").write_bytes(data)
    study = read_study(tmp_path / "s.toml")
    assert (study.players, study.budget) == ([5, 3], "quick")
    assert study.strategies == ["greedy", str(tmp_path / "mé.toml:keep=3")]


@pytest.mark.parametrize(
    ("keys", "cause"),
    [
        ({"stratgies": ["greedy"]}, "did you mean 'strategies'"),
        ({"format": 2}, "newer"),
        ({"players": 6}, "players"),
        ({"players": []}, "players"),
        ({"budget": "quik"}, "did you mean 'quick'"),
        ({"budget": 0}, "budget"),
        ({"budget": True}, "budget"),
        ({"strategies": []}, "strategies"),
        ({"strategies": ["gredy"]}, "did you mean 'greedy'"),
        ({"variants": [3]}, "variants"),
        ({"variants": ["missing.toml"]}, "no such file"),
        ({"variants": ["rules.starting_hnad=5"]}, "starting_hand"),
        ({"edition": ""}, "edition"),
    ],
)
def test_a_wrong_file_is_refused_with_its_name_and_the_cause(tmp_path, plan, keys, cause):
    with pytest.raises(InputError, match=f"(?s)study.toml.*{cause}"):
        plan(study=study_file(tmp_path, **keys))


def test_the_command_line_overrides_the_file(tmp_path, plan):
    study = plan(study=study_file(tmp_path, players=[5, 3]), players=3, quick=True)
    assert (study.counts, study.budget) == ((3, 5), "quick")


@pytest.mark.parametrize(
    ("options", "seconds"), [({"quick": True}, 200), ({}, 1390), ({"thorough": True}, 12_200)]
)
def test_a_budget_is_shared_out_in_full(plan, options, seconds):
    study = plan(**options)
    assert study.work() == pytest.approx(seconds * 1e6, rel=0.06)
    assert sorted(study.counts) == [3, 4, 5]
    assert study.main.player.name == "master"


def test_the_default_settles_each_seat_and_card_to_a_percentage_point(plan):
    study = plan()
    # A card's deal is four games.
    seats_taken = [study.simulations["equals_4"].games, study.deals["main/cards_4"] * 4]
    assert all(1.96 * (0.3 * 0.7 / count) ** 0.5 < 0.01 for count in seats_taken)


def test_masters_of_three_kinds_play_the_same_plans(plan):
    study = plan()
    deeper, twin = (study.checks.others[role] for role in ("deeper", "twin"))
    assert study.ladder == ("greedy", "expert", "master", "master:effort=4")
    assert len(study.main.curves) == 5 * 5 + 1
    for own, deep, other in zip(study.main.curves, deeper.curves, twin.curves, strict=True):
        tastes = own.definition["weights"]
        assert deep.definition["weights"] == tastes | {"effort": 4}
        assert other.definition == own.definition | {"base": twin.player.definition["base"]}
    assert twin.player.definition["base"] != study.main.player.definition["base"]


def test_resizing_the_shipped_tilts_changes_none_of_page_ones_games(plan, monkeypatch):
    before = plan()
    monkeypatch.setattr(
        "tajsim.analyses.lab.seating.replayed", lambda name, by: tilted(by, name, 3)
    )
    after = plan()
    assert before.main.plans != after.main.plans
    assert before.checks == after.checks
    trials = ([each.arms for each in study.own_trials().values()] for study in (before, after))
    assert next(trials) == next(trials)


def test_retuning_needs_a_variant(plan):
    with pytest.raises(InputError, match="needs --variant"):
        plan(retune=True)


@pytest.mark.parametrize(
    "path",
    [*sorted(ROOT.glob("examples/studies/*.toml")), ROOT / "tests/data/studies/format-1.toml"],
    ids=lambda path: path.name,
)
def test_the_examples_and_the_first_format_can_be_played(plan, path):
    assert plan(study=path).players == read_study(path).players[0]


@pytest.mark.parametrize(
    ("options", "survey"),
    [
        ({"quick": True}, set()),
        ({}, {"field_4", "tournament", "fairness", "worth"}),
        ({"thorough": True}, {"field_4", "tournament", "fairness", "worth", "whatif"}),
    ],
)
def test_masters_play_the_survey_or_it_is_left_out(plan, options, survey):
    study = plan(**options)
    assert {name for name in study.parts if not name.startswith("equals")} == survey
    for part in study.parts.values():
        assert all(map(is_master, part.arm.lineup if hasattr(part, "arm") else part.lineup))
