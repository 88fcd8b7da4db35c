"""System fonts for the letters of users' names that the figures' own font lacks."""

import shutil
import tempfile
import unicodedata
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from functools import cache
from pathlib import Path
from typing import NamedTuple

import matplotlib
from matplotlib.font_manager import FontEntry, findSystemFonts, fontManager
from matplotlib.ft2font import FT2Font

from tajsim.simcore.progress import watcher

FAMILY = "DejaVu Sans"
_BUNDLED = Path(matplotlib.get_data_path(), "fonts", "ttf")
_warned: list[str] = []


class Font(NamedTuple):
    family: str
    file: str
    letters: frozenset[int]


def families_for(text: str) -> list[str]:
    """The font families that matplotlib needs to draw the text, in order."""
    return [FAMILY, *dict.fromkeys(_registered(font) for font in _fallbacks(text))]


@contextmanager
def font_folder(text: str) -> Iterator[str]:
    """A folder with the fonts that Typst needs for the text.

    It leaves out matplotlib's font of last resort, which has a box for every letter. Typst would
    set a figure's whole line in that, for one letter that the others lack.
    """
    files = [path for path in _BUNDLED.glob("*.ttf") if path.name.startswith(("DejaVu", "STIX"))]
    with tempfile.TemporaryDirectory() as folder:
        for number, path in enumerate([*files, *(Path(each.file) for each in _fallbacks(text))]):
            shutil.copyfile(path, Path(folder, f"{number:03}{path.suffix}"))
        yield folder


def _fallbacks(text: str) -> list[Font]:
    """A few fonts that have what the usual one lacks. Warns, once, of a letter that none has."""
    visible = {ord(each) for each in set(text) if unicodedata.category(each)[0] not in "CZ"}
    missing = {each for each in visible if each > 127 and each not in _usual_letters()}
    chosen = []
    while missing:
        best = max(_system_fonts(), key=lambda font: len(font.letters & missing), default=None)
        if best is None or not best.letters & missing:
            break
        chosen.append(best)
        missing -= best.letters
    if missing and not _warned:
        _warned.extend(map(chr, sorted(missing)))
        watcher().warn(
            f"No font here has {', '.join(_warned[:8])}, so figures and the PDF show a box for "
            "each such letter. Install a font that has them, such as one of the Noto family."
        )
    return chosen


@cache
def _usual_letters() -> frozenset[int]:
    plain, bold = (FT2Font(str(_BUNDLED / f"DejaVuSans{face}.ttf")) for face in ("", "-Bold"))
    return frozenset(plain.get_charmap().keys() & bold.get_charmap().keys())


@cache
def _system_fonts() -> list[Font]:
    """Looked for afresh, as matplotlib's own list misses those installed since it was made."""
    fonts = []
    for file in [*sorted(findSystemFonts()), str(_BUNDLED / "STIXGeneral.ttf")]:
        with suppress(OSError, RuntimeError):
            face = FT2Font(file)
            is_boxes = "lastresort" in face.family_name.lower().replace(" ", "")
            if face.scalable and not is_boxes and not face.family_name.startswith("DejaVu"):
                is_plain = face.style_name in ("Regular", "Book", "Normal", "Roman")
                letters = frozenset(face.get_charmap().keys() - _usual_letters())
                fonts.append((not is_plain, Font(face.family_name, file, letters)))
    return [font for _, font in sorted(fonts, key=lambda each: each[0]) if font.letters]


@cache
def _registered(font: Font) -> str:
    """The one face serves for bold too, so that matplotlib logs no complaint."""
    for weight in (400, 700):
        entry = FontEntry(fname=font.file, name=font.family, weight=weight, size="scalable")
        fontManager.ttflist.insert(0, entry)
    return font.family
