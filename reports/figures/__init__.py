"""Figures, all in one look."""

from tajsim.reports.figures.board import draw_board
from tajsim.reports.figures.components import draw_edition
from tajsim.reports.figures.style import (
    new_figure,
    save_figure,
    strategy_colours,
    styled,
    wrap_label,
)

__all__ = [
    "draw_board",
    "draw_edition",
    "new_figure",
    "save_figure",
    "strategy_colours",
    "styled",
    "wrap_label",
]
