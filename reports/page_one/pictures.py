"""The two small pictures beside each finding: its win rates, and its size along the ladder."""

from collections.abc import Sequence
from typing import Any

from tajsim.analyses.lab.judging import FADES, FLIPS, GROWS, PRESENT, STEADY, VARIES, WITHIN
from tajsim.analyses.lab.questions import FOLLOWED, QUESTIONS
from tajsim.analyses.stats.verdicts import UNDECIDED
from tajsim.reports.blocks import Curve, Curves, Mark, Picture
from tajsim.reports.page_one.headline import Headline, percent

TRENDS = {
    FLIPS: "flips with skill",
    GROWS: "grows with skill",
    FADES: "fades with skill",
    VARIES: "varies with skill",
    STEADY: "no clear trend",
}
_MOST_MARKS, _LONGEST_LABEL = 5, 11


def clipped(text: str, most: int) -> str:
    return text if len(text) <= most else f"{text[: most - 1]}…"


def span(marks: Sequence[Mark], *also: float) -> tuple[float, float]:
    """A scale that holds the marks and those values, with a margin."""
    ends = [*also, *(end for mark in marks for end in (mark.low, mark.high))]
    margin = 0.08 * (max(ends) - min(ends)) or 0.01
    return min(ends) - margin, max(ends) + margin


def rates_picture(found: Headline) -> Picture | Curves:
    """The shading is what we allow. For a gap, it is as wide as the limit."""
    if found.has_curves:
        return _curves_picture(found)
    run, question, table = found.run, QUESTIONS[found.topic], found.rates
    if found.topic != "seats":
        table = table.sort_values("estimate", ascending=False, kind="stable").head(_MOST_MARKS)
    best, worst = table["estimate"].max(), table["estimate"].min()
    named = (best, worst) if question.is_gap else (best,)
    marks = [
        Mark(
            _label(found, row),
            *(row.estimate, row.low, row.high, percent(row)),
            "strong" * (row.estimate in named and (found.row.low > 0 or len(table) == 1)),
        )
        for row in table.itertuples()
    ]
    even, limit = 1 / run.players, question.base_for(run.players) + question.limit
    if question.is_gap:
        middle = (best + worst) / 2
        allowed = (middle - question.limit / 2, middle + question.limit / 2)
        return Picture(marks, *span(marks, even, *allowed), even, allowed)
    scale = span(marks, even, limit) if len(marks) > 1 else (0.0, 1.0)
    return Picture(marks, *scale, even, (limit, 1) if found.topic == "skill" else (0, limit))


def _curves_picture(found: Headline) -> Curves:
    table, even = found.own("plan_curves"), 1 / found.players
    verdicts = found.own("plan_verdicts").sort_values("win_rate", ascending=False, kind="stable")
    curves = [
        Curve(
            plan,
            "?" if verdict == UNDECIDED else verdict,
            [(0, even), *zip(own["followed"], own["win_rate"], strict=True)],
        )
        for plan, verdict in zip(verdicts["plan"], verdicts["verdict"], strict=True)
        for own in [table[table["plan"] == plan]]
    ]
    across, limit = max(table["followed"].max(), FOLLOWED), even + found.row.threshold
    most = 1.05 * max(table["win_rate"].max(), limit)
    return Curves(
        curves, across, most, even, limit, FOLLOWED, f"followed on 0–{across:.0%} of turns"
    )


def ladder_picture(found: Headline) -> Picture | None:
    rows = {row.player: row for row in found.rows("ladder").itertuples()}
    if len(rows) < 2:
        return None
    question, players = QUESTIONS[found.topic], found.run.players
    marks = {
        name: Mark(name, row.estimate, row.low, row.high, tone=_tone(found, row))
        for name, row in rows.items()
    }
    nothing = 0 if question.is_gap else 1 / players - question.base_for(players)
    least, most = span(list(marks.values()), nothing, question.limit)
    in_order = [marks.get(name) for name in found.run.rungs]
    if found.topic == "skill":  # whose limit is for page one's step alone
        return Picture(in_order, least, most, nothing, None, "each against the one before")
    return Picture(in_order, least, most, None, (-1, question.limit), TRENDS[found.row.trend])


def is_fault(found: Headline) -> bool:
    is_bad = found.verdict == (WITHIN if found.topic == "skill" else PRESENT)
    return bool(is_bad) and not found.objections


def _tone(found: Headline, row: Any) -> str:
    return "bad" if row.reverses else "strong" * (row.player == found.row.player)


def _label(found: Headline, row: Any) -> str:
    labels = {"seats": f"seat {row.name}", "skill": found.row.player}
    return clipped(labels.get(found.topic, row.name), _LONGEST_LABEL)
