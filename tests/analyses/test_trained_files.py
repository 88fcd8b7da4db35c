"""Using a file such as `train` writes."""

import sys
from pathlib import Path

import pytest

from tajsim import InputError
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
