"""Marks that the lab's figures share: changes around a line at no change."""

from collections.abc import Sequence

import pandas as pd
from matplotlib.axes import Axes
from matplotlib.ticker import FuncFormatter, MaxNLocator

from tajsim.reports.figures.marks import DASHED, interval_rows
from tajsim.reports.figures.style import INK, RULE

CLEAR_OR_NOT = "Dark marks stay clear of 0 after allowing for all the comparisons."
SEAT_GAP = "Best seat's win rate less the worst's, in percentage points"


def reference_line(axes: Axes, at: float = 0.0) -> None:
    axes.axvline(at, **DASHED)


def change_rows(
    axes: Axes, labels: Sequence[str], table: pd.DataFrame, *, is_rate: bool, width: int = 24
) -> None:
    """`estimate` from `low` to `high`, pale where it is not `clear`."""
    colours = [INK if clear else RULE for clear in table["clear"]]
    interval_rows(axes, labels, table, "estimate", colours, width)
    reference_line(axes)
    scale = 100 if is_rate else 1
    axes.xaxis.set_major_locator(MaxNLocator(nbins="auto", steps=[1, 2, 5, 10]))
    axes.xaxis.set_major_formatter(
        FuncFormatter(lambda x, _: f"{scale * x:+.4g}".replace("-", "−") if abs(x) > 1e-12 else "0")
    )
