"""The pieces that results are told in, on a terminal and in a PDF alike. All hold plain text."""

from collections.abc import Callable, Sequence
from importlib import import_module
from typing import TYPE_CHECKING, NamedTuple

import pandas as pd

from tajsim.analyses.run import Run

if TYPE_CHECKING:
    from matplotlib.figure import Figure


class Text(NamedTuple):
    text: str
    strong: bool = False


class Grid(NamedTuple):
    """A table. The first `labels` columns are words; the rest are numbers, set to the right."""

    title: str
    headers: Sequence[str]
    rows: Sequence[Sequence[str]]
    note: str = ""
    labels: int = 1
    name: str = ""  # by which a report picks it


class Chart(NamedTuple):
    """A figure, drawn on demand, whose title states its finding; and the data that it shows."""

    name: str
    draw: "Callable[[], Figure]"
    data: pd.DataFrame
    caption: str = ""
    played_by: str = ""  # shown above it in a study, whose figures have different players


class Mark(NamedTuple):
    """An estimate in a small picture."""

    label: str
    estimate: float
    low: float
    high: float
    text: str = ""
    tone: str = ""  # or "strong", "good" or "bad"


class Picture(NamedTuple):
    """A few marks on one scale, from `least` to `most`. A missing mark keeps its place."""

    marks: Sequence[Mark | None]
    least: float
    most: float
    line: float | None = None  # dashed
    allowed: tuple[float, float] | None = None  # shaded
    title: str = ""


class Curve(NamedTuple):
    label: str
    text: str
    points: Sequence[tuple[float, float]]


class Curves(NamedTuple):
    """A small picture of a few lines, from 0 to `across` and from 0 to `most`."""

    curves: Sequence[Curve]
    across: float
    most: float
    line: float  # dashed
    allowed: float  # shaded up to here
    judged_at: float  # marked on the way across
    title: str


class Answer(NamedTuple):
    """A finding of a study's first page: a verdict of a few words, a picture, then the figure."""

    topic: str
    verdict: str
    evidence: str
    standing: str = ""  # how far it was checked
    firm: bool = False
    is_fault: bool = False
    picture: Picture | Curves | None = None
    ladder: Picture | None = None  # under the words for its trend
    flip: str = ""  # how weaker or stronger players reverse it


class Place(NamedTuple):
    """An edition in a ranking."""

    rank: int
    name: str
    changes: str
    better: str
    worse: str
    otherwise: str  # where nothing is either


def describe(run: Run) -> list[Text | Grid]:
    """A run in words and tables, from the module of `views` that has its command's name."""
    if not run.tables:
        return [Text(f"This run is partial. Its {run.facts['games']:,} games make no table.")]
    blocks: list[Text | Grid] = import_module(f"tajsim.reports.views.{run.command}").describe(run)
    if run.unfit:
        blocks.insert(0, Text(unfitness(run), strong=True))
    if run.partial:
        blocks.insert(0, Text("This run is partial: the figures are from the games that it has."))
    return blocks


def unfitness(run: Run) -> str:
    """The headline of a run in which a master failed its exam."""
    return f"{run.unfit} So these games do not show how strong players would play it."


def charts(run: Run) -> list[Chart]:
    """A run's figures, from the module of `figures` that has its command's name."""
    module = import_module(f"tajsim.reports.figures.{run.command}")
    return list(module.charts(run)) if run.tables else []
