import csv
import io
import json
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from matplotlib.image import imread

import tajsim
from tajsim.reports.export import as_csv, as_parquet
from tajsim.reports.figures.style import new_figure, save_figure

SIMULATE = ("simulate", "greedy", "random", "random", "--games", 30, "--seed", 1, "--json")


@pytest.mark.parametrize("kind", ["object", "string", "category"])
def test_no_text_is_a_formula_in_a_spreadsheet(kind):
    risky = ["=1+1", "+2", "-x", "@SUM(A1)", " =1", "\t1", "\r=1", "\n=1", '=A1&",x"']
    table = pd.DataFrame({"=name": pd.Series([*risky, "a=b", "é"], dtype=kind), "gain": -1.5})
    text = as_csv(table).decode("utf-8-sig")
    header, *rows = csv.reader(io.StringIO(text, newline=""))
    assert header == ["'=name", "gain"]
    assert rows == [[name, "-1.5"] for name in (*(f"'{each}" for each in risky), "a=b", "é")]


def test_only_a_file_with_accents_has_a_byte_order_mark():
    assert as_csv(pd.DataFrame({"seat": pd.array([1, None]), "a": 2})) == b"seat,a\r\n1,2\r\n,2\r\n"
    assert as_csv(pd.DataFrame({"name": ["é"]})) == b"\xef\xbb\xbfname\r\n\xc3\xa9\r\n"


def test_parquet_keeps_text_as_it_is_and_takes_mixed_columns():
    table = pd.DataFrame({"name": ["=1+1", "b", "c"], "value": [3, "trailing", None]})
    back = pd.read_parquet(io.BytesIO(as_parquet(table)))
    assert back["name"].tolist() == ["=1+1", "b", "c"]
    assert back["value"].dropna().tolist() == ["3", "trailing"]


@pytest.mark.parametrize(("format", "read"), [("csv", pd.read_csv), ("parquet", pd.read_parquet)])
def test_out_holds_every_table_of_the_json(command, format, read):
    result = command(*SIMULATE, "--out", "my/tables", "--format", format).json
    tables = {name for name, value in result.items() if isinstance(value, list)} - {"lineup"}
    assert {path.stem for path in Path("my/tables").glob(f"*.{format}")} == tables
    for name in ("win_rates", "seats", "scoring"):
        pd.testing.assert_frame_equal(
            read(f"my/tables/{name}.{format}"), pd.DataFrame(result[name])
        )
    assert any(Path("my/tables").glob("*.png"))


def test_json_has_null_for_what_is_missing_or_infinite():
    run = tajsim.simulate("random", games=1, seed=1)
    run.facts["saved"] = [np.float64("inf"), np.int64(3)]
    run.tables["odd"] = pd.DataFrame({"a": [np.nan, -np.inf], "b": pd.array([1, None])})
    result = json.loads(run.to_json())
    assert result["saved"] == [None, 3]
    assert result["odd"] == [{"a": None, "b": 1}, {"a": None, "b": None}]


def test_a_caption_goes_below_a_figure_and_moves_nothing(tmp_path):
    def pixels(caption):
        figure = new_figure()
        figure.subplots().plot([1, 2], label="greedy")
        figure.legend(loc="outside lower center")
        return imread(save_figure(figure, tmp_path / "figure.png", caption))[..., :3]

    bare, captioned = pixels(""), pixels("Played by $greedy$. " * 12)
    below = len(bare)
    legend = slice(below * 9 // 10, below)
    assert captioned[legend].mean() == pytest.approx(bare[legend].mean(), abs=0.001)
    assert bare[legend].mean() < 0.998
    assert captioned[below:].min() < 0.5
    assert captioned[-3:].min() == 1


def test_a_function_takes_its_commands_options_for_tables(tmp_path, monkeypatch):
    monkeypatch.setattr("tajsim.reports.export.charts", lambda run: [])
    quick = {"games": 3, "seed": 1, "format": "parquet"}
    run = tajsim.simulate(["greedy", "random", "random"], out=tmp_path / "a", **quick)
    pd.testing.assert_frame_equal(pd.read_parquet(tmp_path / "a/win_rates.parquet"), run.win_rates)
    tajsim.tune("hoarder", only="keep", out=tmp_path / "t.toml", tables=tmp_path / "b", **quick)
    assert (tmp_path / "t.toml").is_file() and (tmp_path / "b/weights.parquet").is_file()


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"gmes": 3}, "did you mean 'games'"),
        ({"out": __file__}, "it is a file"),
        ({"out": "tables", "format": "xlsx"}, "unknown format"),
        ({"format": "csv"}, "none was named"),
    ],
)
def test_a_function_refuses_a_bad_option_before_it_plays(tmp_path, options, cause):
    with pytest.raises(tajsim.InputError, match=cause):
        tajsim.simulate("random", run=tmp_path / "run", **options)
    assert not (tmp_path / "run").exists()
