"""An edition on one sheet, for an owner to check against the box."""

import textwrap
from dataclasses import dataclass, field
from typing import Any

from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.patches import Rectangle

from tajsim.reports.figures.board import KEY, draw_board
from tajsim.reports.figures.style import INK, QUIET, new_figure, styled
from tajsim.reports.special_cards import describe_special
from tajsim.simcore.edition import Edition

# In inches.
SHEET_WIDTH = 7.9
COLUMN_WIDTH = 3.7
BOARD_HEIGHT = 6.1
LINE = 0.16

STATUS_COLOURS = {"confirmed": "#cfe8dd", "approximate": "#fbe9b7", "assumed": "#f6cdbb"}


@dataclass
class _Column:
    """Lines of text, gathered first because the sheet's height follows from them."""

    width: float
    height: float = 0.0
    texts: list[tuple[float, float, str, dict[str, Any]]] = field(default_factory=list)
    stripes: list[float] = field(default_factory=list)

    def put(self, x: float, text: str, **look: Any) -> None:
        self.texts.append((x, self.height + LINE / 2, text, {"size": 8, "color": INK, **look}))

    def paragraph(self, text: str, size: float = 8, **look: Any) -> None:
        letter = size / 72 * (0.66 if "weight" in look else 0.56)
        for line in textwrap.wrap(text, int(self.width / letter)):
            self.put(0, line, size=size, **look)
            self.height += LINE * size / 8.5

    def heading(self, title: str, edition: Edition, part: str) -> None:
        known = edition.provenance.get(part)
        status = known.status if known else "provenance not stated"
        colour = STATUS_COLOURS.get(status, "#e8e6e9")
        box = {"boxstyle": "round,pad=0.3", "facecolor": colour, "linewidth": 0}
        self.height += LINE
        self.put(0, title, size=10, weight="bold")
        self.put(self.width - 0.05, status, ha="right", bbox=box)
        self.height += 1.4 * LINE
        self.paragraph(known.note if known else "", 6.5, color=QUIET)
        self.height += 0.3 * LINE

    def row(self, name: str, numbers: list[str], striped: bool, **look: Any) -> None:
        if striped:
            self.stripes.append(self.height)
        self.put(0.04, name, **look)
        for index, number in enumerate(reversed(numbers)):
            self.put(self.width - 0.2 - 0.42 * index, number, ha="center", **look)
        self.height += LINE

    def draw(self, axes: Axes, height: float) -> None:
        axes.set(xlim=(0, self.width), ylim=(height, 0))
        axes.set_axis_off()
        for top in self.stripes:
            axes.add_patch(Rectangle((0, top), self.width, LINE, color="#f3f1ed", linewidth=0))
        for x, y, text, look in self.texts:
            axes.text(x, y, text, va="center_baseline", in_layout=False, **look)


@styled()
def draw_edition(edition: Edition) -> Figure:
    """The board, deck, special cards and tiles, each marked with how well it is known."""
    top, left, right = _top(edition), _deck(edition), _specials_and_tiles(edition)
    bottom = max(left.height, right.height)
    heights = [top.height, BOARD_HEIGHT, bottom]
    figure = new_figure(sum(heights) + 0.6, SHEET_WIDTH + 0.3)
    figure.set_layout_engine("constrained", w_pad=0.15, h_pad=0.1, hspace=0, wspace=0)
    grid = figure.add_gridspec(3, 2, height_ratios=heights)
    top.draw(figure.add_subplot(grid[0, :]), top.height)
    draw_board(figure.add_subplot(grid[1, :]), edition)
    left.draw(figure.add_subplot(grid[2, 0]), bottom)
    right.draw(figure.add_subplot(grid[2, 1]), bottom)
    return figure


def _top(edition: Edition) -> _Column:
    board = edition.board
    column = _Column(SHEET_WIDTH, LINE / 2)
    column.paragraph(f"Taj Mahal: components of the edition “{edition.name}”", 13, weight="bold")
    column.height -= LINE / 2
    column.heading("Board", edition, "board")
    column.paragraph(
        f"Provinces: {len(board.provinces)}. Cities: {len(board.cities)}. "
        f"Fortresses: {len(board.fortresses)}. Roads: {len(board.roads)}. {KEY}"
    )
    return column


def _deck(edition: Edition) -> _Column:
    deck = edition.deck
    totals = [sum(faces.values()) for faces in deck.values()]
    column = _Column(COLUMN_WIDTH)
    column.heading(f"Deck: {sum(totals)} cards", edition, "deck")
    column.row("symbols", list(deck), False, color=QUIET, size=7.5)
    for index, face in enumerate(dict.fromkeys(face for faces in deck.values() for face in faces)):
        counts = [str(faces.get(face, "·")) for faces in deck.values()]
        column.row(face, counts, index % 2 == 0, size=8 if len(face) < 23 else 7.5)
    column.row("in all", list(map(str, totals)), False, weight="bold")
    return column


def _specials_and_tiles(edition: Edition) -> _Column:
    column = _Column(COLUMN_WIDTH)
    column.heading("Special cards", edition, "specials")
    cards = [f"{name}: {describe_special(card)}" for name, card in edition.specials.items()]
    for text in cards or ["None."]:
        column.paragraph(text, 7.5)
        column.height += 0.2 * LINE

    column.heading("Province tiles", edition, "province_tiles")
    tiles = [", ".join(goods) or "no goods" for goods in edition.tiles.province]
    across = max(1, min(3, 54 // (max(map(len, tiles)) + 6)))
    for first in range(0, len(tiles), across):
        for place, goods in enumerate(tiles[first : first + across]):
            x = 0.17 + place * COLUMN_WIDTH / across
            column.put(x, str(first + place + 1), ha="right", weight="bold")
            column.put(x + 0.08, goods)
        column.height += LINE

    column.heading("Bonus tiles", edition, "bonus_tiles")
    counts = [f"{count}\u00a0×\u00a0{tile}" for tile, count in edition.tiles.bonus.items()]
    column.paragraph(",  ".join(counts))
    points = edition.rules.taj_mahal_points
    column.paragraph(f"The Taj Mahal (+{points}) goes on {edition.board.capital}.")
    return column
