"""Results on standard output."""

from collections.abc import Iterable

from rich import box
from rich.console import Console, RenderableType
from rich.table import Table
from rich.text import Text as Literal

from tajsim.reports.blocks import Grid, Text
from tajsim.reports.printable import printable

_PIPED_WIDTH = 120


def show(blocks: Iterable[Text | Grid]) -> None:
    """Users' names are never read as rich's markup."""
    console = Console(markup=False, highlight=False, emoji=False)
    if not console.is_terminal:
        console.width = max(console.width, _PIPED_WIDTH)
    for number, block in enumerate(blocks):
        if number:
            console.print()
        if isinstance(block, Text):
            _print(console, Literal(printable(block.text), style="bold" if block.strong else ""))
            continue
        _print(console, Literal(printable(block.title), style="bold"))
        _print(console, _table(block))
        if block.note:
            _print(console, Literal(printable(block.note), style="dim"))


def _print(console: Console, content: RenderableType) -> None:
    """Without the spaces that rich leaves at the ends of lines."""
    for segments in console.render_lines(content, pad=False):
        line = Literal.assemble(*((each.text, each.style or "") for each in segments))
        line.rstrip()
        console.print(line, soft_wrap=True)


def _table(grid: Grid) -> Table:
    table = Table(box=box.SIMPLE_HEAD, show_edge=False, pad_edge=False, collapse_padding=True)
    for column, header in enumerate(grid.headers):
        table.add_column(
            Literal(printable(header)),
            justify="left" if column < grid.labels else "right",
            overflow="fold",
        )
    for row in grid.rows:
        table.add_row(*map(Literal, map(printable, row)))
    return table
