"""No option is dropped, no input is replaced, and no two outputs share a place."""

import os
from pathlib import Path

import click
import pytest
from running import bytes_in

import tajsim
from tajsim.cli import cli
from tajsim.simcore import outputs
from tajsim.simcore.files import read_text
from tajsim.simcore.guard import guarding

EDITION = 'extends = "standard"\n'
SCRIPT = 'format = 1\nextends = "greedy"\n[parameters]\nn = 1\n'
REBALANCE = "rebalance random --players 3 --games 300"


def write(files):
    for name, text in files.items():
        Path(name).parent.mkdir(exist_ok=True)
        Path(name).write_text(text)


@pytest.fixture
def no_play(monkeypatch):
    monkeypatch.setattr(
        "tajsim.analyses.request.Request.conduct", lambda *_: pytest.fail("it played")
    )


@pytest.mark.parametrize("name", cli.commands)
def test_an_option_that_takes_one_value_is_refused_twice(command, name):
    for each in cli.commands[name].params:
        if isinstance(each, click.Option) and not (each.multiple or each.is_flag):
            flag = each.opts[0]
            assert f"{flag} is given more" in command(name, flag, 3, f"{flag}=4").refusal()


@pytest.mark.parametrize(
    "arguments",
    [
        f"{REBALANCE} --edition house.toml --out box.toml",
        f"{REBALANCE} --edition house.toml --out t/../box.toml",
        f"{REBALANCE} --edition house.toml --out link.toml",
        f"{REBALANCE} --edition link.toml --out box.toml",
        f"{REBALANCE} --edition house.toml --out hard.toml",
        f"{REBALANCE} --edition t/rebalanced.toml --tables t",
        "rebalance me.toml:n=2 --out me.toml",
        "tune me.toml --edition house.toml --out box.toml",
        "tune expert --against me.toml --out me.toml",
        "tune t/tuned.toml --out new.toml --tables t",
        "fairness random --setup t/most-fair-setup.toml --out t",
        "report --edition report-data/edition.toml",
        "report --variant report-data/seat-fix.toml",
        "report --study study.toml --out study.pdf",
        "edition --edition house.toml --draw box.svg",
    ],
)
def test_an_input_is_not_replaced(command, no_play, arguments):
    write(dict.fromkeys(("box.toml", "t/rebalanced.toml"), EDITION))
    write(dict.fromkeys(("report-data/edition.toml", "report-data/seat-fix.toml"), EDITION))
    write({"house.toml": 'extends = "box.toml"', "me.toml": SCRIPT, "t/tuned.toml": SCRIPT})
    write({"t/most-fair-setup.toml": "format = 1", "study.toml": "format = 1"})
    for link, target in [("link.toml", "box"), ("box.svg", "box"), ("study.pdf", "study")]:
        Path(link).symlink_to(f"{target}.toml")
    os.link("box.toml", "hard.toml")
    before = bytes_in(".")
    assert "it is an input" in command(*arguments.split(), "--overwrite").refusal()
    assert bytes_in(".") == before


def test_a_file_that_a_plug_in_reads_is_an_input(command, no_play):
    plug_in = """from tajsim.strategies import Plugin
with open("numbers.toml") as file:
    me = Plugin(extends="greedy", parameters={"n": int(file.read())}, turn=lambda v: v.usual())
"""
    write({"me.py": plug_in, "numbers.toml": "3"})
    refusal = command("tune", "me.py", "--out", "numbers.toml").refusal()
    assert "a file that the plug-in reads" in refusal


def test_a_function_guards_its_inputs_for_the_length_of_one_call(command):
    write({"box.toml": EDITION, "house.toml": 'extends = "box.toml"'})
    small = {"players": 3, "games": 300, "jobs": 1, "out": "box.toml"}
    with pytest.raises(tajsim.InputError, match=r"the edition file box\.toml"):
        tajsim.rebalance("random", edition="house.toml", **small)
    run = tajsim.rebalance("random", overwrite=True, **small)
    assert Path("box.toml").read_text() == run.files["rebalanced.toml"]


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (f"{REBALANCE} --out a.toml --run a.toml", "clash"),
        (f"{REBALANCE} --out a.toml --run a.toml/r", "clash"),
        (f"{REBALANCE} --out a.toml --tables a.toml", "clash"),
        (f"{REBALANCE} --out t/rebalanced.toml --tables t", "clash"),
        ("report --run report.pdf", "clash"),
        ("simulate random --run r --out r/games", "the stored games of r"),
        ("simulate random --run r --out r/run.json", "the stored games of r"),
    ],
)
def test_clashing_outputs_are_refused_before_play(command, no_play, arguments, cause):
    assert cause in command(*arguments.split()).refusal()
    assert list(Path().iterdir()) == []


def test_nothing_is_written_among_a_stored_runs_games(command):
    command("simulate", "random", "--games", 1, "--run", "r")
    Path("game.html").symlink_to("r/run.json")
    before = bytes_in("r")
    for arguments in ("analyse r --out r/deals", "replay r --game 1 --html game.html"):
        assert "the stored games of r" in command(*arguments.split(), "--overwrite").refusal()
    assert bytes_in("r") == before


def test_a_clash_that_was_not_foreseen_loses_neither_file(command):
    write({"sheet.csv": "mine"})
    with guarding():
        read_text("sheet.csv", "score sheet")
        assert outputs.save("sheet.csv", "result") == Path("sheet-2.csv")
    assert [Path(name).read_text() for name in ("sheet.csv", "sheet-2.csv")] == ["mine", "result"]


@pytest.mark.parametrize("exists", [True, False])
def test_a_link_is_written_through(command, exists):
    write({"shared/real.toml" if exists else "shared/other": "old"})
    Path("link.toml").symlink_to("shared/real.toml")
    assert command(*REBALANCE.split(), "--out", "link.toml", "--overwrite").status == 0
    assert Path("link.toml").is_symlink()
    assert "extends" in Path("shared/real.toml").read_text()


def test_a_private_file_stays_private(tmp_path):
    (path := tmp_path / "mine.toml").touch(0o600)
    assert outputs.save(path, "new").stat().st_mode & 0o777 == 0o600


@pytest.mark.parametrize(("refusals", "text"), [(3, "new"), (4, "old")])
def test_a_file_that_a_reader_holds_open_is_tried_again(tmp_path, monkeypatch, refusals, text):
    """As on Windows."""
    replace, left = os.replace, [PermissionError(13, "Access is denied")] * refusals

    def held_open(draft, target):
        if left:
            raise left.pop()
        replace(draft, target)

    path = outputs.save(tmp_path / "run.json", "old")
    monkeypatch.setattr(outputs, "_PAUSES", (0, 0, 0))
    monkeypatch.setattr(Path, "replace", held_open)
    if text == "old":
        with pytest.raises(tajsim.TajsimError, match="Access is denied"):
            outputs.save(path, "new")
    else:
        outputs.save(path, "new")
    assert [each.read_text() for each in tmp_path.iterdir()] == [text]
