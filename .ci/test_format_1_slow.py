"""The sample runs of format 1 that take too long for tests/cli/test_format_1.py."""

import json
from pathlib import Path

import pytest
from pypdf import PdfReader
from samples import LADDER, STUDIES, assert_as_pinned, assert_replays, assert_resumes, unpacked


@pytest.fixture
def runs(command, tmp_path):
    return unpacked(tmp_path)


@pytest.mark.parametrize("name", STUDIES)
def test_a_stored_study_replays_and_gives_its_pdf(command, runs, name):
    assert_replays(command, runs / name)
    assert_as_pinned(command("report", runs / name, "--json").json, runs, name)
    pages = [" ".join(page.extract_text().split()) for page in PdfReader("report.pdf").pages]
    assert len(pages) > 6
    assert "greedy" in pages[0]
    pinned = json.loads((runs / f"{name}.json").read_bytes())
    assert f"{pinned['games']:,}" in " ".join(pages)
    assert list(Path("report-data").glob("figure-*.csv"))


def test_a_ladder_with_search_resumes(command, runs):
    assert_replays(command, runs / LADDER)
    assert_resumes(command, runs, LADDER)
