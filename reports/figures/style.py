"""The one look of every figure: settings, sizes, colours, labels and saving.

Draw inside `styled()`, because matplotlib reads its settings as each piece is made:

    with styled():
        figure = new_figure(height=2.5)
        figure.subplots().barh(...)
    save_figure(figure, "win-rates.svg")
"""

import io
import os
import warnings
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from pathlib import Path
from typing import Any

import matplotlib
from matplotlib.backend_bases import RendererBase
from matplotlib.colors import to_hex, to_rgb
from matplotlib.figure import Figure
from matplotlib.rcsetup import cycler
from matplotlib.text import Text
from matplotlib.transforms import Bbox

from tajsim.reports.figures.fonts import FAMILY, families_for
from tajsim.simcore.errors import InputError
from tajsim.simcore.outputs import save

TEXT_WIDTH = 6.5  # inches: an A4 page less its margins

INK = "#26232b"
QUIET = "#66606b"
RULE = "#b5b0b8"
GRID = "#e8e6e9"
SEQUENTIAL = "YlGnBu"
DIVERGING = "RdBu_r"
MARKERS = ("o", "s", "^", "D", "v")  # so that lines differ in more than colour

# Six of Okabe and Ito's colours. Each later one is the furthest in CIELAB from all before it,
# taking the worst of normal vision and the three kinds of colour blindness.
# fmt: off
PALETTE = (
    "#0072b2", "#e69f00", "#009e73", "#cc79a7", "#56b4e9", "#d55e00", "#552200",
    "#333344", "#aacc77", "#eebbbb", "#776633", "#551166", "#003399", "#993377",
    "#005533", "#8899ff", "#889955", "#ccbbdd", "#883300", "#ee7788",
)
# fmt: on

SETTINGS: dict[Any, Any] = {
    "text.parse_math": False,  # a `$` in a user's name is a dollar
    "text.usetex": False,
    "text.color": INK,
    "font.family": FAMILY,
    "font.size": 8.5,
    "svg.fonttype": "none",  # text stays searchable in the PDF
    "svg.hashsalt": "tajsim",  # equal figures make equal files
    "pdf.fonttype": 42,
    "figure.facecolor": "white",
    "figure.titlesize": 10,
    "figure.titleweight": "bold",
    "savefig.dpi": 200,
    "savefig.facecolor": "white",
    "axes.facecolor": "white",
    "axes.edgecolor": RULE,
    "axes.linewidth": 0.6,
    "axes.spines.top": False,
    "axes.spines.right": False,
    "axes.axisbelow": True,
    "axes.grid": False,
    "axes.titlesize": 9.5,
    "axes.titleweight": "bold",
    "axes.titlelocation": "left",
    "axes.labelsize": 8.5,
    "axes.labelcolor": QUIET,
    "axes.formatter.use_mathtext": False,
    "axes.formatter.useoffset": False,
    "axes.prop_cycle": cycler(color=PALETTE),
    "grid.color": GRID,
    "grid.linewidth": 0.6,
    "lines.linewidth": 1.4,
    "lines.markersize": 4.5,
    "legend.frameon": False,
    "legend.fontsize": 8,
    "image.cmap": SEQUENTIAL,
    **{f"{axis}tick.color": RULE for axis in "xy"},
    **{f"{axis}tick.labelcolor": INK for axis in "xy"},
    **{f"{axis}tick.labelsize": 8 for axis in "xy"},
    **{f"{axis}tick.major.size": 2.5 for axis in "xy"},
    **{f"{axis}tick.major.width": 0.6 for axis in "xy"},
}
# Without dates, so that drawing a figure again leaves its file unchanged.
_METADATA: dict[str, dict[str, None]] = {
    ".png": {},
    ".svg": {"Date": None},
    ".pdf": {"CreationDate": None},
}
_DOCUMENT: ContextVar[dict[str, str]] = ContextVar("colours")


@contextmanager
def styled() -> Iterator[None]:
    """Apply the project's settings for a while. Also a decorator: `@styled()`."""
    with matplotlib.rc_context(SETTINGS), warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Glyph .* missing from")  # `families_for` says it once
        yield


