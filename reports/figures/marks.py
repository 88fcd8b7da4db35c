"""The marks that many figures share: a headline, estimates with intervals, the even share."""

from collections.abc import Mapping, Sequence
from itertools import pairwise
from typing import Any

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.font_manager import FontProperties
from matplotlib.lines import Line2D
from matplotlib.textpath import text_to_path
from matplotlib.ticker import FuncFormatter, MaxNLocator

from tajsim.reports.figures.fonts import families_for
from tajsim.reports.figures.style import INK, QUIET, new_figure, styled, wrap_label

DASHED: dict[str, Any] = {"color": QUIET, "linewidth": 0.8, "linestyle": (0, (4, 3)), "zorder": 1}
_TITLE_SIZE = 9
_TITLE_LINE = 0.17  # inches
_LABEL_LINE = 0.14
_LEGEND_LETTERS_AN_INCH = 14


@styled()
def titled(title: str, height: float = 2.6) -> Figure:
    """An empty figure under its finding. `height` is in inches, without the title."""
    figure = new_figure(height)
    lines = _title_lines(title.removesuffix("."), 0.96 * 72 * figure.get_figwidth())
    figure.set_figheight(height + _TITLE_LINE * len(lines))
    figure.suptitle("\n".join(lines), x=0.005, ha="left", size=_TITLE_SIZE)
    return figure


def _title_lines(title: str, room: float) -> list[str]:
    font = FontProperties(family=families_for(title), size=_TITLE_SIZE, weight="bold")
    lines: list[str] = []
    for word in title.split():
        first, *rest = wrap_label(word, 44).split("\n")
        longer = f"{lines[-1]} {first}" if lines else ""
        if longer and text_to_path.get_text_width_height_descent(longer, font, False)[0] < room:
            lines[-1] = longer
        else:
            lines.append(first)
        lines += rest
    return lines


def panels(figure: Figure, titles: Sequence[str], *, sharey: bool = False) -> list[Axes]:
    """A row of axes, each under a quiet title."""
    row = list(figure.subplots(1, len(titles), sharey=sharey, squeeze=False)[0])
    for axes, title in zip(row, titles, strict=True):
        axes.set_title(title, size=8.5, weight="normal", color=QUIET)
    return row


def rows_height(labels: Sequence[str], width: int = 24, least: float = 0.24) -> float:
    """Inches for the rows of `interval_rows`, with room for the axis."""
    counts = [wrap_label(label, width).count("\n") + 1 for label in labels]
    # Labels are centred on their rows, so a tall one can lean on a short neighbour's room.
    lines = max(map(sum, pairwise([1, *counts, 1]))) / 2
    return 0.65 + len(labels) * max(least, _LABEL_LINE * lines + 0.06)


def interval_rows(
    axes: Axes,
    labels: Sequence[str],
    table: pd.DataFrame,
    column: str,
    colours: Sequence[str] | str = INK,
    width: int = 24,
) -> None:
    """A row for each label, from the top down: a dot at `column` and a bar from low to high."""
    rows = np.arange(len(labels))
    axes.hlines(rows, table["low"], table["high"], colors=colours, linewidth=1.6)
    axes.scatter(table[column], rows, c=colours, s=26, zorder=3)
    axes.set_yticks(rows, [wrap_label(label, width) for label in labels])
    axes.set_ylim(len(labels) - 0.4, -0.6)
    axes.tick_params(axis="y", length=0)
    axes.spines["left"].set_visible(False)
    axes.grid(axis="x")


def interval_line(
    axes: Axes, x: Any, table: pd.DataFrame, column: str, colour: str = INK, **look: Any
) -> None:
    """Dots at `column` over whole-numbered `x`, joined by a line, each with its interval."""
    axes.vlines(x, table["low"], table["high"], colors=colour, linewidth=1.1)
    axes.plot(x, table[column], **{"color": colour, "marker": "o", "markersize": 3.6, **look})
    axes.xaxis.set_major_locator(MaxNLocator(integer=True, min_n_ticks=1, nbins="auto"))
    axes.grid(axis="y")


def as_percent(axes: Axes, axis: str, unit: str = "%") -> None:
    """Label rates as percentages. Gaps between rates take no `unit`."""
    ruler = axes.xaxis if axis == "x" else axes.yaxis
    ruler.set_major_formatter(
        FuncFormatter(lambda rate, _: f"{100 * rate:z.4g}{unit}".replace("-", "−"))
    )


def even_share(axes: Axes, players: int, axis: str) -> None:
    """A dashed line at 1/players on the axis of win rates, which always shows a point each way."""
    even = 1 / players
    line = axes.axvline if axis == "x" else axes.axhline
    line(even, **DASHED)
    reach = [even - 0.01, even + 0.01]
    points = np.column_stack([reach, reach])
    axes.update_datalim(points, updatex=axis == "x", updatey=axis == "y")
    axes.autoscale_view()
    as_percent(axes, axis)


def legend_below(
    figure: Figure, colours: Mapping[str, str], markers: Sequence[str] | None = None
) -> None:
    """A key under the figure, which grows to hold it. Any name is shown as typed."""
    labels = [wrap_label(name, 26) for name in colours]
    longest = max(len(line) for label in labels for line in label.split("\n"))
    room = figure.get_figwidth() * _LEGEND_LETTERS_AN_INCH
    columns = max(1, min(len(labels), int(room / (longest + 7))))
    lines = max(label.count("\n") + 1 for label in labels)
    figure.set_figheight(figure.get_figheight() + 0.17 * lines * -(-len(labels) // columns))
    handles = [
        Line2D([], [], color=colour, marker=marker, markersize=5.5, linestyle="none")
        for colour, marker in zip(colours.values(), markers or "o" * len(labels), strict=False)
    ]
    key = figure.legend(
        handles, ["x"] * len(labels), loc="outside lower center", ncols=columns, handletextpad=0.1
    )
    for text, label in zip(key.get_texts(), labels, strict=True):
        text.set_text(label)
