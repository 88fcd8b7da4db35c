"""Sections 1 to 5 of a study. They borrow each command's figures, under words for a newcomer."""

from collections.abc import Iterator, Mapping

import pandas as pd

from tajsim.analyses.run import Run
from tajsim.analyses.study.remedies import FILES
from tajsim.reports.blocks import Chart, Grid, Text, charts, describe
from tajsim.reports.figures import report as own, scoring, simulate
from tajsim.reports.page_one.cast import NUMBERS, quoted
from tajsim.reports.page_one.remedies import tried
from tajsim.reports.pdf import prose
from tajsim.reports.pdf.document import Block, Heading
from tajsim.reports.views.effects import label, level, starred
from tajsim.reports.views.simulate import scoring_grid
from tajsim.reports.views.whatif import KEY_METRICS
from tajsim.reports.wording import counted, listed, percent

Parts = Mapping[str, Run]
_START_PLAYERS = {
    "baseline": "the game as it is",
    "fix": "the fix for the seats",
    "start_player=trailing": "“lowest score starts”",
    "start_player=leading": "“highest score starts”",
    "start_player=rotate": "“the start rotates”",
}


def strategies(run: Run, parts: Parts) -> Iterator[Block]:
    field = _each_count(run, parts, "field")
    yield from (Heading("Who wins"), Text(prose.MIXED), simulate.win_rates(field))
    yield _by_players("Win rates at mixed tables", "Strategy", field, "win_rates")
    if tournament := parts.get("tournament"):
        yield Heading("Matchups")
        yield Text(prose.MATCHUPS.format(len(run.field), NUMBERS[run.players]))
        yield simulate.win_rates([parts["plans"]])
        yield from _figures(tournament, "matchups", "crowding", "equilibrium")


def seats(run: Run, parts: Parts) -> Iterator[Block]:
    equals, fairness = _each_count(run, parts, "equals"), parts["fairness"]
    yield from (Heading("Seats"), Text(prose.SEATS), own.seats_everywhere(run))
    yield _by_players(f"Win rates by seat, with {run.player} in each", "Seat", equals, "seats")
    yield from (Heading("What is decided before the first move"), Text(prose.SOURCES))
    yield from _figures(fairness, "sources")
    yield from (Heading("The starting hand"), Text(prose.HANDS), simulate.hands(equals))
    yield from _figures(fairness, "hands")
    yield from (Heading("The board"), Text(prose.BOARD))
    yield from (simulate.neighbours(equals), own.connections(run), own.early_provinces(run))
    yield from _figures(fairness, "features")
    if len(fairness.setups):
        yield Text(prose.SETUPS.format(listed(list(fairness.setups["file"]))))
        yield from _figures(fairness, "setups")


def points(run: Run, parts: Parts) -> Iterator[Block]:
    field, equals = (_each_count(run, parts, kind) for kind in ("field", "equals"))
    yield from (Heading("Where points come from"), Text(prose.POINTS))
    yield from (scoring.winners(equals), scoring.scoring(field))
    yield _scoring(field[0])
    yield from (Heading("How the lead moves"), Text(prose.LEAD))
    yield from (own.lead(run), simulate.by_visit(equals[0]))


def components(worth: Run) -> Iterator[Block]:
    yield from (Heading("Gifts and bans"), Text(prose.WORTH.format(worth.seat)))
    yield from _figures(worth, "gifts", "bans")
    yield from (Heading("What players believe"), Text(prose.BELIEFS))
    yield from _figures(worth, "beliefs")
    for block in describe(worth):
        if isinstance(block, Grid) and "Belief" in block.headers:
            yield block._replace(title="How each belief was tested")


def variants(run: Run, parts: Parts) -> Iterator[Block]:
    if whatif := parts.get("whatif"):
        for name in ("effects", "variants"):
            table = whatif.tables[name]
            whatif.tables[name] = table.assign(variant=table["variant"].map(quoted))
        games = counted(whatif.games_in_each_arm, "game")
        rows = [(row.variant, row.changes or "nothing") for row in whatif.variants.itertuples()]
        yield from (Heading("Variants"), Text(prose.VARIANTS.format(games)))
        yield Grid("The variants", ("Variant", "What it sets"), rows, labels=2)
        yield _overview(whatif.effects)
        yield from charts(whatif)
    yield Heading("The recommended fix")
    if remedies := tried(run):
        yield Text(prose.REMEDIES.format(listed([FILES[topic] for topic in remedies])))
        yield from remedies.values()
    else:
        yield Text(prose.NO_REMEDY)
    rebalance = parts["rebalance"]
    names = rebalance.remedies["remedy"].replace(_START_PLAYERS)
    rebalance.tables["remedies"] = rebalance.remedies.assign(remedy=names)
    yield from (Heading("Evening the seats"), Text(prose.HANDICAP))
    for chart in _figures(rebalance, "fix", "remedies"):
        other_deals = " These deals are not page one's, so the gaps differ a little from it."
        yield chart._replace(caption=chart.caption + other_deals * (chart.name == "fix"))


def _each_count(run: Run, parts: Parts, kind: str) -> list[Run]:
    return [parts[f"{kind}_{players}"] for players in run.counts]


def _figures(part: Run, *names: str) -> list[Chart]:
    return [chart for chart in charts(part) if chart.name in names]


def _by_players(title: str, corner: str, runs: list[Run], table: str) -> Grid:
    """The win rates of a table's rows, with a column for each number of players."""
    ordered = sorted(runs, key=lambda run: run.players)
    columns = [
        {row[1]: percent(row.win_rate, row.low, row.high) for row in run.tables[table].itertuples()}
        for run in ordered
    ]
    rows = [(str(name), *(column.get(name, "") for column in columns)) for name in columns[-1]]
    return Grid(title, (corner, *(f"{run.players} players" for run in ordered)), rows)


def _scoring(field: Run) -> Grid:
    """A row for each strategy, since there may be many, with long names."""
    grid = scoring_grid(field)
    scored = [row for row in grid.rows if set(row[1:]) != {"0"}]
    headers, *rows = zip(("Strategy", *grid.headers[1:]), *scored, strict=True)
    note = f"At mixed tables of {field.players} players."
    return Grid(grid.title, [header.capitalize() for header in headers], rows, note)


def _overview(effects: pd.DataFrame) -> Grid:
    chief = effects[effects["metric"].isin(KEY_METRICS)]
    groups = [list(rows.itertuples()) for _, rows in chief.groupby("variant", sort=False)]
    rows = [
        ("the game as it is", *(level(row, "baseline") for row in groups[0])),
        *((found[0].variant, *map(starred, found)) for found in groups),
    ]
    headers = ("Variant", *(label(row.metric).capitalize() for row in groups[0]))
    note = (
        "Changes of rates are in percentage points. "
        "* Still clear of 0 after allowing for the number of comparisons."
    )
    return Grid("The chief changes", headers, rows, note)
