"""`calibrate` tells the two strong players apart, and a study keeps its playtests."""

from pathlib import Path

import pytest
from commands import SHEET
from pypdf import PdfReader
from studies import study_file

import tajsim


@pytest.mark.parametrize("name", ["expert", "master"])
def test_it_finds_who_made_the_sheets(name, tmp_path):
    sheets = tajsim.simulate(name, games=200, seed=7, run=tmp_path / "r").games
    run = tajsim.calibrate(sheets, games=1000, seed=1)
    assert run.strategies == ["random", "greedy", "expert", "master"]
    assert (run.closest, run.verdict) == (name, "fits")


def test_a_study_keeps_its_playtests(command, monkeypatch):
    monkeypatch.setattr("tajsim.analyses.playtests.calibration.LADDER", ("greedy", "expert"))
    playing = ("report", "--study", study_file(Path()), "--seed", 1, "--run", "r", "--playtests")
    assert "no such file" in command(*playing, "absent.csv").refusal()
    assert not Path("r").exists()
    assert command(*playing, SHEET, "--json").json["playtests"]["closest"] == "expert"
    assert command("report", "r", "--out", "again.pdf").status == 0
    for pdf in ("report.pdf", "again.pdf"):
        text = " ".join(page.extract_text() for page in PdfReader(pdf).pages)
        assert "8 real games from published.csv" in " ".join(text.split())
