"""A run's tables and figures as files."""

import re
from pathlib import Path
from typing import TYPE_CHECKING

import pandas as pd

from tajsim.analyses.run import Run
from tajsim.reports.blocks import charts
from tajsim.simcore.errors import InputError, unknown
from tajsim.simcore.files import FilePath
from tajsim.simcore.outputs import check_writable, save

if TYPE_CHECKING:
    from matplotlib.figure import Figure

FORMATS = ("csv", "parquet")
# The names in each command's `Run.files`, so that a clash with an input is found before play.
MADE = {
    "tune": ("tuned.toml",),
    "train": ("trained.toml",),
    "rebalance": ("rebalanced.toml", "runner-up-*.toml"),
    "fairness": ("*-fair-setup.toml",),
    "report": ("edition.toml", "*-fix.toml", "*-fair-setup.toml"),
}
_FORMULA = re.compile(r"[\t\r]|\s*[=+@＝＋＠－-]")


def figures(run: Run) -> "dict[str, Figure]":
    """A run's matplotlib figures, by name.

    Args:
        run: What a command or `load` gave.
    """
    return {chart.name: chart.draw() for chart in charts(run)}


def check_export(folder: FilePath | None, format: str | None, command: str = "") -> None:
    """Refuse, before any game is played, a folder of tables that could not be written."""
    if format and format not in FORMATS:
        raise InputError(unknown("format", str(format), FORMATS))
    if folder is not None:
        check_writable(folder, is_folder=True, names=MADE.get(command, ()))
    elif format:
        raise InputError("--format is for a folder of tables, but none was named")


def export(run: Run, folder: FilePath, format: str = "csv") -> list[Path]:
    """Write each of a run's tables as CSV or Parquet, its figures as PNG, and its `files`.

    Args:
        run: What a command or `load` gave.
        folder: Where to write them. It is made if need be.
    """
    format = format or "csv"
    check_export(folder, format)
    encode = as_csv if format == "csv" else as_parquet
    paths = [
        save(Path(folder, f"{name}.{format}"), encode(table)) for name, table in run.tables.items()
    ]
    paths += [save(Path(folder, name), text) for name, text in run.files.items()]
    from tajsim.reports.figures.style import save_figure

    for chart in charts(run):
        paths.append(save_figure(chart.draw(), Path(folder, f"{chart.name}.png"), chart.caption))
    return paths


def as_csv(table: pd.DataFrame) -> bytes:
    """Text that a spreadsheet would run as a formula gets an apostrophe; a BOM marks accents."""

    def inert(cell: object) -> object:
        return f"'{cell}" if isinstance(cell, str) and _FORMULA.match(cell) else cell

    safe = table.rename(columns=inert)
    for name, column in safe.select_dtypes(exclude=["number", "bool"]).items():
        safe[name] = column.astype(object).map(inert)
    text = str(safe.to_csv(index=False, lineterminator="\r\n"))
    return text.encode("ascii" if text.isascii() else "utf-8-sig")


def as_parquet(table: pd.DataFrame) -> bytes:
    """A column that mixes kinds, such as the values of several keys, is written as text."""
    mixed = [name for name in table if pd.api.types.infer_dtype(table[name]).startswith("mixed")]
    texts = {name: table[name].map(str, na_action="ignore") for name in mixed}
    return bytes(table.assign(**texts).to_parquet(index=False))
