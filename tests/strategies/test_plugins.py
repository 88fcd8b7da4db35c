"""Plug-ins from a file or a notebook cell, compiled or plain, and what goes wrong in them."""

import linecache
import multiprocessing
import shutil
import sys
from concurrent.futures import ProcessPoolExecutor
from importlib import import_module
from pathlib import Path

import numpy as np
import pytest
from playing import arm_of, play

import tajsim
from tajsim.simcore.errors import InputError, StrategyError
from tajsim.strategies.loading import resolve

EXAMPLES = Path(__file__).parents[2] / "examples" / "plugins"
both_ways = pytest.mark.parametrize("plain", [False, True], ids=["compiled", "plain"])

LATE = """from tajsim.strategies import WITHDRAW, Plugin

def turn(view):
    return WITHDRAW if view.visit < STRIKE else view.usual()

late = Plugin(extends="greedy", turn=turn)
"""


@pytest.fixture(autouse=True)
def _in_an_empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def written(text, name="me.py"):
    Path(name).parent.mkdir(parents=True, exist_ok=True)
    Path(name).write_text(text)
    return name


def with_turn(body, arguments=""):
    """A file whose `turn` starts on line 5."""
    head = "import random\nfrom tajsim.strategies import *\n\ndef turn(view):\n"
    lines = "".join(f"    {line}\n" for line in body.splitlines())
    return written(f"{head}{lines}\nme = Plugin(extends='greedy', turn=turn, {arguments})\n")


def cell(text, names):
    """Run code as a notebook does: in __main__, from no file."""
    file = f"<cell {len(linecache.cache)}>"
    linecache.cache[file] = (len(text), None, text.splitlines(keepends=True), file)
    names["__name__"] = "__main__"
    exec(compile(text, file, "exec"), names)
    return names


def played(spec, plain=False, deals=6):
    return play(arm_of(resolve([spec], plain_python=plain) * 3), deals, visits=True)


def opening_passes(games):
    """For how many visits nobody plays a card in any game."""
    return int(np.argmax(games.played.any(axis=(0, 1))))


@both_ways
@pytest.mark.parametrize(("file", "built_in"), [("any_move", "random"), ("plain_greedy", "greedy")])
def test_a_yardstick_as_a_plug_in_plays_the_very_same_games(file, built_in, plain):
    deals = 3 if plain else 300
    copy, original = played(EXAMPLES / f"{file}.py", plain, deals), played(built_in, deals=deals)
    assert np.array_equal(copy.details, original.details)


def test_compiled_loops_indices_and_membership_agree():
    body = """for cards in (view.hand, view.playable()):
    n = 0
    for card in cards:
        assert card == cards[n] == cards[n - len(cards)] and card in cards
        n += 1
    assert n == len(cards)
n = 0
for play in view.plays:
    assert play == view.plays[n] and view.card_of(play) in view.playable(view.extra_of(play))
    n += 1
assert n == len(view.plays) and (n > 0 or not view.playable())
assert view.seat not in view.rivals and view.seat % 3 + 1 in view.rivals and 66 not in view.rivals
return view.any_of(view.plays) if view.plays and view.chance() < 0.7 else WITHDRAW"""
    file = with_turn(body)
    assert np.array_equal(played(file, deals=2).details, played(file, True, 2).details)
    assert played(file, deals=300)["plays"].mean() > 10


def test_plain_python_plays_as_compiled_code_does():
    compiled, plain = (played(EXAMPLES / "scout.py:samples=2", each, 2) for each in (False, True))
    assert np.array_equal(compiled.details, plain.details)
    assert not np.array_equal(compiled.details, played("expert", deals=2).details)


def test_an_edited_file_or_a_namesake_never_runs_the_old_code():
    for strike, name in ((3, "me.py"), (4, "me.py"), (3, "other/me.py")):
        games = played(written(LATE + f"STRIKE = {strike}", name))
        assert opening_passes(games) == strike - 1


