"""Results on standard output."""

from collections.abc import Iterable

from rich import box
from rich.console import Console
from rich.table import Table
from rich.text import Text as Literal

from tajsim.reports.blocks import Grid, Text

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
            console.print(Literal(block.text, style="bold" if block.strong else ""))
            continue
        console.print(Literal(block.title, style="bold"))
        console.print(_table(block))
        if block.note:
            console.print(Literal(block.note, style="dim"))


def _table(grid: Grid) -> Table:
    table = Table(box=box.SIMPLE_HEAD, show_edge=False, pad_edge=False, collapse_padding=True)
    for column, header in enumerate(grid.headers):
        table.add_column(
            Literal(header), justify="left" if column < grid.labels else "right", overflow="fold"
        )
    for row in grid.rows:
        table.add_row(*map(Literal, row))
    return table
