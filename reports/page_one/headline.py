"""One finding of page one: its figures in words, and how far it was checked."""

from typing import Any

from tajsim.analyses.run import Run
from tajsim.analyses.study.checks import DOUBT
from tajsim.analyses.study.judging import CONFIRMS, CONTRADICTS, INCONCLUSIVE, NOT_RUN, UNDECIDED
from tajsim.reports.blocks import Answer
from tajsim.reports.page_one.cast import checker, quoted
from tajsim.reports.wording import listed, number, places

_MOST_NAMED = 2


def percent(row: Any) -> str:
    return f"{points(row)}%"


def share_of_games(row: Any) -> str:
    """`27.6% of games (27.1 to 28.1)`."""
    return f"{percent(row)} of games {ends(row)}"


def ends(row: Any) -> str:
    return f"({points(row, 'low')} to {points(row, 'high')})"


def gap_of(row: Any) -> str:
    """`3.4 percentage points (2.8 to 3.9)`."""
    return f"{points(row)} percentage point{'s' * (points(row) != '1')} {ends(row)}"


def change_of(fall: Any) -> str:
    """`a fall of 1.4 (0.2 to 2.5)`, or a rise, from a row that counts a fall as positive."""
    if fall.estimate < 0:
        fall = fall._replace(estimate=-fall.estimate, low=-fall.high, high=-fall.low)
        return f"a rise of {points(fall)} {ends(fall)}"
    return f"a fall of {points(fall)} {ends(fall)}"


def points(row: Any, column: str = "estimate") -> str:
    """A rate or a gap in percentage points (which it does not say), to one place at most."""
    low, high = 100 * row.low, 100 * row.high
    return number(100 * getattr(row, column), min(places(low, high), 1))


class Headline:
    def __init__(self, run: Run, topic: str) -> None:
        self.run, self.topic, self.subject = run, topic, run.subjects[topic]
        self.row = next(run.headlines[run.headlines["topic"] == topic].itertuples())
        values = run.headline_values[run.headline_values["topic"] == topic]
        self.values = {row.name: row for row in values.itertuples()}
        self.verdict, self.limit = self.row.verdict, f"{100 * self.row.threshold:g}"

    def answer(self, question: str, verdict: str, evidence: str) -> Answer:
        return Answer(question, verdict, f"{evidence}.", self.standing, bool(self.row.firm))

    def worded(self, present: str, within: str, borderline: str, unknown: str) -> str:
        """An undecided finding is borderline if it is known to within a few points."""
        if self.verdict != UNDECIDED:
            return {"present": present, "within": within}[self.verdict]
        return borderline if self.row.high - self.row.low < 0.04 else unknown

    @property
    def standing(self) -> str:
        row, name = self.row, quoted(checker(self.run))
        if self.verdict == UNDECIDED and row.search == row.robustness == NOT_RUN:
            return "Not firm: the budget did not allow enough games to settle it or check it."
        checks = self.run.checks
        doubts = checks[(checks["topic"] == self.topic) & (checks["check"] == DOUBT)]
        failed = [quoted(case) for case in doubts[doubts["result"] == CONTRADICTS]["case"]]
        if len(failed) > _MOST_NAMED + 1:
            failed[_MOST_NAMED:] = [f"{len(failed) - _MOST_NAMED} more"]
        held = (doubts["result"] == CONFIRMS).sum()
        left = f"{len(doubts) - held if held else 'all'} of the {len(doubts)} other versions"
        # Of a finding on the edge, the checks can only say whether the gap is there.
        it = "the gap" if self.verdict == UNDECIDED else "it"
        by_search = {
            CONFIRMS: f"{name} confirms {it}",
            CONTRADICTS: f"{it} depends on who plays, since {name} contradicts it",
            INCONCLUSIVE: f"the check by {name} was inconclusive",
            NOT_RUN: f"the budget did not allow a check by {name}",
        }
        by_doubts = {
            CONFIRMS: f"{it} holds in all {len(doubts)} other versions",
            CONTRADICTS: f"{it} depends on the version, failing with {listed(failed)}",
            INCONCLUSIVE: f"the budget left {left} open",
            NOT_RUN: "the budget did not allow a check in other versions",
        }
        if row.search == row.robustness == NOT_RUN:
            return f"Not firm: {by_search[NOT_RUN]}, or in other versions."
        joint = "and" if (row.search == CONFIRMS) == (row.robustness == CONFIRMS) else "but"
        opening = "Firm" if row.firm else "Not firm"
        if self.verdict == UNDECIDED:
            opening += ", being too close to the limit to call"
        if (row.search, row.robustness) == (NOT_RUN, INCONCLUSIVE):
            return f"{opening}: the budget allowed no check by {name}, and left {left} open."
        return f"{opening}: {by_search[row.search]}, {joint} {by_doubts[row.robustness]}."
