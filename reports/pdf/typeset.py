"""From a document to a PDF, through Typst, and to the data behind its figures."""

import io
import json
import re
from collections.abc import Iterator, Sequence
from importlib.resources import files
from typing import Any, NamedTuple

import typst

from tajsim import __version__
from tajsim.reports.blocks import Chart, Grid
from tajsim.reports.export import as_csv
from tajsim.reports.figures.fonts import font_folder
from tajsim.reports.figures.style import one_document, strategy_colours, styled
from tajsim.reports.pdf.document import Block, Document
from tajsim.simcore.errors import TajsimError

_LINE = 112  # letters across a table, roughly
_GUTTER = 3
_WIDEST_LABEL, _WIDEST_HEADER_WORD = 26, 12
# XML cannot hold these, and no font draws them.
_UNPRINTABLE = re.compile("[\x00-\x08\x0b-\x1f\x7f\ud800-\udfff\ufffe\uffff]")


class Typeset(NamedTuple):
    pdf: bytes
    data: dict[str, bytes]  # CSV, by file name


def typeset(document: Document) -> Typeset:
    data: dict[str, bytes] = {}

    def encoded(blocks: Sequence[Block]) -> list[dict[str, Any]]:
        return [piece for block in blocks for piece in _pieces(block, data)]

    with one_document(document.strategies):
        content = {
            "title": document.title,
            "subtitle": document.subtitle,
            "maker": f"tajsim {__version__}",
            "colours": strategy_colours(document.strategies),
            "front": encoded(document.front),
            "guide": encoded(document.guide),
            "sections": [
                {"title": section.title, "blocks": encoded(section.blocks)}
                for section in document.sections
            ],
        }
    template = files(__package__).joinpath("report.typ").read_bytes()
    return Typeset(compile_pdf(template, content), data)


def compile_pdf(template: bytes, content: dict[str, Any]) -> bytes:
    """The template reads the content as JSON, from `sys.inputs.content`."""
    text = json.dumps(_printable(content), ensure_ascii=False)
    try:
        with font_folder(text) as fonts:
            folders: list[Any] = [str(fonts)]
            return typst.compile(
                template, font_paths=folders, ignore_system_fonts=True, sys_inputs={"content": text}
            )
    except typst.TypstError as error:
        raise TajsimError(f"Typst failed: {error}") from error


def _printable(value: Any) -> Any:
    if hasattr(value, "_asdict"):
        value = value._asdict()
    if isinstance(value, dict):
        return {key: _printable(each) for key, each in value.items()}
    if isinstance(value, list | tuple):
        return [_printable(each) for each in value]
    return _UNPRINTABLE.sub("\ufffd", value) if isinstance(value, str) else value


def _pieces(block: Block, data: dict[str, bytes]) -> Iterator[dict[str, Any]]:
    if isinstance(block, Chart):
        name = re.sub(r"[^a-z0-9]+", "-", block.name.lower())[:40]
        file = f"figure-{len(data) + 1:02}-{name}.csv"
        data[file] = as_csv(block.data)
        yield {
            "kind": "Chart",
            "caption": block.caption,
            "file": file,
            "played_by": block.played_by,
            **_drawn(block),
        }
    elif isinstance(block, Grid):
        for number, part in enumerate(_narrow(block) if len(block.rows) else ()):
            yield {"kind": "Grid", "continued": number > 0, **part._asdict()}
    else:
        yield {"kind": type(block).__name__, **block._asdict()}


def _drawn(chart: Chart) -> dict[str, Any]:
    image = io.StringIO()
    with styled():
        figure = chart.draw()
        figure.savefig(image, format="svg", metadata={"Date": None})
    width, height = figure.get_size_inches()
    title = " ".join(figure.get_suptitle().split()) or chart.name
    return {"svg": image.getvalue(), "alt": title, "width": float(width), "height": float(height)}


def _narrow(grid: Grid) -> Iterator[Grid]:
    """A table that is too wide for the page, as several that each repeat its labels."""
    columns = list(zip(*grid.rows, strict=True))
    widths = [
        _GUTTER
        + max(
            min(max(map(len, cells)), _WIDEST_LABEL),
            min(max(map(len, header.split() or [""])), _WIDEST_HEADER_WORD),
        )
        for header, cells in zip(grid.headers, columns, strict=True)
    ]
    labels, numbers = list(range(grid.labels)), list(range(grid.labels, len(columns)))
    room = max(_LINE - sum(widths[: grid.labels]), _LINE // 3)
    parts = min(max(-(-sum(widths[grid.labels :]) // room), 1), max(len(numbers), 1))
    size = -(-len(numbers) // parts) or 1
    for start in range(0, max(len(numbers), 1), size):
        kept = labels + numbers[start : start + size]
        yield grid._replace(
            headers=[grid.headers[column] for column in kept],
            rows=[[row[column] for column in kept] for row in grid.rows],
            note=grid.note if start + size >= len(numbers) else "",
        )
