"""A study's findings in full: each seat's, plan's and card's win rate, by player and table size."""

from collections.abc import Mapping
from functools import partial

import pandas as pd
from matplotlib.figure import Figure

from tajsim.analyses.lab.judging import FADES, FLIPS, GROWS, STEADY, VARIES
from tajsim.analyses.run import Run
from tajsim.reports.blocks import Chart
from tajsim.reports.figures.marks import even_share, interval_rows, panels, rows_height, titled
from tajsim.reports.figures.side_by_side import EVEN
from tajsim.reports.figures.style import INK, RULE, styled, wrap_label
from tajsim.reports.page_one.answers import flip
from tajsim.reports.page_one.cast import quoted, rung
from tajsim.reports.page_one.headline import Headline
from tajsim.reports.wording import listed

SUBJECTS = {
    "seats": "The gap between the seats",
    "plans": "The best plan's lead",
    "cards": "The gap between the special cards",
    "leader": "The early leader's chance",
    "skill": "A step up the ladder",
}
_MOVES = {
    GROWS: "grows with skill",
    FADES: "fades with skill",
    VARIES: "varies with skill",
    STEADY: "shows no clear trend with skill",
}
_STEPS = {
    GROWS: "A step up the ladder wins more near the top",
    FADES: "A step up the ladder wins less near the top",
}
_MOST_ROWS = 12


def along_the_ladder(run: Run, topic: str) -> list[Chart]:
    found = Headline(run, topic)
    table = found.rows("rates").query(f"players == {run.players}")
    if table["player"].nunique() < 2:
        return []
    trend = found.row.trend
    title = flip(found).replace("This", SUBJECTS[topic], 1) if trend == FLIPS else ""
    title = title or f"{SUBJECTS[topic]} {_MOVES[trend]}"
    title = _STEPS.get(trend, "What each step up the ladder wins") if topic == "skill" else title
    kind = "row" if topic in ("leader", "skill") else "panel"
    caption = (
        f"Each {kind} names its players, from the weakest; dark marks are page one's players. "
        f"Tables of {run.players}. {EVEN}"
    )
    if topic in ("leader", "skill"):
        rows = table.assign(name=[_named(run, name) for name in table["player"]])
        if topic == "skill":
            rows["name"] = [
                f"{_named(run, name)} against {run.steps[name]}" for name in table["player"]
            ]
        draw = partial(_draw, title, {"": rows}, list(rows["name"]), found.row.player)
    else:
        groups = {
            _named(run, str(name)): _labelled(rows)
            for name, rows in table.groupby("player", sort=False)
        }
        order = _order(groups[found.row.player])
        draw = partial(_draw, title, groups, order, found.row.player)
    return [Chart(f"ladder-{topic}", draw, table, caption)]


def by_players(run: Run, topic: str) -> list[Chart]:
    found = Headline(run, topic)
    verdicts, table = found.rows("by_players"), found.rows("rates")
    if len(verdicts) < 2:
        return []
    table = table[table["player"] == found.row.player].sort_values("players", kind="stable")
    counts = listed([str(count) for count in verdicts["players"]])
    title = f"The {topic.replace('cards', 'special cards')} with {counts} players"
    if topic == "plans" and verdicts["best"].nunique() == 1 and (verdicts["low"] > 0).all():
        title = f"{quoted(verdicts['best'].iloc[0])} does best with {counts} players"
    groups = {f"{count} players": _labelled(rows) for count, rows in table.groupby("players")}
    order = _order(groups[f"{max(table['players']) if topic == 'seats' else run.players} players"])
    draw = partial(_draw, title, groups, order, found.row.player)
    return [Chart(f"players-{topic}", draw, table, f"Played by {quoted(found.row.player)}. {EVEN}")]


def _named(run: Run, player: str) -> str:
    return player if rung(run, player) == player else "deeper master"


def _labelled(rows: pd.DataFrame) -> pd.DataFrame:
    return rows.assign(name="seat " + rows["name"]) if set(rows["topic"]) == {"seats"} else rows


def _order(rows: pd.DataFrame) -> list[str]:
    if set(rows["topic"]) != {"seats"}:
        rows = rows.sort_values("estimate", ascending=False, kind="stable")
    return list(rows["name"].head(_MOST_ROWS))


@styled()
def _draw(title: str, groups: Mapping[str, pd.DataFrame], names: list[str], main: str) -> Figure:
    """Every panel has one scale, each around its own even share."""
    figure = titled(title, rows_height(names, 30, 0.19) + 0.2 * any(groups))
    row = panels(figure, [wrap_label(name, 20) for name in groups], sharey=True)
    shown = pd.concat(groups.values()).query("name in @names")
    even = 1 / shown["players"]
    below, above = (max(gap.max(), 0.01) for gap in (even - shown["low"], shown["high"] - even))
    margin = 0.08 * (below + above)
    for axes, rows in zip(row, groups.values(), strict=True):
        players, rows = int(rows["players"].iloc[0]), rows.set_index("name").reindex(names)
        colours = [INK if player == main else RULE for player in rows["player"]]
        interval_rows(axes, names, rows, "estimate", colours, 30)
        even_share(axes, players, "x")
        axes.set_xlim(1 / players - below - margin, 1 / players + above + margin)
        axes.locator_params(axis="x", nbins=3 if len(row) > 2 else 6, steps=[1, 2, 5, 10])
        axes.set_xlabel("Win rate")
    figure.set_layout_engine("constrained", wspace=0.06)
    return figure
