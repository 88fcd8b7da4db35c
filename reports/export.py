"""A run's tables and figures as files."""

import io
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
_FORMULA_STARTS = ("=", "+", "-", "@", "\t", "\r")


def figures(run: Run) -> "dict[str, Figure]":
    """A run's matplotlib figures, by name."""
    return {chart.name: chart.draw() for chart in charts(run)}


def export(run: Run, folder: FilePath, format: str = "csv") -> list[Path]:
    """Write each of a run's tables as CSV or Parquet, its figures as PNG, and its `files`."""
    if format not in FORMATS:
        raise InputError(unknown("format", format, FORMATS))
    check_writable(folder, is_folder=True)
    encode = as_csv if format == "csv" else lambda table: table.to_parquet(index=False)
    paths = [
        save(Path(folder, f"{name}.{format}"), encode(table)) for name, table in run.tables.items()
    ]
    paths += [save(Path(folder, name), text) for name, text in run.files.items()]
    for name, figure in figures(run).items():
        image = io.BytesIO()
        figure.savefig(image, format="png", dpi=150)
        paths.append(save(Path(folder, f"{name}.png"), image.getvalue()))
    return paths


def as_csv(table: pd.DataFrame) -> bytes:
    """Text that a spreadsheet would run as a formula gets an apostrophe; a BOM keeps accents."""

    def inert(cell: object) -> object:
        is_risky = isinstance(cell, str) and cell.lstrip(" ").startswith(_FORMULA_STARTS)
        return f"'{cell}" if is_risky else cell

    safe = table.astype(object).map(inert).rename(columns=inert)
    return str(safe.to_csv(index=False)).encode("utf-8-sig")