class _StyledFigure(Figure):
    """Keeps its look wherever it is shown: tick labels are only made when it is drawn."""

    def draw(self, renderer: RendererBase) -> None:
        with styled():
            self._choose_fonts()
            super().draw(renderer)

    def _choose_fonts(self) -> None:
        for axes in self.axes:
            axes.get_xticklabels(), axes.get_yticklabels()  # which gives them their text
        texts = [each for each in self.findobj(Text) if not each.get_text().isascii()]
        families = families_for("".join(each.get_text() for each in texts))
        for text in texts if len(families) > 1 else ():
            text.set_fontfamily(families)

    def _repr_png_(self) -> bytes:
        # A notebook shows a figure by itself only after pyplot has been used.
        image = io.BytesIO()
        self.savefig(image, format="png", dpi=110)
        return image.getvalue()


@styled()
def new_figure(height: float = 3.0, width: float = TEXT_WIDTH) -> Figure:
    """An empty figure of that many inches, which pyplot does not know of and so never keeps."""
    return _StyledFigure(figsize=(width, height), layout="constrained")


@contextmanager
def one_document(names: Iterable[str] = ()) -> Iterator[None]:
    """For a while, `strategy_colours` remembers, so that a name has one colour in all figures."""
    token = _DOCUMENT.set({})
    try:
        strategy_colours(names)
        yield
    finally:
        _DOCUMENT.reset(token)


def strategy_colours(names: Iterable[str]) -> dict[str, str]:
    """A colour for each name, in order of first appearance. Past 20 they repeat, ever paler."""
    given = _DOCUMENT.get({})
    colours = {}
    for name in names:
        if name not in given:
            lap, place = divmod(len(given), len(PALETTE))
            red, green, blue = (1 - (1 - part) * 0.7**lap for part in to_rgb(PALETTE[place]))
            given[name] = to_hex((red, green, blue))
        colours[name] = given[name]
    return colours


def wrap_label(text: str, width: int = 24) -> str:
    """Break a long name into lines, after a space or punctuation where it has any."""
    lines = []
    while len(text) > width:
        breaks = [i + 1 for i, letter in enumerate(text[:width]) if letter in " _-:,/+"]
        cut = width if text[width] == " " else max(breaks, default=0)
        if cut <= width // 3:
            cut = width
        lines.append(text[:cut].rstrip())
        text = text[cut:].lstrip()
    return "\n".join([*lines, text]).rstrip("\n")


def _with_caption(figure: Figure, caption: str) -> Bbox:
    """Set it below the figure's edge, where it moves nothing. Gives the area of both, in inches."""
    figure.draw_without_rendering()
    figure.set_layout_engine("none")
    for legend in figure.legends:  # which would follow the edge of the larger area
        anchor = legend.get_bbox_to_anchor().transformed(figure.transFigure.inverted())
        legend.set_bbox_to_anchor(anchor, figure.transFigure)
    width, height = figure.get_size_inches()
    text = wrap_label(caption, int(16 * width))
    place = (0.04 / width, -0.04 / height)
    figure.text(*place, text, va="top", fontsize=8, color=QUIET, linespacing=1.3, in_layout=False)
    return Bbox.from_extents(0, -0.1 - 0.15 * len(text.splitlines()), width, height)


def save_figure(figure: Figure, path: str | os.PathLike[str], caption: str = "") -> Path:
    """Write the figure in the format that the file's ending names: .png, .svg or .pdf."""
    path = Path(path).expanduser()
    ending = path.suffix.lower()
    if ending not in _METADATA:
        raise InputError(f"cannot draw to {path}: the name must end in .png, .svg or .pdf")
    if not os.path.isdir(path.parent):  # noqa: PTH112 (Path's can raise)
        raise InputError(f"cannot draw to {path}: there is no folder {path.parent}")
    if os.path.isdir(path):  # noqa: PTH112
        raise InputError(f"cannot draw to {path}: it is a folder")
    image = io.BytesIO()
    with styled():
        area = _with_caption(figure, caption) if caption else None
        figure.savefig(image, format=ending[1:], metadata=_METADATA[ending], bbox_inches=area)
    return save(path, image.getvalue())
