"""The sections that give page one's own games in full."""

from collections.abc import Iterator
from typing import Any

import pandas as pd

from tajsim.analyses.run import Run, editions_of, with_tables
from tajsim.analyses.study.design import COMPARISON
from tajsim.analyses.study.ranking import MERITS
from tajsim.reports.blocks import Grid, Text
from tajsim.reports.figures import ladder, plans
from tajsim.reports.house_rules import house_rule_blocks
from tajsim.reports.page_one import editions as compared
from tajsim.reports.page_one.cast import among, quoted
from tajsim.reports.page_one.headline import BORDERLINE, Headline, figure_of, state
from tajsim.reports.pdf import front, prose
from tajsim.reports.pdf.document import Block, Heading, Ranking
from tajsim.reports.pdf.sections import Parts
from tajsim.reports.views.effects import adaptation, label, level, meanings, starred
from tajsim.reports.views.whatif import scored
from tajsim.reports.wording import listed, percent

STATES = {
    **{"present": "over the limit", "within": "within the limit"},
    **{BORDERLINE: "at the limit", "undecided": "too few games"},
}
_HEADINGS = {"seats": "Seats", "plans": "Plans", "cards": "Special cards"}
_INTRODUCTIONS = {"seats": prose.SEATS, "cards": prose.CARDS}
_SIDE_BY_SIDE = 4


def baseline(run: Run, parts: Parts) -> Iterator[Block]:
    if "editions" in run.tables:
        yield Text(prose.BASELINE)
        yield from front.of_the_game(run)


def editions(run: Run, parts: Parts) -> Iterator[Block]:
    if "editions" not in run.tables:
        return
    units = [f"{100 * unit:g} in “{label(metric, run.skill)}”" for metric, unit in MERITS.items()]
    yield Text(prose.RANKING.format(listed(units)))
    if COMPARISON in parts and parts[COMPARISON].adapted:
        yield Text(adaptation(parts[COMPARISON]))
    ranking = Ranking(compared.places(run, run.editions, in_full=True))
    if ranking not in front.of_the_editions(run):
        yield ranking
    names = list(run.editions.query("not is_baseline")["edition"])
    for start in range(0, len(names), _SIDE_BY_SIDE):
        yield _effects(run, names[start : start + _SIDE_BY_SIDE])
    if part := parts.get(COMPARISON):
        if "cards" in part.tables:
            yield _cards(part.cards, among(run, run.player))
        yield from house_rule_blocks(_own_table(part))


def in_detail(run: Run, parts: Parts) -> Iterator[Block]:
    if run.ladder.empty:
        return
    yield Text(prose.LADDER.format(listed([quoted(name) for name in run.rungs])))
    yield _by_players(run)
    for topic, heading in _HEADINGS.items():
        if topic not in run.subjects:
            continue
        if Headline(run, topic).has_curves:
            yield from (Heading(heading), Text(prose.CURVES))
            yield from plans.curves(run)
            yield _plans(run)
        elif charts := [*ladder.along_the_ladder(run, topic), *ladder.by_players(run, topic)]:
            yield Heading(heading)
            yield from [Text(_INTRODUCTIONS[topic])] if topic in _INTRODUCTIONS else []
            yield from charts
    yield Heading("The early lead, and skill")
    yield from (*ladder.along_the_ladder(run, "leader"), *ladder.along_the_ladder(run, "skill"))


def _own_table(comparison: Run) -> Run:
    """Without the house rules' counts at the side tables."""
    if "house_rules" not in comparison.tables:
        return comparison
    table = comparison.house_rules
    own = list(editions_of(comparison))
    return with_tables(comparison, house_rules=table[table["name"].isin(own)])


def _effects(run: Run, names: list[str]) -> Grid:
    effects = scored(run.variant_effects[run.variant_effects["variant"].isin(names)])
    rows = []
    for metric, group in effects.groupby("metric", sort=False):
        found = {row.variant: row for row in group.itertuples()}
        cells = [starred(found[name]) if name in found else "–" for name in names]
        before = level(next(iter(found.values())), "baseline")
        rows.append((label(str(metric), run.skill), before, *cells))
    note = f"{prose.STARRED} {meanings(effects['metric'])}"
    return Grid(
        f"Every measure {among(run, run.player)}, and how each edition changes it",
        ("Measure", "As it is", *names),
        rows,
        note,
    )


def _cards(table: pd.DataFrame, who: str) -> Grid:
    names = list(table["card"].unique())
    rows = []
    for edition, group in table.groupby("variant", sort=False):
        cells = {r.card: percent(r.win_rate, r.low, r.high, short=True) for r in group.itertuples()}
        name = "the game as it is" if edition == "baseline" else str(edition)
        rows.append((name, *(cells.get(card, "–") for card in names)))
    title = f"The win rate of whoever starts with each special card, {who}"
    return Grid(title, ("Edition", *names), rows)


def _plans(run: Run) -> Grid:
    table, player = run.plan_verdicts, Headline(run, "plans").row.player
    rows = [
        (
            *(str(row.players), row.plan, row.verdict),
            percent(row.win_rate, row.low, row.high, short=True),
            percent(row.best, row.best_low, row.best_high, short=True),
        )
        for row in table[table["player"] == player].itertuples()
    ]
    headers = ("Players", "Plan", "Verdict", "Wins, on one turn in six", "Wins, at its best")
    note = (
        f"Played by {quoted(player)}. A plan that is never followed on one turn in six is judged "
        "at its furthest. Page one's checks ask only whether any plan dominates."
    )
    return Grid("Each plan's verdict", headers, rows, note, 3)


def _by_players(run: Run) -> Grid:
    rows = [
        (
            _HEADINGS.get(topic, "Early leader"),
            str(row.players),
            *_ends(topic, row),
            figure_of(row, topic, row.players),
            STATES[state(row)] + ", but disputed" * _is_disputed(run, topic, row.players),
            f"{row.games:,}",
        )
        for topic in (*_HEADINGS, "leader")
        if topic in run.subjects
        for row in Headline(run, topic).rows("by_players").itertuples()
    ]
    headers = ("Finding", "Players", "Highest", "Lowest", "Gap, or win rate", "Verdict", "Games")
    note = (
        f"Played by {quoted(run.player)}. Gaps are in percentage points. The last section "
        "has the checks."
    )
    return Grid("The findings for each number of players", headers, rows, note, 4)


def _is_disputed(run: Run, topic: str, players: int) -> bool:
    own = topic if players == run.players else f"{topic}_{players}"
    return own in run.subjects and bool(Headline(run, own).objections)


def _ends(topic: str, row: Any) -> tuple[str, str]:
    if topic == "leader" or row.low <= 0:
        return "–", "–"
    opening = "seat " * (topic == "seats")
    return opening + row.best, opening + row.worst
