"""A study's survey. It borrows each command's figures, under words for a newcomer."""

from collections.abc import Iterable, Iterator, Mapping
from functools import partial

import pandas as pd

from tajsim.analyses.run import Run, edition_of, editions_of, with_tables
from tajsim.analyses.study.judging import WITHIN
from tajsim.analyses.study.remedies import FILES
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
_START_PLAYERS = {
    "baseline": "the game as it is",
    "fix": "the fix for the seats",
    "start_player=trailing": "“lowest score starts”",
    "start_player=leading": "“highest score starts”",
    "start_player=rotate": "“the start rotates”",
}


def points(run: Run, parts: Parts) -> Iterator[Block]:
    field, equals = (_each_count(run, parts, kind) for kind in ("field", "equals"))
    yield from (Heading("Where points come from"), Text(prose.POINTS), scoring.winners(equals))
    yield _scoring(field[0], _strength(run))
    yield from (Heading("How the lead moves"), Text(prose.LEAD))
    yield from (own.lead(run), simulate.by_visit(equals[0]))
    if "measures" in run.tables:
        yield from (Heading("Tension, and decisions that matter"), Text(prose.TENSION))
        yield _measures(run.measures)
    if applied := house_rule_blocks(equals[0]):
        yield Heading("House rules")
        yield from applied


def seats(run: Run, parts: Parts) -> Iterator[Block]:
    equals, fairness = _each_count(run, parts, "equals"), parts["fairness"]
    if "ladder" not in run.tables:  # which has the seats
        yield from (Heading("Seats"), Text(prose.SEATS), own.seats_everywhere(run))
        yield _by_players(f"Win rates by seat, with {run.player} in each", "Seat", equals, "seats")
    yield from (Heading("What is decided before the first move"), Text(prose.SOURCES))
    yield from _surveyed(run, _figures(fairness, "sources"))
    yield from (Heading("The starting hand"), Text(prose.HANDS), simulate.hands(equals))
    yield from (Heading("The board"), Text(prose.BOARD))
    yield own.connections(run)
    yield from [own.early_provinces(run)] if own.early_provinces_matter(run) else []
    yield from _surveyed(run, _figures(fairness, "features"))
    if len(fairness.setups):
        yield Text(prose.SETUPS.format(listed(list(fairness.setups["file"]))))
        yield from _surveyed(run, _figures(fairness, "setups"))


def strategies(run: Run, parts: Parts) -> Iterator[Block]:
    field = _each_count(run, parts, "field")
    yield from _caution(run)
    yield from (Heading("Who wins"), Text(prose.MIXED))
    yield _by_players(f"Win rates at mixed tables{_strength(run)}", "Strategy", field, "win_rates")
    if tournament := parts.get("tournament"):
        yield Heading("Matchups")
        yield Text(prose.MATCHUPS.format(len(run.field), NUMBERS[run.players]))
        title = "Each strategy alone against a table of each other"
        matchups = [_titled(chart, title) for chart in _figures(tournament, "matchups")]
        yield from _surveyed(run, [*matchups, *_figures(tournament, "crowding")])
        yield from _equilibrium(run, tournament)


def _equilibrium(run: Run, tournament: Run) -> Iterator[Block]:
    """The smallest edge can fill an equilibrium, which a reader would take for dominance."""
    top = next(tournament.equilibrium.nlargest(1, "share").itertuples())
    plans = Headline(run, "plans")
    is_another = plans.row.low > 0 and plans.subject[0] != top.strategy
    if top.share > 0.5 and (plans.verdict == WITHIN or is_another):
        yield Text(prose.EDGE.format(quoted(top.strategy)))
        return
    yield Text(prose.EQUILIBRIUM)
    title = "Where a group would drift if it chased every edge, however small"
    yield from _surveyed(
        run, [_titled(each, title) for each in _figures(tournament, "equilibrium")]
    )


