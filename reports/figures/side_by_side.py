"""What the figures of line-ups share, so that 3, 4 and 5 players can stand side by side."""

from collections.abc import Callable, Sequence
from functools import partial

import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from tajsim.analyses.run import Run
from tajsim.reports.blocks import Chart
from tajsim.reports.figures.marks import panels
from tajsim.reports.figures.style import styled
from tajsim.reports.wording import who_played

EVEN = "Bars are 95% intervals; the dashed line is an even share."
Runs = Sequence[Run]


def chart_of(
    name: str, draw: Callable[..., Figure], title: str, table: pd.DataFrame, caption: str
) -> Chart:
    return Chart(name, partial(styled()(draw), title, table), table, caption)


def stacked(runs: Runs, pick: Callable[[Run], pd.DataFrame]) -> pd.DataFrame:
    tables = [pick(run).assign(players=run.players) for run in runs]
    return pd.concat(tables).sort_values("players", kind="stable").reset_index(drop=True)


def who_sat(runs: Runs) -> str:
    names = list(runs[0].win_rates["strategy"])
    if len(names) == 1:
        return f"Played by {names[0]} in every seat."
    if len(runs) == 1 and len({tuple(sorted(table)) for table in runs[0].arms[0].tables}) == 1:
        return f"Played by {who_played(runs[0].lineup)}."
    return f"Played at mixed tables drawn from all {len(names)} strategies."


def by_players(figure: Figure, table: pd.DataFrame) -> list[tuple[Axes, int, pd.DataFrame]]:
    groups = list(table.groupby("players"))
    titles = [f"{players} players" for players, _ in groups]
    row = panels(figure, titles if len(groups) > 1 else [""], sharey=True)
    return [(axes, players, rows) for axes, (players, rows) in zip(row, groups, strict=True)]
