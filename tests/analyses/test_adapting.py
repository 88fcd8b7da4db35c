"""Masters learn an edition before they play it. Most courses here are a hundredth of the usual."""

import json
from pathlib import Path

import pytest
from running import chunks_of, editing_manifest

import tajsim
from tajsim.analyses.adapting import courses, teacher
from tajsim.analyses.editions import game_to_learn
from tajsim.simcore.edition import load_edition
from tajsim.strategies.definition import Definition
from tajsim.strategies.loading import resolve, script_text
from tajsim.strategies.master.storing import shipped, to_text

BRIEF = "master:effort=0,adapt=0.01"
SHORT, STANDARD = "rules.visits=3", 'extends = "standard@1"\n'
SMALL = {"players": 3, "seed": 1, "jobs": 1}


@pytest.fixture(autouse=True)
def taken(tmp_path, monkeypatch):
    """The courses that were played, with a cache that starts empty."""
    played = []

    def take(batch, *others):
        played.extend(batch)
        return courses.take(batch, *others)

    monkeypatch.setattr(courses, "cache_root", lambda: tmp_path / "cache")
    monkeypatch.setattr(teacher, "take", take)
    monkeypatch.chdir(tmp_path)
    return played


def networks(run):
    masters = (Definition.of(each) for arm in run.arms for each in arm.lineup)
    return {each.networks.get("3") for each in masters if each.built_in.learns}


def save_master(name, network, edition=None, adapt=0.01):
    master = Definition(base="master@2", weights={"effort": 0}, adapt=adapt)
    Path(name).write_text(script_text(master.with_network(network, 3, edition).strategy(name)))


def hopeless():
    """With its ratings the wrong way up, it makes its worst moves."""
    arrays = dict(shipped("master@2", 3))
    return to_text({k: -v if k.endswith(".last") else v for k, v in arrays.items()}, 3)


@pytest.mark.parametrize(
    "settings",
    [
        ["name=mine", "rules.visits=12", "players.5.rules.hand_limit=4"],
        ["rules.starting_points=[0,9]", "rules.tie_break=[2]", "rules.extra_cards=[1]"],
        ["rules.gifts=[{seat=1,special=points}]", "provenance.deck.status=confirmed"],
    ],
)
def test_labels_and_handicaps_leave_nothing_to_learn(settings):
    assert game_to_learn(load_edition(None, settings), 3) == game_to_learn(load_edition(), 3)


@pytest.mark.parametrize(
    "setting",
    [
        *("players.3.rules.hand_limit=7", "rules.extra_cards=[1,1,1]", "specials.points.points=3"),
        *("rules.bans=[{seat=1,ban=pass}]", "rules.turn_order=trailing"),
    ],
)
def test_any_other_change_is_a_new_game(setting):
    assert game_to_learn(load_edition(None, [setting]), 3) != game_to_learn(load_edition(), 3)


def test_the_standard_game_needs_no_practice(taken):
    new, pinned = (tajsim.simulate(name, games=4, **SMALL) for name in ("master", "master@2"))
    assert new.arms == pinned.arms
    assert not taken


@pytest.mark.parametrize(
    ("name", "is_blind"),
    [
        ("master@1", True),
        ("master-merchant@1", True),
        ("master@2", False),
        ("master:adapt=0", False),
    ],
)
def test_a_pinned_master_plays_as_it_is_and_says_if_it_is_blind(command, taken, name, is_blind):
    done = command("simulate", name, "--set", SHORT, "--games", 1, "--players", 3, "--run", "run")
    assert ("has not learnt these rules" in done.err) == is_blind
    assert (taken, networks(tajsim.load("run"))) == ([], {None})


