"""A study's survey. It borrows each command's figures, under words for a newcomer."""

from collections.abc import Iterator, Mapping
from functools import partial

import pandas as pd

from tajsim.analyses.lab.judging import WITHIN
from tajsim.analyses.lab.remedies import FILES
from tajsim.analyses.run import Run, editions_of, with_tables
from tajsim.reports.blocks import Chart, Grid, Text, charts, describe
from tajsim.reports.changes import in_words
from tajsim.reports.figures import report as own, scoring, simulate
from tajsim.reports.figures.report import retitled
from tajsim.reports.house_rules import house_rule_blocks
from tajsim.reports.page_one.cast import NUMBERS, among, quoted
from tajsim.reports.page_one.headline import Headline
from tajsim.reports.page_one.remedies import tried
from tajsim.reports.pdf import prose
from tajsim.reports.pdf.document import Advice, Block, Heading
from tajsim.reports.views.effects import label, level, meanings, starred
from tajsim.reports.views.simulate import scoring_grid
from tajsim.reports.views.whatif import KEY_METRICS, finding
from tajsim.reports.wording import counted, listed, percent, plus_minus

Parts = Mapping[str, Run]
_MOST_TOLD = 8


def points(run: Run, parts: Parts) -> Iterator[Block]:
    equals = _each_count(run, parts, "equals")
    yield from (Heading("Where points come from"), Text(prose.POINTS), scoring.winners(equals))
    yield from map(_scoring, _each_count(run, parts, "field")[:1])
    yield from (Heading("How the lead moves"), Text(prose.LEAD))
    yield from (own.lead(run), simulate.by_visit(equals[0]))
    if len(run.measures):
        yield from (Heading("Tension, and decisions that matter"), Text(prose.TENSION))
        yield _measures(run.measures)
    if applied := house_rule_blocks(equals[0]):
        yield Heading("House rules")
        yield from applied


def seats(run: Run, parts: Parts) -> Iterator[Block]:
    equals, fairness = _each_count(run, parts, "equals"), parts.get("fairness")
    if run.ladder.empty:  # which would have the seats
        yield from (Heading("Seats"), Text(prose.SEATS), own.seats_everywhere(run))
        yield _by_players(f"Win rates by seat, with {run.player} in each", "Seat", equals, "seats")
    if fairness:
        yield from (Heading("What is decided before the first move"), Text(prose.SOURCES))
        yield from _figures(run, fairness, "sources")
    yield from (Heading("The starting hand"), Text(prose.HANDS), simulate.hands(equals))
    yield from (Heading("The board"), Text(prose.BOARD))
    yield own.connections(run)
    yield from [own.early_provinces(run)] if own.early_provinces_matter(run) else []
    if fairness:
        yield from _figures(run, fairness, "features")
    if fairness and len(fairness.setups):
        yield Text(prose.SETUPS.format(listed(list(fairness.setups["file"]))))
        yield from _figures(run, fairness, "setups")


def strategies(run: Run, parts: Parts) -> Iterator[Block]:
    if field := _each_count(run, parts, "field"):
        yield from (Heading("Who wins"), Text(prose.MIXED))
        yield _by_players("Win rates at mixed tables", "Strategy", field, "win_rates")
    if tournament := parts.get("tournament"):
        yield Heading("Matchups")
        yield Text(prose.MATCHUPS.format(len(run.field), NUMBERS[run.players]))
        for chart in _figures(run, tournament, "matchups"):
            yield _titled(chart, "Each strategy alone against a table of each other")
        yield from _figures(run, tournament, "crowding")
        yield from _equilibrium(run, tournament)


def _equilibrium(run: Run, tournament: Run) -> Iterator[Block]:
    """The smallest edge can fill an equilibrium, which a reader would take for dominance."""
    top = next(tournament.equilibrium.nlargest(1, "share").itertuples())
    plans = Headline(run, "plans")
    is_another = (
        plans.row.low > 0 and plans.subject[0] != run.field[tournament.field.index(top.strategy)]
    )
    if top.share > 0.5 and (plans.verdict == WITHIN or is_another):
        yield Text(prose.EDGE.format(quoted(top.strategy)))
        return
    yield Text(prose.EQUILIBRIUM)
    for chart in _figures(run, tournament, "equilibrium"):
        yield _titled(chart, "Where a group would drift if it chased every edge, however small")


