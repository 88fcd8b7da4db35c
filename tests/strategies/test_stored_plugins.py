"""A stored run holds a plug-in's code, and executes it only with the file or the flag."""

import shutil
from pathlib import Path

import pytest
from running import editing_manifest

import tajsim
from tajsim.simcore.errors import InputError
from tajsim.strategies import WITHDRAW, Plugin
from tajsim.strategies.plugins import sources

TELLTALE = """from tajsim.strategies import WITHDRAW, Plugin

def turn(view):
    open("executed", "w").close()
    return WITHDRAW if view.visit < 3 else view.usual()

me = Plugin(extends="greedy", turn=turn)
"""
EXECUTED = Path("executed")


@pytest.fixture(params=["", "open('executed', 'w').close()\n"], ids=["as text", "pickled"])
def stored(request, command):
    """The run `stored` of me.py, as a new process would find it."""
    Path("me.py").write_text(TELLTALE + request.param)
    options = ("--games", 3, "--seed", 1, "--run", "stored", "--plain-python", "--json")
    result = command("simulate", "me.py", "greedy", "greedy", *options).json
    EXECUTED.unlink()
    sources._alive.clear()
    return result


def test_analysing_needs_no_file_and_executes_nothing(command, stored):
    Path("me.py").unlink()
    assert command("analyse", "stored", "--json").json["win_rates"] == stored["win_rates"]
    assert set(tajsim.load("stored").games.strategy) == {"me", "greedy"}
    assert not EXECUTED.exists() and not sources._alive


def test_replay_takes_the_unchanged_file(command, stored):
    assert command("replay", "stored", "--game", 1).status == 0
    assert EXECUTED.exists()


@pytest.mark.parametrize("change", ["is gone", "has changed"])
def test_without_the_file_playing_again_needs_the_flag(command, stored, change):
    Path("me.py").unlink()
    if change == "has changed":
        Path("me.py").write_text(TELLTALE.replace("3", "4"))
    for again in (("replay", "stored", "--game", 1), ("resume", "stored", "--games", 6)):
        message = command(*again).refusal()
        assert change in message and "--trust-code" in message
    assert not EXECUTED.exists()
    assert command("replay", "stored", "--game", 1, "--trust-code").status == 0
    assert EXECUTED.exists()


def test_a_file_inside_the_run_is_not_the_users_own(command, stored):
    shutil.move("me.py", "stored")
    with editing_manifest("stored") as manifest:
        manifest["arms"][0]["lineup"][0]["definition"]["code"]["file"] = "stored/me.py"
    assert "--trust-code" in command("replay", "stored", "--game", 1).refusal()
    assert not EXECUTED.exists()


def test_a_notebooks_plug_in_replays_in_its_session_and_elsewhere_needs_the_flag(tmp_path):
    plugin = Plugin(extends="greedy", turn=lambda view: WITHDRAW)
    tajsim.simulate(plugin, games=1, run=tmp_path / "run", plain_python=True)
    records = tajsim.replay(tmp_path / "run", 1)
    sources._alive.clear()
    with pytest.raises(InputError, match="another Python session"):
        tajsim.replay(tmp_path / "run", 1)
    assert tajsim.replay(tmp_path / "run", 1, trust_code=True) == records
