"""The board as a schematic map, plain or as a heat map."""

import math
from collections.abc import Mapping
from typing import Any

import matplotlib
from matplotlib.axes import Axes
from matplotlib.backend_bases import RendererBase
from matplotlib.cm import ScalarMappable
from matplotlib.collections import LineCollection
from matplotlib.colors import Normalize, to_hex, to_rgb
from matplotlib.patches import PathPatch
from matplotlib.path import Path
from matplotlib.text import Text

from tajsim.reports.board_layout import BoardLayout, Points, lay_out_board
from tajsim.reports.figures.style import DIVERGING, INK, QUIET, SEQUENTIAL, styled, wrap_label
from tajsim.simcore.edition import Board, Edition
from tajsim.simcore.errors import InputError, unknown

LAND = "#efe8d8"
NO_VALUE = "#ececec"
CAPITAL = "#f3c64b"
KEY = "Round: a city. Square: a fortress. Heavy frame: the capital."

_LETTER_WIDTH = 0.62  # of the font size


class _MapText(Text):
    """Text sized in the board's units, so that it fits however large the axes turn out."""

    def __init__(self, at: Points, text: str, size: float, room: float, **look: Any) -> None:
        longest_word = min(max(map(len, text.split())), 14)
        wrapped = wrap_label(text, max(8, longest_word, math.isqrt(3 * len(text))))
        super().__init__(at[0], at[1], wrapped, ha="center", va="center_baseline", **look)
        longest = max(map(len, wrapped.splitlines()))
        self.board_size = min(size, room / (_LETTER_WIDTH * longest))
        self.set(in_layout=False, clip_on=False, linespacing=1.0)

    def draw(self, renderer: RendererBase) -> None:
        (left, _), (right, _) = self.get_transform().transform([(0, 0), (1, 0)])
        self.set_fontsize(self.board_size * (right - left) / renderer.points_to_pixels(1))
        super().draw(renderer)


@styled()
def draw_board(
    axes: Axes,
    edition: Edition,
    heat: Mapping[str, float] | None = None,
    label: str = "",
    *,
    centre: float | None = None,
    least_reach: float = 0.0,
) -> None:
    """Draw the provinces, roads and cities, with `heat` as colours under a bar titled `label`.

    `heat` maps names of cities or of provinces to values; a place left out, or NaN, is grey.
    With `centre`, such as an even share, the scale runs from blue below it to red above.
    It runs at least `least_reach` each way, so that mere noise stays pale.
    """
    board = edition.board
    layout = lay_out_board(board.provinces, board.roads)
    values = _checked(heat or {}, board)
    colours = _add_scale(axes, values, label, centre, least_reach) if values else {}
    # A province and a city may share a name: the other keys say which is meant.
    by_city = not set(values) <= set(board.provinces)
    city_colours = {name: colours[name] for name in colours if by_city and name in board.cities}
    land_colours = {name: colours[name] for name in colours if name not in city_colours}

    for province, cells in layout.regions.items():
        colour = land_colours.get(province, LAND if heat is None else NO_VALUE)
        shape = Path.make_compound_path(*(Path([*cell, cell[0]], closed=True) for cell in cells))
        # Grey alone would pass for the middle of a scale.
        hatch = "////" if land_colours and province not in land_colours else None
        axes.add_patch(PathPatch(shape, fc=colour, ec="white", lw=0, hatch=hatch, gid=province))
        ink = _ink_on(colour) if province in land_colours else QUIET
        spot = layout.province_labels[province]
        axes.add_artist(_MapText(spot, province, 3.0, 8, color=ink, style="italic", zorder=3))
    if land_colours:
        axes.add_collection(LineCollection(layout.roads, colors="white", linewidths=1.9))
    axes.add_collection(LineCollection(layout.roads, colors="#57514a", linewidths=0.9))

    plain = NO_VALUE if city_colours else "white"
    for city in layout.cities:
        colour = CAPITAL if city == board.capital and heat is None else plain
        _draw_city(axes, board, layout, city, city_colours.get(city, colour))
    axes.set(xlim=(0, layout.width), ylim=(layout.height, 0), aspect="equal")
    axes.set_axis_off()


def _checked(heat: Mapping[str, float], board: Board) -> dict[str, float]:
    places = [*board.cities, *board.provinces]
    values = {}
    for name, value in heat.items():
        if name not in places:
            raise InputError(unknown("city or province", str(name), places))
        if math.isfinite(value):
            values[name] = float(value)
    return values


def _add_scale(
    axes: Axes, values: dict[str, float], label: str, centre: float | None, least_reach: float
) -> dict[str, str]:
    low, high = min(values.values()), max(values.values())
    middle = (low + high) / 2 if centre is None else centre
    reach = max(high - middle, middle - low, least_reach) or abs(middle) / 10 or 1
    norm = Normalize(middle - reach, middle + reach)
    shades = matplotlib.colormaps[SEQUENTIAL if centre is None else DIVERGING]
    bar_axes = axes.inset_axes((1.02, 0.2, 0.025, 0.6))
    bar = axes.figure.colorbar(ScalarMappable(norm, shades), cax=bar_axes)
    bar.set_label(wrap_label(label, 48))
    bar_axes.spines[:].set_visible(False)
    return {name: to_hex(shades(float(norm(value)))) for name, value in values.items()}


def _ink_on(colour: str) -> str:
    red, green, blue = to_rgb(colour)
    return "white" if 0.3 * red + 0.59 * green + 0.11 * blue < 0.5 else INK


def _draw_city(axes: Axes, board: Board, layout: BoardLayout, city: str, colour: str) -> None:
    if city in board.fortresses:
        shape, frame = "square,pad=0.42", 2.2 if city == board.capital else 1.1
    else:
        shape = "circle,pad=0.25" if len(city) < 3 else "round,pad=0.35,rounding_size=0.8"
        frame = 0.5
    box = {"boxstyle": shape, "facecolor": colour, "edgecolor": INK, "linewidth": frame}
    name = _MapText(layout.cities[city], city, 2.2, 6.8, color=_ink_on(colour), bbox=box, zorder=4)
    axes.add_artist(name)
