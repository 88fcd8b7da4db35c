"""The smallest fix, and what it does at other tables."""

import re
from collections.abc import Mapping

from tajsim.analyses.run import Run
from tajsim.reports.blocks import Grid, Text
from tajsim.reports.views.effects import (
    gap,
    headline,
    label,
    level,
    meanings,
    played,
    subject,
    widened,
)
from tajsim.reports.wording import interval, listed, number

_VERDICTS = {
    "met": "That meets the goal of {}.",
    "missed": "That misses the goal of {}.",
    "undecided": "More games are needed to tell whether that meets the goal of {}.",
    "within reach": "The interval covers the goal of {}.",
}


def describe(run: Run) -> list[Text | Grid]:
    blocks: list[Text | Grid] = [headline(run, f"{finding(run)} {_verdict(run)}"), played(run)]
    if run.changed:
        rows = [(setting,) for setting in run.settings]
        note = "" if run.out else "--out FILE.toml writes it as an edition."
        if any(not setting.startswith("players.") for setting in run.settings):
            note += " Keys outside `rules` apply to every number of players."
        blocks.append(Grid("The fix", ("Setting",), rows, note.strip()))
    if "candidates" in run.tables:
        blocks.append(_candidates(run))
    blocks.append(_rates(run))
    if len(run.remedies):
        blocks.append(_remedies(run))
    return [*blocks, _side_effects(run)] if run.changed else blocks


def fix_in_words(run: Run) -> str:
    if "candidates" in run.tables:
        return str(run.candidates.query("chosen")["variant"].iloc[0])
    keys = [setting.partition("=")[0].rpartition(".")[2] for setting in run.settings]
    points, cards = run.starting_points[: run.players], run.extra_cards[: run.players]
    words = {
        "starting_points": f"starting points of {', '.join(map(str, points))} by seat",
        "extra_cards": f"extra cards of {', '.join(map(str, cards))} by seat",
        "tie_break": f"ties going to seat {', then '.join(map(str, run.tie_break))}",
    }
    if not any(points):
        words["starting_points"] = "no starting points"
    if not run.tie_break:
        words["tie_break"] = "no tie-break"
    return listed([text for key, text in words.items() if key in keys])


def figure_of(run: Run, found: Mapping[str, float]) -> str:
    """A value of the goal's metric, with its interval."""
    if run.goal["metric"].endswith("_spread"):
        return gap(found)
    scale, unit = (100, "%") if run.goal["is_rate"] else (1, "")
    return interval(*(scale * found[end] for end in ("estimate", "low", "high")), unit=unit)


def finding(run: Run) -> str:
    metric, after = subject(run.goal["metric"], run.skill), figure_of(run, run.after)
    if run.changed:
        before = figure_of(run, run.before)
        return f"With {fix_in_words(run)}, {metric} goes from {before} to {after}, on fresh deals."
    opening = "No change is needed" if run.verdict == "met" else "No change was found to help"
    if run.verdict == "within reach" or (
        run.verdict == "undecided" and "candidates" not in run.tables
    ):
        opening = "These games show no clear need for a change"
    return f"{opening}: {metric} is {after}."


def _verdict(run: Run) -> str:
    goal = run.goal
    if goal["tolerance"]:
        limit = f"at most {100 * goal['tolerance']:g} percentage points"
        return _VERDICTS[run.verdict].format(limit)
    target = f"{100 * goal['target']:g}%" if goal["is_rate"] else f"{goal['target']:g}"
    return _VERDICTS[run.verdict].format(target)


def _rates(run: Run) -> Grid:
    """Those of the plans or the cards, if the goal is about them, and otherwise the seats'."""
    kind = run.goal["metric"].partition("_")[0]
    kind = kind if kind in ("plan", "card") else "seat"
    sides = ("baseline", "value") if run.changed else ("baseline",)
    rows = [
        (named[1], *(level(row, side) for side in sides))
        for row in run.effects.itertuples()
        if (named := re.fullmatch(f"{kind}_(.*)_win_rate", row.metric))
    ]
    headers = (kind.capitalize(), *(("Before", "After") if run.changed else ("Win rate",)))
    note = f"An even share is {number(100 / run.players, 1)}%."
    return Grid("Win rates, on deals that the search never saw", headers, rows, note)


def _remedies(run: Run) -> Grid:
    rows = [
        (
            str(remedy),
            *(interval(100 * r.spread, 100 * r.low, 100 * r.high) for r in group.itertuples()),
        )
        for remedy, group in run.remedies.groupby("remedy", sort=False)
    ]
    headers = ("Edition", *(f"{table} table" for table in run.remedies["table"].unique()))
    note = (
        "Best seat less worst, in percentage points. The mixed table has both kinds of player. "
        "Only masters adapt to these rules."
    )
    return Grid("At other tables, and beside other remedies", headers, rows, note)


def _candidates(run: Run) -> Grid:
    rows = [
        (
            row.variant + " (chosen)" * row.chosen,
            figure_of(run, {"estimate": row.value, "low": row.low, "high": row.high}),
        )
        for row in run.candidates.itertuples()
    ]
    note = "On the deals that chose among them, which flatter the chosen one."
    return Grid(
        "Candidates", ("Edition", label(run.goal["metric"], run.skill).capitalize()), rows, note
    )


def _side_effects(run: Run) -> Grid:
    clear = run.effects[run.effects["clear"] & ~run.effects["metric"].str.startswith("seat_")]
    rows = [
        (label(row.metric, run.skill), level(row, "baseline"), level(row, "value"), widened(row))
        for row in clear.itertuples()
    ]
    note = (
        "Only the changes that are clear, with intervals widened to hold together. Those of rates "
        "are in percentage points. "
    )
    note = (note + meanings(clear["metric"])).rstrip()
    headers = ("Metric", "Before", "After", "Change")
    return Grid("What else changes", headers, rows or [("nothing", "", "", "")], note)