def test_one_edition_that_needs_practice_brings_it_to_all_that_are_compared(taken, monkeypatch):
    monkeypatch.setattr(courses, "PRACTICE_GAMES", 100)
    monkeypatch.setattr(courses.exams, "YARDSTICK_GAMES", 300)
    monkeypatch.setattr(courses, "_has_gained", lambda _, course, __: course.game.rules.visits == 1)
    options = {"set": SHORT, "games": 1, **SMALL}
    run = tajsim.whatif("master:effort=0", vary="rules.visits=2", **options)
    assert ([each.is_test for each in taken], networks(run)) == ([True, True], {None})
    assert not run.adapted
    run = tajsim.whatif("master:effort=0", vary="rules.visits=1", **options)
    assert [each.is_test for each in taken[2:]] == [True, False, False]
    assert list(run.adapting.groupby("changes")["practice_games"].max()) == [100, 100]


@pytest.mark.slow
def test_the_quick_test_tells_who_needs_practice(taken, monkeypatch):
    monkeypatch.setattr(courses, "PRACTICE_GAMES", 10_000)
    monkeypatch.setattr(courses, "_TEST_GAMES", 1500)
    changed = {"set": ["rules.hand_limit=7", "rules.visits=6"], "games": 1, **SMALL}
    blind, seeing = (tajsim.simulate(f"master@{n}:effort=0,adapt=1", **changed) for n in (1, 2))
    assert blind.adapting["practice_games"].all()
    assert blind.adapting.set_index("among")["low"]["rival"] > 1 / 3
    assert not seeing.adapting["practice_games"].any()


def test_what_is_learnt_depends_only_on_the_game_and_is_cached(taken, tmp_path):
    first = tajsim.simulate(BRIEF, set=SHORT, games=3, **SMALL)
    others = {"players": 3, "seed": 2, "jobs": 2, "set": [SHORT, "rules.starting_points=[4]"]}
    again = tajsim.compare("master-hoarder:adapt=0.01", "greedy", games=3, **others)
    assert len(taken) == 1
    (cached,) = (tmp_path / "cache/networks").iterdir()
    cached.write_bytes(cached.read_bytes().replace(b'"fit"', b'"fat"'))
    rebuilt = tajsim.simulate(BRIEF, games=3, **others)
    assert len(taken) == 2
    assert networks(first) == networks(again) == networks(rebuilt) != {None}


def test_a_run_replays_and_resumes_with_its_own_network(command, taken, monkeypatch, tmp_path):
    run = tajsim.simulate(BRIEF, "greedy", "greedy", set=SHORT, games=900, run="run", **SMALL)
    (network,) = networks(run)
    assert Path("run/run.json").read_text().count(network) == 1
    monkeypatch.setattr(courses, "cache_root", lambda: tmp_path / "another")
    assert len(tajsim.replay("run", "1-3")) == 3
    chunks_of("run")[-1].unlink()
    with editing_manifest("run") as manifest:
        manifest["finished"] = False
    assert command("resume", "run", "--json").json == json.loads(run.to_json())
    assert len(taken) == 1


def test_editions_that_are_compared_get_the_same_practice():
    idle = {"house_rules": [{"on": "withdraw", "when": "visit > 20", "do": "score 1"}]}
    run = tajsim.whatif(BRIEF, set=SHORT, variant=idle, games=12, **SMALL)
    assert list(run.adapting.groupby("changes")["practice_games"].max()) == [320, 320]
    # The rule never applies, so the same practice must give the same network, and no effect.
    assert len(networks(run)) == 1
    assert (run.effects["estimate"] == 0).all()
    assert run.adapted and not run.untrained


def test_the_baseline_practises_too_unless_only_handicaps_differ(taken):
    tajsim.whatif(BRIEF, vary="rules.starting_points=[3]", games=1, **SMALL)
    assert not taken
    run = tajsim.whatif(BRIEF, vary=SHORT, games=1, **SMALL)
    assert [course.game.visits_for(3) for course in taken] == [12, 3]
    assert len(networks(run) - {None}) == 2


