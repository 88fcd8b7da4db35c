"""The editions and positions that `new` writes work, and so does each line that they suggest."""

import re
from pathlib import Path

import pytest

from tajsim.simcore.edition import load_edition


def uncomment(file):
    text = re.sub(r"(?m)^# (?=\[|\S+ = )", "", Path(file).read_text())
    Path(file).write_text(text)


def test_the_starter_edition(command):
    assert "whatif --variant mine.toml" in command("new", "edition", "mine.toml").out
    assert load_edition("mine.toml").rules.starting_hand == 7
    uncomment("mine.toml")
    edition = load_edition("mine.toml")
    assert (edition.rules.connection_points, len(edition.house_rules)) == (2, 1)


@pytest.mark.slow
def test_the_starter_position(command):
    command("new", "position", "now.toml")
    advise = ("advise", "now.toml", "--effort", 0.1, "--jobs", 1, "--json")
    assert "withdraw" in [row["move"] for row in command(*advise).json["moves"]]
    Path("mine.toml").write_text('extends = "standard"')
    uncomment("now.toml")
    assert all(row["move"].startswith("draft") for row in command(*advise).json["moves"])


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        ("edition", "give one file"),
        ("edition a.toml b.toml", "give one file"),
        ("editon a.toml", "'edition'"),
        ("position a.py", "must end in .toml"),
    ],
)
def test_a_wrong_request_writes_nothing(command, words, cause):
    assert cause in command("new", *words.split()).refusal()
    assert list(Path().iterdir()) == []