def test_each_plug_in_imports_its_own_neighbours():
    for strike in (3, 4):
        written(f"STRIKE = {strike}", f"{strike}/settings.py")
        games = played(written("from settings import STRIKE\n" + LATE, f"{strike}/me.py"))
        assert opening_passes(games) == strike - 1


def test_a_notebook_cell_is_taken_as_it_stands_when_the_run_starts():
    names = cell(LATE + "STRIKE = 3", {})
    (before,) = resolve([names["late"]])
    cell("STRIKE = 4", names)
    assert opening_passes(played(names["late"])) == 3
    assert opening_passes(played(before)) == 2


def test_threads_give_the_games_of_one_thread(small_chunks):
    file = written(LATE + "STRIKE = 3")
    one, three = (
        tajsim.simulate(file, "random", "random", games=900, seed=1, jobs=jobs) for jobs in (1, 3)
    )
    assert one.win_rates.equals(three.win_rates)


def test_a_spawned_process_needs_none_of_the_files():
    written("def strike():\n    return 4", "gone/helpers.py")
    written("3", "gone/strike.txt")
    reading = "from pathlib import Path\nSTRIKE = int(Path('gone/strike.txt').read_text())"
    specs = [
        written(LATE + "STRIKE = 3", "gone/alone.py"),
        written(LATE + reading, "gone/reads.py"),
        written("import helpers\n" + LATE.replace("STRIKE", "helpers.strike()"), "gone/imports.py"),
        cell(LATE + "STRIKE = 4", {})["late"],
    ]
    arms = [arm_of([spec, "greedy", "random"]) for spec in specs]
    shutil.rmtree("gone")
    with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as pool:
        for arm, there in zip(arms, pool.map(play, arms, [5] * len(arms)), strict=True):
            assert np.array_equal(there.tallies, play(arm, 5).tallies)


@both_ways
def test_parameters_can_be_set_and_memory_lasts_one_game(plain):
    body = """view.memory[0] += 1
if view.memory[0] <= view.parameters.wait + view.parameters.more[1]:
    return WITHDRAW
return view.usual()"""
    file = with_turn(body, "parameters={'wait': 1, 'more': [9, 0]}")
    assert opening_passes(played(file, plain)) == 1
    assert opening_passes(played(f"{file}:wait=2,more=[0,3]", plain)) == 5


def test_a_script_puts_its_rules_in_front_of_a_plug_in():
    written(LATE + "STRIKE = 3")
    text = 'format = 1\nextends = "me.py"\n[[rules]]\nwhen = "visit = 3"\ndo = "pass"'
    assert opening_passes(played(written(text, "more.toml"))) == 3


def test_plain_python_takes_any_library_and_its_prints_spare_the_json(command):
    file = with_turn("import statistics\nprint('hand', view.hand)\nreturn WITHDRAW")
    done = command("simulate", file, "--games", 1, "--plain-python", "--json")
    assert done.json["games"] == 1
    assert "hand (" in done.err and "elephant" in done.err


def test_a_file_with_several_needs_a_name():
    file = written(LATE + "STRIKE = 3\nusual = Plugin(extends='greedy')")
    with pytest.raises(InputError, match=r"me\.py:late, me\.py:usual"):
        resolve([file])
    assert [opening_passes(played(f"{file}:{name}")) for name in ("late", "usual")] == [2, 0]


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("x = view.hand_sise", "did you mean 'hand_size'"),
        ("x = view.parameters.strike", "unknown parameter 'strike'"),
        ("x = view.visit + 'a'", "--plain-python"),
        ("x = view.leading('elephant')", "must be one of VIZIER"),
        ("x = view.leading()", "write view.leading(symbol)"),
        ("x = view.alone()", "takes no brackets"),
        ("x = view.chance < 0.5", "needs brackets"),
        ("x = withdraw", "'withdraw' is not defined"),
        ("x = sum(1 for card in view.hand)", "square brackets"),
        ("view.score = 99", "view.score cannot be changed"),
        ("print(view.hand)", "prints only numbers and text"),
        ("import json", "imports at the top"),
        ("x = = 1", "invalid syntax"),
    ],
)
def test_what_cannot_be_compiled_is_told_briefly_with_the_file_and_line(command, line, cause):
    file = with_turn(f"first = view.visit\n{line}\nreturn WITHDRAW")
    message = command("simulate", file, "--run", "stored").refusal().partition("Error: ")[2]
    assert "me.py, line 6: " in message and cause in message
    assert len(message.splitlines()) <= 3
    assert not Path("stored").exists()