def components(run: Run, parts: Parts) -> Iterator[Block]:
    if not (worth := parts.get("worth")):
        return
    yield from (Heading("Gifts and bans"), Text(prose.WORTH.format(worth.seat)))
    yield from _figures(run, worth, "gifts", "bans")
    yield from (Heading("What players believe"), Text(prose.BELIEFS))
    for block in describe(worth):
        if isinstance(block, Grid) and block.name == "beliefs":
            who = among(run, worth.lineup[0])
            headers = [who.capitalize() if each == "Verdict" else each for each in block.headers]
            title = f"How each belief was tested, {who}"
            yield block._replace(title=title, headers=headers, labels=4)  # which keeps it whole


def variants(run: Run, parts: Parts) -> Iterator[Block]:
    yield Heading("Remedies")
    if remedies := tried(run):
        files = dict.fromkeys(FILES[each.topic.partition("_")[0]] for each in remedies)
        yield Text(prose.REMEDIES.format(listed(list(files))))
        yield Advice("What we tested", remedies)
    else:
        yield Text(prose.NO_REMEDY)
    if "whatif" in parts:
        yield from _other_rules(run, parts["whatif"])


def unclaimed(run: Run, parts: Parts) -> Iterator[Block]:
    """The figures of any part that no other section tells."""
    for part in parts.values():
        if part.command not in ("simulate", "tournament", "fairness", "worth", "whatif"):
            yield from _figures(run, part, *(chart.name for chart in charts(part)))


def _other_rules(run: Run, whatif: Run) -> Iterator[Block]:
    """The variants that page one does not compare."""
    (_, edition), *variants = editions_of(whatif).items()
    others = {name: each for name, each in variants if name not in editions_of(run)}
    if not others:
        return
    names = {name: quoted(name) for name in others}
    tables = {
        name: table.assign(variant=table["variant"].map(names)).dropna(subset="variant")
        for name, table in whatif.tables.items()
        if name in ("effects", "variants")
    }
    rows = [
        (names[name], "; ".join(in_words(edition, each, run.players)) or "nothing")
        for name, each in others.items()
    ]
    games = counted(whatif.games_in_each_arm, "game")
    yield from (
        Heading("Other rules"),
        Text(prose.VARIANTS.format(games, among(run, whatif.lineup[0]))),
    )
    yield Grid("The variants", ("Variant", "What it changes"), rows, labels=2)
    yield _overview(tables["effects"], whatif, among(run, whatif.lineup[0]))
    shown = with_tables(whatif, **tables)
    opening = among(run, whatif.lineup[0]).replace("among", "Among", 1)
    for name in list(names.values())[:_MOST_TOLD]:
        told = finding(shown, name)
        yield Text(f"{opening}, {told[0].lower()}{told[1:]}")


def _titled(chart: Chart, title: str) -> Chart:
    """Under a title that gives no verdict, since page one has given that."""
    return chart._replace(draw=partial(retitled, chart.draw, title))


def _measures(table: pd.DataFrame) -> Grid:
    players, rows = list(table["player"].unique()), []
    for metric, group in table.groupby("metric", sort=False):
        cells = {
            row.player: percent(row.estimate, row.low, row.high, short=True)
            if row.is_rate
            else plus_minus(row.estimate, row.low, row.high)
            for row in group.itertuples()
        }
        rows.append((label(str(metric)), *(cells.get(name, "–") for name in players)))
    headers = ("With every seat played by", *players)
    return Grid("How a game goes, along the ladder", headers, rows, meanings(table["metric"]))


def _each_count(run: Run, parts: Parts, kind: str) -> list[Run]:
    return [part for players in run.counts if (part := parts.get(f"{kind}_{players}"))]


def _figures(run: Run, part: Run, *names: str) -> list[Chart]:
    """Marked, if others than page one's players played them."""
    mark = "" if run.surveyor == run.player else f"At the strength of {quoted(run.surveyor)}"
    return [chart._replace(played_by=mark) for chart in charts(part) if chart.name in names]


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


def _overview(effects: pd.DataFrame, whatif: Run, who: str) -> Grid:
    chief = effects[effects["metric"].isin(KEY_METRICS)]
    columns = {row.metric: row for row in chief.itertuples()}
    rows = [("the game as it is", *(level(row, "baseline") for row in columns.values()))]
    for name, group in chief.groupby("variant", sort=False):
        cells = {row.metric: starred(row) for row in group.itertuples()}
        rows.append((str(name), *(cells.get(metric, "–") for metric in columns)))
    headers = ("Variant", *(label(metric, whatif.skill).capitalize() for metric in columns))
    return Grid(f"The chief changes, {who}", headers, rows, prose.STARRED)
