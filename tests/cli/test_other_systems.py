"""Closed streams, other shells, and letters that the figures' font lacks."""

import io
import json
import os
import re
import shlex
from pathlib import Path

import pytest
from fontTools.fontBuilder import FontBuilder
from fontTools.pens.ttGlyphPen import TTGlyphPen
from matplotlib.image import imread
from running import started

from tajsim.reports.figures import fonts
from tajsim.reports.figures.marks import titled
from tajsim.reports.progress import watch_by_default
from tajsim.simcore import shell

posix_only = pytest.mark.skipif(os.name != "posix", reason="it closes a child's streams")


@posix_only
def test_a_result_for_a_closed_output_is_an_error():
    with started("edition", preexec_fn=lambda: os.close(1)) as process:
        said = process.communicate()[1]
    assert (process.returncode, said.count("\n")) == (1, 1)
    assert "standard output is closed" in said


@posix_only
@pytest.mark.parametrize(
    "spoil", [os.close, lambda fd: os.dup2(os.open(os.devnull, os.O_RDONLY), fd)]
)
def test_notes_that_cannot_be_shown_cost_nothing_and_spoil_no_json(spoil):
    with started("simulate", "random", "--games", 1, "--json", preexec_fn=lambda: spoil(2)) as each:
        printed = each.communicate()[0]
    assert (each.returncode, json.loads(printed)["games"]) == (0, 1)


@pytest.mark.parametrize(
    ("argument", "for_cmd"),
    [
        ("runs/first", "runs/first"),
        (r"C:\runs\first", r"C:\runs\first"),
        ("Ann's run", '"Ann\'s run"'),
        ("a&b|c^(d)", '"a&b|c^(d)"'),
        ("key=[1,2]", '"key=[1,2]"'),
        ('name="a b"', '"name=""a b"""'),
        ("my runs\\", r'"my runs\\"'),
        ("a%PATH%b", '"a"^%"PATH"^%"b"'),
        ("$HOME `x`", '"$HOME `x`"'),
        ("", '""'),
    ],
)
def test_a_printed_command_suits_the_shell(monkeypatch, argument, for_cmd):
    monkeypatch.setattr(shell, "_WINDOWS", False)
    line = shell.command_line("resume", argument)
    assert shlex.split(line) == ["tajsim", "resume", argument]
    assert "$" not in line or line.endswith("'")
    monkeypatch.setattr(shell, "_WINDOWS", True)
    assert shell.quoted(argument) == for_cmd


def test_a_folder_is_not_printed_as_an_option():
    assert shell.quoted(Path("-r")) == f".{os.sep}-r"


def write_font(path):
    """Its only letter is 象, as a filled square."""
    square, builder = TTGlyphPen(None), FontBuilder(1000)
    square.moveTo((0, 0))
    for corner in ((0, 1000), (1000, 1000), (1000, 0)):
        square.lineTo(corner)
    square.closePath()
    builder.setupGlyphOrder([".notdef", "elephant"])
    builder.setupCharacterMap({ord("象"): "elephant"})
    builder.setupGlyf({".notdef": TTGlyphPen(None).glyph(), "elephant": square.glyph()})
    builder.setupHorizontalMetrics(dict.fromkeys((".notdef", "elephant"), (1000, 0)))
    builder.setupHorizontalHeader(ascent=1000, descent=0)
    builder.setupNameTable({"familyName": "Tusk", "styleName": "Regular", "psName": "Tusk"})
    builder.setupOS2(fsType=0)
    builder.setupPost()
    builder.save(path)
    return str(path)


@pytest.fixture(params=[True, False], ids=["with a font", "without"])
def has_font(request, monkeypatch, tmp_path_factory):
    installed = [write_font(tmp_path_factory.mktemp("fonts") / "tusk.ttf")] * request.param
    monkeypatch.setattr(fonts, "findSystemFonts", lambda: installed)
    monkeypatch.setattr(fonts, "_warned", [])
    fonts._system_fonts.cache_clear()
    yield request.param
    fonts._system_fonts.cache_clear()


@pytest.mark.filterwarnings("error")
def test_a_figure_takes_a_system_font_or_warns_once(has_font, capsys, caplog):
    watch_by_default()
    figure, image = titled("象", height=0.5), io.BytesIO()
    figure.savefig(image, format="png", dpi=144)
    image.seek(0)
    ink = (imread(image)[..., 0] < 0.5).sum()
    side = 2 * figure.texts[0].get_fontsize()  # a point is two pixels
    assert (ink == pytest.approx(side**2, rel=0.12)) == has_font
    assert capsys.readouterr().err.count("No font here has 象") == (not has_font)
    assert caplog.text == ""


@pytest.mark.slow
def test_the_pdf_takes_that_font_too_and_keeps_the_rest_of_a_title(command, has_font):
    Path("me.toml").write_text('format = 1\nname = "象"\nextends = "greedy"', "utf-8")
    command("simulate", "me.toml", "random", "random", "--games", 30, "--run", "r")
    assert command("report", "r").err.count("Warning") == (not has_font)
    used = b" ".join(re.findall(rb"/BaseFont\s*/(\S+)", Path("report.pdf").read_bytes()))
    assert (b"Tusk" in used, b"DejaVuSans" in used) == (has_font, True)
    assert b"LastResort" not in used
