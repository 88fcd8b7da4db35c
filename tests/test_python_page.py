"""The examples of docs/python.md and comparing.md run, and their tables name what there is."""

import re
from pathlib import Path

import pytest

import tajsim

DOCS = Path(__file__).parents[1] / "docs"
PAGE, COMPARING = ((DOCS / name).read_text("utf-8") for name in ("python.md", "comparing.md"))


def first_column(heading, page=PAGE):
    table = page.partition(f"| {heading} |")[2].partition("\n\n")[0]
    cells = re.findall(r"^\| (.*?) \|", table, re.MULTILINE)
    return set(re.findall(r"`(\w+)", " ".join(cells)))


def test_the_examples_run_in_order(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    names = {}
    for example in re.findall(r"```python\n(.*?)```", PAGE, re.DOTALL):
        exec(example, names)
    assert names["figures"] and all(path.stat().st_size for path in names["paths"])
    assert names["record"]["game"] == 7
    assert names["game"].over and names["env"].game.over
    assert set(names["lesson"].win_rates.strategy) == {"pupil", "random"}
    assert first_column("Table") == set(names["run"].tables)
    for run in (names["duel"], names["field"], names["tuning"]):
        assert first_column(f"`{run.command}` table", COMPARING) == set(run.tables)
    assert Path("game.html").exists() and Path("mine.toml").exists()


@pytest.mark.slow
def test_the_commands_of_the_page_on_comparing_run_in_order(command):
    """At a few games each."""
    for line in re.findall(r"^tajsim (.*)", COMPARING, re.MULTILINE):
        name, *arguments = re.sub(r" --games \d+", "", line).split()
        if name in ("compare", "tournament", "tune"):
            arguments += ["--games", 40, "--jobs", 1]
        finished = command(name, *arguments)
        assert finished.status == 0, (line, finished.err)
    assert {"field.pdf", "patient.toml", "puzzle.html", "tables"} <= {*map(str, Path().iterdir())}


def test_every_key_of_a_view_is_described():
    view = tajsim.Game().view(1)
    assert first_column("Keys of a view") == set(view)
    assert first_column("Keys of a seat") == set(view["seats"][0])