def test_a_file_plays_its_own_edition_as_it_is_and_adapts_to_another(taken):
    twin = to_text(shipped("master-twin@1", 3), 3)
    save_master("short.toml", twin, f"{STANDARD}[rules]\nvisits = 3\n")
    assert networks(tajsim.simulate("short.toml", set=SHORT, games=1, **SMALL)) == {twin}
    assert networks(tajsim.simulate("short.toml", set="rules.visits=2", games=1, **SMALL)) != {twin}
    assert [(each.network, each.practises) for each in taken] == [(twin, False), (twin, True)]


def test_a_file_that_names_no_edition_is_examined_first(taken):
    twin = to_text(shipped("master-twin@1", 3), 3)
    save_master("sound.toml", twin)
    assert networks(tajsim.simulate("sound.toml", games=1, **SMALL)) == {twin}
    assert not any(each.practises for each in taken)
    save_master("unsound.toml", hopeless())
    tajsim.simulate("unsound.toml", games=1, **SMALL)
    assert (taken[-1].network, taken[-1].practises) == (hopeless(), True)


def test_an_unfit_master_is_the_headline(command):
    save_master("bad.toml", hopeless(), STANDARD)
    done = command("fairness", "bad.toml", "--players", 3, "--games", 30, "--run", "run")
    assert done.out.lstrip().startswith("bad is not fit for the standard game: among ")
    assert not tajsim.load("run").adapting["fit"].any()


@pytest.mark.parametrize(
    ("vary", "is_seen"),
    [("rules.turn_order=trailing", False), ("rules.connection_points=2", True)],
)
def test_the_headline_says_when_expert_cannot_see_the_rule(command, vary, is_seen):
    done = command("whatif", "expert", "--vary", vary, "--games", 3, "--seed", 1, "--jobs", 1)
    assert done.out.lstrip().startswith("expert cannot see rules.turn_order") != is_seen


@pytest.mark.parametrize("name", ["whatif", "rebalance", "worth", "fairness", "robustness"])
def test_the_lab_seats_master_by_default(monkeypatch, name):
    monkeypatch.setattr("tajsim.analyses.request.Request.conduct", lambda request, design: design)
    design = getattr(tajsim, name)(**({"vary": SHORT} if name == "whatif" else {}))
    assert design.lineup == tuple(resolve(["master"] * 4))


@pytest.mark.slow
def test_a_judge_learns_the_edition_too(command, taken):
    command("simulate", "greedy", "--players", 3, "--set", SHORT, "--games", 1, "--run", "run")
    done = command("review", "run", "--game", 1, "--seat", 1, "--effort", 0.1, "--judge", BRIEF)
    assert done.status == 0
    assert [each.game.visits_for(3) for each in taken] == [3]


def test_suggestions_are_those_of_the_master_that_simulate_plays(taken):
    game = tajsim.Game(players=3, seed=1, set=SHORT)
    while not game.over:
        game.apply(game.suggest(BRIEF))
    assert len(taken) == 1
    run = tajsim.simulate(BRIEF, set=SHORT, games=1, run="run", **SMALL)
    assert list(game.scores) == list(run.games["score"])


def test_an_edition_in_a_strategys_place_points_to_variant(command):
    Path("mine.toml").write_text("[rules]\nvisits = 3\n")
    assert "--variant" in command("whatif", "mine.toml").refusal()


def test_expert_is_also_blind_to_a_rule_of_the_edition_in_force():
    run = tajsim.rebalance("expert", set="rules.turn_order=trailing", games=30, **SMALL)
    assert run.unseen == {"expert": ["rules.turn_order"]}


def test_a_script_with_a_network_adapts_unless_it_says_otherwise():
    network = f'[players.3]\nnetwork = "{to_text(shipped("master@1", 3), 3)}"\n'
    for extends, adapt in {"master@1": 1, "master:adapt=0": 0, "master:adapt=2": 2}.items():
        Path("me.toml").write_text(f'format = 1\nextends = "{extends}"\n{network}')
        assert Definition.of(resolve(["me.toml"])[0]).adapt == adapt
