"""What components are worth, and which beliefs hold."""

from typing import Any

import pandas as pd

from tajsim.analyses.lab.questions import SLIGHT
from tajsim.analyses.run import Run
from tajsim.reports.blocks import Grid, Text
from tajsim.reports.views.effects import headline, played
from tajsim.reports.wording import (
    counted,
    interval,
    listed,
    number,
    percentage_points,
    plus_minus,
    point,
)

_SLIGHT_VERDICTS = {"supported": "true, but slight", "undecided": "false, or slight"}


def describe(run: Run) -> list[Text | Grid]:
    sentences = [gifts_finding(run), bans_finding(run), beliefs_finding(run)]
    blocks: list[Text | Grid] = [
        headline(run, " ".join(filter(None, sentences))),
        played(run),
        _components(run, f"Given to seat {run.seat} before visit {run.visit}", banned=False),
        _components(run, f"Forbidden to seat {run.seat} all game", banned=True),
    ]
    if "prices" in run.tables:
        blocks.append(prices_grid(run.prices))
    blocks = [block for block in blocks if isinstance(block, Text) or block.rows]
    return [*blocks, _beliefs(run)] if len(run.beliefs) else blocks


def _size(row: Any) -> str:
    return point(100 * abs(row.win_rate), 100 * row.low, 100 * row.high)


def gifts_finding(run: Run) -> str:
    gifts = run.components.query("kind != 'ban' and clear and win_rate > 0")
    if gifts.empty:
        return f"No gift clearly raises seat {run.seat}'s win rate in these games."
    top = next(gifts.nlargest(1, "win_rate").itertuples())
    rivals = (run.components.query("kind != 'ban'")["high"] >= top.low).sum() - 1
    return (
        f"Given before visit {run.visit}, {top.component} adds {_size(top)} percentage points to "
        f"seat {run.seat}'s win rate, {_standing(rivals, 'gift')}."
    )


def _standing(rivals: int, noun: str) -> str:
    """Coming first is no finding while `rivals` have intervals that reach the leader's."""
    if not rivals:
        return f"more than any other {noun}"
    return f"and {counted(rivals, f'other {noun}')} may do as much"


def bans_finding(run: Run) -> str:
    bans = run.components.query("kind == 'ban' and clear and win_rate < 0")
    if bans.empty:
        return "No ban clearly costs anything in these games."
    top = next(bans.nsmallest(1, "win_rate").itertuples())
    rivals = (run.components.query("kind == 'ban'")["low"] <= top.high).sum() - 1
    cost = f"{_size(top)} percentage points"
    return f"The ban “{top.component}” costs {cost}, {_standing(rivals, 'ban')}."


def beliefs_finding(run: Run) -> str:
    tested = run.beliefs[run.beliefs["verdict"] != "does not apply"]["verdict"]
    counts = [
        f"{count} {'is' if count == 1 else 'are'} {verdict}"
        for verdict in ("supported", "contradicted", "undecided")
        if (count := (tested == verdict).sum())
    ]
    sentence = f"Of {len(tested)} common beliefs, {listed(counts)}." if counts else ""
    if slight := run.beliefs.query("slight and verdict == 'undecided'").shape[0]:
        verb = "is" if slight == 1 else "are"
        sentence += f" Of the undecided, {slight} {verb} too small to matter even if true."
    return sentence


def _components(run: Run, title: str, *, banned: bool) -> Grid:
    rows = [
        (
            row.component,
            percentage_points(row.win_rate, row.low, row.high) + (" *" if row.clear else "  "),
            interval(row.points, row.points_low, row.points_high, signed=True)
            + (" *" if row.points_clear else "  "),
        )
        for row in run.components[(run.components["kind"] == "ban") == banned].itertuples()
    ]
    note = "* Still clear of 0 after allowing for all the comparisons."
    headers = ("What", "Win rate, percentage points", "Final score")
    return Grid(title, headers, rows, note if banned else point_note(run))


def prices_grid(prices: pd.DataFrame) -> Grid:
    cells = {
        (row["thing"], row["stage"]): plus_minus(row["points"], row["low"], row["high"])
        for row in prices.to_dict("records")
    }
    visits = sorted(set(zip(prices["visit"], prices["stage"], strict=True)))
    rows = [
        (thing, *(cells.get((thing, stage), "") for _, stage in visits))
        for thing in prices.query("kind != 'points'")["thing"].unique()
    ]
    headers = ("What", *(f"{stage.capitalize()}: visit {visit}" for visit, stage in visits))
    return Grid("Prices in points", headers, rows, prices_note(prices), name="prices")


def prices_note(prices: pd.DataFrame) -> str:
    own = prices.query("kind == 'points'").to_dict("records")
    rates = listed([f"{row['lead']:.1f} {row['stage']}" for row in own])
    return (
        "A price is the points that would add as much to your final lead over the average rival. "
        f"Once they have answered it, one point adds about {rates}."
    )


def point_note(run: Run) -> str:
    """Why a gift of one point need not add one point to the final score."""
    for row in run.components.query("kind == 'points'").itertuples():
        if row.points_high < 1:
            return (
                f"One point adds only {point(row.points, row.points_low, row.points_high)} to the "
                "final score, because these players play to the scores: rivals turn on a leader, "
                "and a leader spends cards differently. Every gift is measured net of that."
            )
        if row.points_low < row.points_high:
            return (
                "The final score is measured after the players have answered the gift, so even one "
                "point need not add exactly 1."
            )
    return ""


def _beliefs(run: Run) -> Grid:
    rows = []
    for row in run.beliefs.itertuples():
        scale, found = 100 if row.is_rate else 1, ""
        if row.verdict != "does not apply":
            found = interval(
                *(scale * x for x in (row.estimate, row.adjusted_low, row.adjusted_high))
            )
        needed = f"{row.supported_if} {number(scale * row.threshold, 1).removesuffix('.0')}"
        verdict = _SLIGHT_VERDICTS[row.verdict] if row.slight else row.verdict
        rows.append((row.belief, verdict, row.metric, needed, found))
    note = (
        "Win rates are in percentage points. Each belief is tested by intervention. "
        "These intervals are widened so that all of them hold together."
    )
    if run.beliefs["slight"].any():
        note += f" Slight is at most {100 * SLIGHT:g}, as between fair seats."
    headers = ("Belief", "Verdict", "Metric", "Needs", "Found")
    return Grid("What players believe", headers, rows, note, labels=3, name="beliefs")