def test_a_shared_random_generator_is_refused():
    with pytest.raises(InputError, match="would not repeat"):
        resolve([with_turn("return WITHDRAW if random.random() < 0.5 else view.usual()")])


@both_ways
@pytest.mark.parametrize(
    ("fault", "cause"),
    [
        ("raise ValueError('oops')", r"raised ValueError: oops \(.*me\.py, line 6\)"),
        ("return view.play(view.display[0], view.display[1])", "illegal move: play"),
        ("return view.hand[0]", "must return WITHDRAW or a play"),
        ("return None", "must return WITHDRAW or a play"),
        ("return view.score_of(4)", "seat must be a seat"),
        ("return view.hand[99]", "IndexError"),
    ],
)
def test_a_fault_in_play_stops_the_run_with_the_name_game_and_move(plain, fault, cause):
    file = with_turn(f"if view.visit == 2:\n    {fault}\nreturn WITHDRAW")
    # Visit 1 takes three passes and five drafts.
    place = r"strategy 'me' failed in game 1, move 9 \(visit 2, seat 2\): .*"
    with pytest.raises(StrategyError, match=place + cause):
        played(file, plain)


def test_constant_lists_are_joined_and_not_added_item_by_item():
    file = written(LATE.replace("< STRIKE", "in EARLY + LATE") + "EARLY, LATE = [1, 2], [11, 12]")
    (strategy,) = resolve([file])
    assert not strategy.plain_python
    idle = ~played(strategy, deals=20).played.any(axis=(0, 1))
    assert (np.flatnonzero(idle) + 1).tolist() == [1, 2, 11, 12]


def test_a_line_that_might_change_its_meaning_is_named_and_played_as_python(command):
    file = with_turn("worth = [0]\nworth[0] += 0.5\nreturn WITHDRAW if worth[0] else view.usual()")
    done = command("simulate", file, "--games", 1, "--json")
    assert "me.py, line 6: a fraction would be cut" in done.err and "plain Python" in done.err
    assert not played(file, deals=1).played.any()


def test_a_number_that_outgrows_64_bits_stops_the_run():
    file = with_turn("return WITHDRAW if view.visit * 2**62 > 0 else view.usual()")
    with pytest.raises(StrategyError, match=r"visit 2.*64 bits \(me.py, line 5\)"):
        played(file)


@pytest.mark.parametrize("helper", ["settings", "kit.settings"])
def test_a_neighbour_comes_before_the_sessions_module_of_that_name(monkeypatch, helper):
    monkeypatch.syspath_prepend(Path.cwd())
    written("STRIKE = 4", helper.replace(".", "/") + ".py")
    sessions = import_module(helper)
    try:
        file = written(f"from {helper} import STRIKE\n" + LATE, "old/me.py")
        for strike in (3, 2):  # of one size, and written within a second
            written(f"STRIKE = {strike}", f"old/{helper.replace('.', '/')}.py")
            assert opening_passes(played(file, True, deals=2)) == strike - 1
        assert sys.modules[helper] is sessions
    finally:
        for name in (helper, "kit"):
            sys.modules.pop(name, None)


def test_a_file_that_the_plug_in_reads_is_no_place_for_an_output(command):
    written("3", "strike.toml")
    file = written(LATE.replace("greedy", "expert") + "STRIKE = int(open('strike.toml').read())")
    arguments = ("tune", file, "--plain-python", "--games", 9, "--out", "strike.toml")
    assert "a file that the plug-in reads" in command(*arguments).refusal()
