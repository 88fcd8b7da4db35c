"""Using a file such as `train` writes, and being told where a master has not been trained."""

import sys
from pathlib import Path

import pytest

from tajsim import InputError
from tajsim.analyses.untrained import warn_of_untrained
from tajsim.simcore.edition import load_edition
from tajsim.strategies.definition import Definition
from tajsim.strategies.finding import find
from tajsim.strategies.loading import resolve
from tajsim.strategies.master.storing import shipped, to_text

NETWORK = to_text(shipped("master-twin@1", 3), 3)
PLUGIN = "from tajsim.strategies import Plugin\nme = Plugin(extends={!r})\n"


@pytest.fixture(autouse=True)
def _trained_file(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("in").mkdir()
    text = f'format = 1\nextends = "master"\n[players.3]\nnetwork = "{NETWORK}"\n'
    Path("in/mine.toml").write_text(text)


def test_a_plug_in_extends_a_trained_file_beside_it():
    Path("in/me.py").write_text(PLUGIN.format("mine.toml:effort=0"))
    found = find("in/me.py").definition
    assert (found.networks, found.weights) == ({"3": NETWORK}, {"effort": 0})
    assert found.code


@pytest.mark.parametrize(
    ("extends", "cause"),
    [("hoarder", "only weights and"), ("me.py", "only weights and"), ("loop.toml", "itself")],
)
def test_a_plug_in_extends_no_rules_and_no_code(extends, cause):
    Path("loop.toml").write_text('format = 1\nextends = "me.py"\n')
    Path("me.py").write_text(PLUGIN.format(extends))
    with pytest.raises(InputError, match=cause):
        find("me.py")


def test_a_network_is_printed_to_a_file_but_not_to_a_terminal(command, monkeypatch):
    Path("copy.toml").write_text(command("strategies", "in/mine.toml").out)
    assert Definition.of(resolve(["copy.toml"])[0]).networks == {"3": NETWORK}
    monkeypatch.setattr(sys.stdout, "isatty", lambda: True)
    shown = command("strategies", "in/mine.toml").out
    assert "left out" in shown and len(shown) < 200


@pytest.mark.parametrize(
    ("strategy", "players", "settings", "words"),
    [
        ("master", 4, [], None),
        ("master", 4, ["rules.visits=12", "rules.starting_points=[0,1]"], None),
        ("master", 4, ["players.3.rules.hand_limit=4"], None),
        ("expert", 4, ["rules.hand_limit=4"], None),
        ("in/mine.toml", 3, ["rules.hand_limit=4"], None),
        ("master", 4, ["rules.hand_limit=4"], "master learnt the standard rules"),
        ("master", 4, ["specials.points.points=3"], "master learnt the standard rules"),
        ("in/mine.toml", 4, [], "mine was trained for 3 players. With 4"),
    ],
)
def test_a_master_that_has_not_learnt_the_game_is_warned_of(
    monkeypatch, strategy, players, settings, words
):
    said = []
    monkeypatch.setattr("tajsim.simcore.progress._current", [type("W", (), {"warn": said.append})])
    warn_of_untrained([(resolve([strategy])[0], players)] * 2, load_edition(None, settings))
    assert [words in each for each in said] == [True] * bool(words)


@pytest.mark.slow
def test_commands_give_that_warning(command):
    shared = ("--set", "rules.visits=2", "--seed", 1, "--jobs", 1)
    played = command("simulate", "master:effort=0", "--games", 1, "--run", "run", *shared)
    reviewed = command("review", "run", "--game", 1, "--seat", 1, "--effort", 0.1)
    assert all("learnt the standard rules" in each.err for each in (played, reviewed))
