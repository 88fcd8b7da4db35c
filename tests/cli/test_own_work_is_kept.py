"""An output replaces only what tajsim wrote and nobody edited, unless it is told to."""

import os
from pathlib import Path

import pytest
from running import bytes_in

import tajsim
from tajsim.simcore import outputs
from tajsim.simcore.files import read_text
from tajsim.simcore.guard import guarding

MINE = "# my own work\n"
TABLES = ("simulate", "random", "--games", 5, "--out", "t", "--seed")


@pytest.mark.parametrize(
    "arguments",
    [
        "tune hoarder --only strike --out me.toml",
        "rebalance random --out me.toml",
        "report r --out me.pdf",
        "replay r --game 1 --html me.html",
        "review r --game 1 --html me.html",
        "edition --draw me.svg",
    ],
)
def test_a_file_written_by_hand_is_refused_before_any_work(command, arguments):
    command("simulate", "random", "--games", 1, "--run", "r")
    Path(arguments.split()[-1]).write_text(MINE)
    before = bytes_in(".")
    assert "--overwrite" in command(*arguments.split()).refusal()
    assert bytes_in(".") == before


def test_an_output_is_replaced_until_it_is_edited_and_then_only_when_told(command):
    command("simulate", "random", "--games", 3, "--run", "r")
    page, replay = Path("game.html"), ("replay", "r", "--html", "game.html", "--game")
    assert command(*replay, 1).status == 0
    first = page.read_bytes()
    assert command(*replay, 2).status == 0
    assert page.read_bytes() != first
    page.write_bytes(edited := page.read_bytes() + b"<!-- a note -->")
    command(*replay, 1).refusal()
    with pytest.raises(tajsim.InputError, match="your own work"):
        tajsim.replay("r", 1, html=page)
    assert page.read_bytes() == edited
    tajsim.replay("r", 1, html=page, overwrite=True)
    assert page.read_bytes() == first


def test_an_edited_table_in_a_folder_stays_and_the_new_one_goes_beside_it(command, monkeypatch):
    monkeypatch.setattr("tajsim.reports.export.charts", lambda run: [])
    command(*TABLES, 1)
    before = bytes_in("t")
    Path("t/seats.csv").write_text(MINE)
    assert "seats-2.csv" in command(*TABLES, 2).err
    after = bytes_in("t")
    assert after.keys() - before.keys() == {Path("t/seats-2.csv")}
    assert after[Path("t/seats.csv")].decode().split() == MINE.split()
    assert after[Path("t/scoring.csv")] != before[Path("t/scoring.csv")]
    command(*TABLES, 1, "--overwrite")
    assert Path("t/seats.csv").read_bytes() == before[Path("t/seats.csv")]


def test_a_file_that_is_edited_during_play_stays(command):
    with guarding():
        outputs.check_writable(outputs.save("out.toml", "first"))
        Path("out.toml").write_text(MINE)
        assert outputs.save("out.toml", "second") == Path("out-2.toml")
    assert Path("out.toml").read_text() == MINE


@pytest.mark.parametrize("read_first", [True, False])
def test_a_continued_file_is_written_in_place_and_stays_the_users_own(command, read_first):
    Path("both.toml").write_text(MINE)
    with guarding():
        if read_first:
            read_text("both.toml", "script")
        outputs.check_writable("both.toml", continuing=True)
        outputs.save("both.toml", read_text("both.toml", "script") + "more")
    assert Path("both.toml").read_text() == MINE + "more"
    with pytest.raises(tajsim.InputError, match="your own work"):
        outputs.check_writable("both.toml")


def test_a_continued_file_that_changes_meanwhile_stays(command):
    outputs.save("both.toml", "three")
    with guarding():
        outputs.check_writable("both.toml", continuing=True)
        Path("both.toml").write_text("three, four")
        assert outputs.save("both.toml", "three, five") == Path("both-2.toml")
    assert Path("both.toml").read_text() == "three, four"


def test_a_table_that_another_program_holds_is_refused_before_play(command, monkeypatch):
    """As Excel does on Windows."""
    outputs.save("t/seats.csv", "a table")
    usual = Path.open

    def held(path, mode="r", *arguments, **options):
        if path.name == "seats.csv" and "+" in mode:
            raise PermissionError(13, "Permission denied")
        return usual(path, mode, *arguments, **options)

    monkeypatch.setattr(Path, "open", held)
    assert "open in another program" in command(*TABLES, 1).refusal()


def test_a_result_is_on_the_disk_before_it_replaces_the_old_one(tmp_path, monkeypatch):
    path, seen = outputs.save(tmp_path / "out.toml", "old"), []
    monkeypatch.setattr(
        os, "fsync", lambda fd: seen.append((os.fstat(fd).st_size, path.read_text()))
    )
    outputs.save(path, "newer")
    assert seen == [(len("newer"), "old")]
