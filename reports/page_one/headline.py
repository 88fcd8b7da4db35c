"""One finding of page one: its figures in words, and how far it was checked."""

from typing import Any

import pandas as pd

from tajsim.analyses.lab.checks import DEEPER, OWN, SEARCH, TWIN
from tajsim.analyses.lab.judging import CONFIRMS, CONTRADICTS, PRESENT, SLACK, WITHIN
from tajsim.analyses.lab.questions import QUESTIONS
from tajsim.analyses.run import Run
from tajsim.analyses.stats.verdicts import UNDECIDED
from tajsim.analyses.study.roles import OWN_STRATEGIES
from tajsim.reports.page_one.cast import quoted, roles
from tajsim.reports.wording import listed, number, places

BORDERLINE = "borderline"
_CHECKERS = {DEEPER: "the deeper master", TWIN: "the twin"}
_VERSIONS = {
    **{part: f"another {part}" for part in ("deck", "board", "ruling")},
    **{"tiles": "other tiles", "specials": "other special cards"},
}


def percent(row: Any) -> str:
    return f"{points(row)}%"


def with_ends(row: Any) -> str:
    """`27.6% (27.1 to 28.1)`."""
    return f"{percent(row)} {ends(row)}"


def ends(row: Any) -> str:
    return f"({points(row, 'low')} to {points(row, 'high')})"


def gap_of(row: Any) -> str:
    """`3.4 percentage points (2.8 to 3.9)`."""
    return f"{points(row)} percentage point{'s' * (points(row) != '1')} {ends(row)}"


def points(row: Any, column: str = "estimate") -> str:
    """A rate or a gap in percentage points (which it does not say), to one place at most."""
    low, high = 100 * row.low, 100 * row.high
    # An interval that is just clear of 0 must not seem to start there.
    return number(100 * getattr(row, column), 1 if 0 < low < 1 else min(places(low, high), 1))


def as_rate(row: Any, topic: str, players: int) -> Any:
    """A figure that counts from the even share or from a limit, as the win rate that it is."""
    base = QUESTIONS[topic].base_for(players)
    return row._replace(**{end: getattr(row, end) + base for end in ("estimate", "low", "high")})


def figure_of(row: Any, topic: str, players: int) -> str:
    """As page one gives it: a win rate, or else percentage points, which it does not say."""
    if topic in QUESTIONS and not QUESTIONS[topic].is_gap:
        return with_ends(as_rate(row, topic, players))
    return f"{points(row)} {ends(row)}"


def version(name: str) -> str:
    """`another deck (pairs differ by colour)`."""
    part, _, change = name.partition(": ")
    return f"{_VERSIONS[part]} ({change})" if part in _VERSIONS else quoted(name)


def state(row: Any) -> str:
    """Its verdict. One that is undecided is borderline if more games would not change the story."""
    is_narrow = row.high - row.low <= 2 * SLACK
    return BORDERLINE if row.verdict == UNDECIDED and is_narrow else str(row.verdict)


class Headline:
    def __init__(self, run: Run, topic: str) -> None:
        self.run, self.topic, self.subject = run, topic, run.subjects[topic]
        # Unfair seats with another number of players are `seats_5`, and their remedy `fix_5`.
        self.kind, _, count = topic.partition("_")
        self.players, self.is_aside = int(count or run.players), bool(count)
        self.row = next(self.rows("headlines").itertuples())
        self.values = {row.name: row for row in self.rows("headline_values").itertuples()}
        self.verdict, self.limit = self.row.verdict, f"{100 * self.row.threshold:g}"

    def rows(self, table: str) -> pd.DataFrame:
        """Those on this topic."""
        found = self.run.tables[table]
        return found[found["topic"] == self.topic]

    @property
    def rates(self) -> pd.DataFrame:
        """Each seat's, plan's or card's, at page one's own table."""
        return self.own("rates").query("topic == @self.topic")

    @property
    def has_curves(self) -> bool:
        return self.topic == "plans" and "plan_curves" in self.run.tables

    def own(self, name: str) -> pd.DataFrame:
        """A table's rows for page one's player and number of players."""
        table = self.run.tables[name]
        return table[(table["player"] == self.row.player) & (table["players"] == self.run.players)]

    def worded(self, present: str, within: str, borderline: str, unknown: str, doubted: str) -> str:
        """A verdict that a check contradicts is not told as a fact."""
        if self.objections and self.verdict != UNDECIDED:
            return doubted
        return {PRESENT: present, WITHIN: within, BORDERLINE: borderline}.get(
            state(self.row), unknown
        )

    @property
    def said(self) -> dict[str, str]:
        """Each checking player's result, by its role."""
        rows = self.rows("checks").query("check == @SEARCH", local_dict={"SEARCH": SEARCH})
        return dict(zip(roles(self.run), rows["result"], strict=False))

    @property
    def is_firm(self) -> bool:
        return bool(self.row.firm) and DEEPER in self.said

    @property
    def objections(self) -> list[str]:
        """Who or what contradicts it."""
        names = _CHECKERS | {OWN: quoted(roles(self.run).get(OWN, ""))}
        against = [names[role] for role, result in self.said.items() if result == CONTRADICTS]
        found = [f"{listed(against)} disagree{'s' * (len(against) == 1)}"] * bool(against)
        if len(against) == 1 and against[0] in _CHECKERS.values() and self.kind in QUESTIONS:
            rows = self.rows("checks")
            (row,) = rows[(rows["check"] == SEARCH) & (rows["result"] == CONTRADICTS)].itertuples()
            found = [f"{against[0]} finds {figure_of(row, self.kind, self.players)}"]
        if self.row.robustness == CONTRADICTS:
            failed = [name for name in self.row.depends_on.split("; ") if name]
            one = len(failed) == 1
            found.append(f"it fails with {version(failed[0]) if one else 'other components'}")
        return found

    @property
    def standing(self) -> str:
        said = self.said
        if self.is_firm:
            return "Firm."
        if not self.run.fit:
            return "Not firm: the players are not fit for this edition."
        if self.objections:
            return f"Not firm: {', and '.join(self.objections)}."
        if self.verdict == UNDECIDED:
            is_close = state(self.row) == BORDERLINE
            return "Too close to the limit to call." if is_close else "A larger budget would tell."
        if DEEPER not in said or self.row.player == OWN_STRATEGIES:
            agrees = said.get(OWN) == CONFIRMS
            own = f", though {quoted(roles(self.run)[OWN])} agrees" if agrees else ""
            return f"Not firm: no master checked it{own}."
        results = {name: said[role] for role, name in _CHECKERS.items()}
        results["other components"] = self.row.robustness
        open_ = [name for name, result in results.items() if result != CONFIRMS]
        what = "the checks" if len(open_) == len(results) else listed(open_)
        return f"Not firm yet: too few games for {what}."
