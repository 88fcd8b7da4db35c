"""The examples of docs/python.md run, and its tables name what there is."""

import re
from pathlib import Path

import tajsim

PAGE = (Path(__file__).parents[1] / "docs" / "python.md").read_text("utf-8")


def first_column(heading):
    table = PAGE.partition(f"| {heading} |")[2].partition("\n\n")[0]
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
    assert first_column("Table") == set(names["run"].tables)


def test_every_key_of_a_view_is_described():
    view = tajsim.Game().view(1)
    assert first_column("Keys of a view") == set(view)
    assert first_column("Keys of a seat") == set(view["seats"][0])