def components(run: Run, parts: Parts) -> Iterator[Block]:
    worth = parts["worth"]
    yield from (Heading("Gifts and bans"), Text(prose.WORTH.format(worth.seat)))
    if run.surveyor != run.player:
        # Page one's players have ranked the special cards, beside the survey's.
        worth = with_tables(worth, components=worth.components.query("kind != 'special'"))
    yield from _surveyed(run, _figures(worth, "gifts", "bans"))
    yield from (Heading("What players believe"), *_caution(run, prose.BELIEFS))
    for block in describe(parts["worth"]):
        if isinstance(block, Grid) and block.name == "beliefs":
            who = among(run, run.surveyor)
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
    rebalance = parts["rebalance"]
    table = rebalance.remedies
    if run.surveyor != run.player:
        table = table[table["remedy"] != "fix"]  # fitted to weaker players than page one's
    shown = with_tables(
        rebalance, remedies=table.assign(remedy=table["remedy"].replace(_START_PLAYERS))
    )
    if edition_of(run).rules_for(run.players).turn_order != "clockwise":
        return  # which leaves these rules nothing to decide
    yield from (Heading("Who starts each visit"), Text(prose.STARTS))
    if run.surveyor == run.player:
        for chart in _figures(rebalance, "fix"):
            yield _titled(chart, "The survey's own search for a handicap, on other deals")
    title = "The gap between the seats under each rule"
    for chart in _figures(shown, "remedies"):
        yield _titled(chart, title)._replace(
            played_by="Played by “greedy” and “expert”, weaker than page one's players"
            * run.by_masters
        )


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
        Text(prose.VARIANTS.format(games, among(run, run.surveyor))),
    )
    yield Grid("The variants", ("Variant", "What it changes"), rows, labels=2)
    yield _overview(tables["effects"], whatif, among(run, run.surveyor))
    shown = with_tables(whatif, **tables)
    opening = among(run, run.surveyor).replace("among", "Among", 1)
    for name in list(names.values())[:_MOST_TOLD]:
        told = finding(shown, name)
        yield Text(f"{opening}, {told[0].lower()}{told[1:]}")


def _caution(run: Run, text: str = "") -> list[Block]:
    """After `text`, if any: who played, and what page one's players make of the plans."""
    if run.surveyor != run.player:
        text = f"{text} {prose.SURVEY.format(quoted(run.surveyor), quoted(run.player))}"
        plans = Headline(run, "plans") if "plans" in run.subjects else None
        if plans and plans.row.low > 0 and plans.row.player == run.player:
            told = prose.NONE_DOMINATES if plans.verdict == WITHIN else prose.OVERRULED
            text += f" {told.format(quoted(plans.subject[0]))}"
    return [Text(text.strip())] if text else []


def _strength(run: Run) -> str:
    return f", at the strength of {quoted(run.surveyor)}" * (run.surveyor != run.player)


def _surveyed(run: Run, figures: Iterable[Chart]) -> list[Chart]:
    """Marked, if weaker players than page one's played them."""
    mark = f"At the strength of {quoted(run.surveyor)}, weaker than page one's players"
    mark *= run.surveyor != run.player
    return [chart._replace(played_by=mark) for chart in figures]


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


def _scoring(field: Run, strength: str) -> Grid:
    """A row for each strategy, since there may be many, with long names."""
    grid = scoring_grid(field)
    scored = [row for row in grid.rows if set(row[1:]) != {"0"}]
    headers, *rows = zip(("Strategy", *grid.headers[1:]), *scored, strict=True)
    note = f"At mixed tables of {field.players} players."
    return Grid(grid.title + strength, [header.capitalize() for header in headers], rows, note)


def _overview(effects: pd.DataFrame, whatif: Run, who: str) -> Grid:
    chief = effects[effects["metric"].isin(KEY_METRICS)]
    columns = {row.metric: row for row in chief.itertuples()}
    rows = [("the game as it is", *(level(row, "baseline") for row in columns.values()))]
    for name, group in chief.groupby("variant", sort=False):
        cells = {row.metric: starred(row) for row in group.itertuples()}
        rows.append((str(name), *(cells.get(metric, "–") for metric in columns)))
    headers = ("Variant", *(label(metric, whatif.skill).capitalize() for metric in columns))
    return Grid(f"The chief changes, {who}", headers, rows, prose.STARRED)
